import asyncio
from contextlib import contextmanager
from itertools import count

import pytest
import sqlalchemy
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from pydantic_ai import Agent
from pydantic_ai.conversation_store import InMemoryConversationStore

from tests.support.postgres import running_postgres

from .visitor import Visitor

_databases = count()


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


def engine_of(url, **options):
    url = url.replace("postgresql:", "postgresql+psycopg:")
    return sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, **options)


@contextmanager
def connected(url, **options):
    """To the database itself, as its operator."""
    with engine_of(url, **options).begin() as connection:
        if url.startswith("postgresql"):
            connection.exec_driver_sql("SET search_path = agentickit_pai, public")
        yield connection.exec_driver_sql


_POSTGRES = pytest.param("postgres", marks=[pytest.mark.full, pytest.mark.postgres])


@pytest.fixture(params=["sqlite", _POSTGRES])
def database(request, tmp_path):
    """The URL of an empty one."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/chats.db"
    url, name = request.getfixturevalue("postgres").url, f"test_{next(_databases)}"
    with connected(url, isolation_level="AUTOCOMMIT") as execute:
        execute(f"CREATE DATABASE {name}")
    return url.replace("/postgres?", f"/{name}?")


def changes_for_alembic(url):
    """Lists what `alembic revision --autogenerate` would do, in an app with no tables."""
    with engine_of(url).connect() as connection:
        return [change[0] for change in compare_metadata(MigrationContext.configure(connection), sqlalchemy.MetaData())]


only_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)
only_postgres = pytest.mark.parametrize("database", [_POSTGRES], indirect=True)


class Shop:
    """An agent, and the record of what its tools did. They wait while `is_slow` is set."""

    def __init__(self):
        self.started, self.done = [], []
        self.is_slow = False
        self.agent = Agent()

        async def work(what):
            self.started.append(what)
            while self.is_slow:  # noqa: ASYNC110
                await asyncio.sleep(0.005)
            self.done.append(what)

        @self.agent.tool_plain
        async def send_mail(to: str = "ada"):
            await work(f"mail {to}")
            return "Sent."

        @self.agent.tool_plain(requires_approval=True)
        async def refund(cents: int = 500):
            await work(f"refund {cents}")
            return f"Refunded {cents}."


@pytest.fixture
def shop():
    shop = Shop()
    yield shop
    shop.is_slow = False


@pytest.fixture
def keeper(handler, shop):
    """Makes a handler that keeps chats. Two on one store share nothing else, as two workers do."""
    signed_in = {"deps": lambda request: request.headers.get("x-user"), "user": lambda name: name}
    return lambda chats, **options: handler(**{"agent": shop.agent, "chats": chats, **signed_in, **options})


@pytest.fixture
def worker(keeper, host, database):
    return lambda **options: host(keeper(database, **options))


@pytest.fixture
def ada(worker):
    return Visitor(worker())


class FailingStore(InMemoryConversationStore):
    """It is down while `is_down` is set, and goes down when it is first given a message that `fails_at` is true of."""

    is_down = False
    fails_at = None

    async def read_record(self, conversation_id):
        if self.is_down:
            raise ConnectionError("password=hunter2")
        return await super().read_record(conversation_id)

    async def write_record(self, record, *, new_entries=(), expected_revision):
        if self.fails_at and any(self.fails_at(entry.message) for entry in new_entries):
            self.is_down, self.fails_at = True, None
        if self.is_down:
            raise ConnectionError("password=hunter2")
        await super().write_record(record, new_entries=new_entries, expected_revision=expected_revision)


@pytest.fixture
def failing_store():
    return FailingStore()
