"""From the `chats` option to a store."""

from collections.abc import Hashable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from pydantic_ai.conversation_store import ConversationStore

from .entries import FORMAT
from .store import ChatStore

if TYPE_CHECKING:
    from .sql.database import Database

_EXTRAS = {"sqlite": "sqlite", "postgresql": "postgres", "postgres": "postgres"}
_PACKAGES = {"sqlite": ("sqlalchemy",), "postgres": ("sqlalchemy", "psycopg")}


def open_store(chats: object) -> tuple[ChatStore, Hashable]:
    """Returns the store, and an address that is equal for all handlers on it."""
    if isinstance(chats, ConversationStore):
        return ChatStore(chats), id(chats)
    database = _database_at(chats, is_read_only=False)
    return _store_in(database, FORMAT), database.address


async def open_to_read(url: str) -> ChatStore:
    """It creates and migrates nothing, since the server that writes these chats may be of an earlier release."""
    database = _database_at(url, is_read_only=True)
    return _store_in(database, await database.stored_format())


def _store_in(database: "Database", version: int) -> ChatStore:
    from .sql.index import SqlIndex
    from .sql.store import SqlStore

    return ChatStore(SqlStore(database), SqlIndex(database) if version == FORMAT else None)


def _database_at(chats: object, *, is_read_only: bool) -> "Database":
    wanted = '`chats` must be a URL such as "sqlite:///chats.db" or "postgresql://host/database"'
    if not isinstance(chats, str):
        raise TypeError(f"{wanted}, or a ConversationStore, not {type(chats).__name__}.")
    url = chats.strip()
    scheme, separator, _ = url.partition("://")
    # The app's own URL may name its driver, as in `postgresql+asyncpg`.
    extra = _EXTRAS.get(scheme.partition("+")[0])
    if not (separator and extra):
        raise ValueError(f"{wanted}.")
    if not all(map(find_spec, _PACKAGES[extra])):
        raise ImportError(f'`chats` needs the {extra} extra. Run: pip install "agentickit-pai[{extra}]"')

    if extra == "sqlite":
        from .sql.sqlite import Sqlite

        return Sqlite(url, is_read_only=is_read_only)
    from .sql.postgres import Postgres

    return Postgres(url, is_read_only=is_read_only)
