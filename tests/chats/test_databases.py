"""Our tables beside the app's: its URL, its migrations, its pooler, its locks and its backups."""

import socket
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from agentickit_pai import Limits, create_pilot_handler
from tests.support.serving import until
from tests.support.wire import text_of

from .conftest import changes_for_alembic, connected, engine_of, only_postgres, only_sqlite
from .visitor import Visitor, said


@only_postgres
def test_alembic_finds_nothing_to_drop(provider, ada, database):
    provider.will("Hi.")

    assert (text_of(ada.post("Hello")), changes_for_alembic(database)) == ("Hi.", [])


@only_postgres
@pytest.mark.parametrize("parameter", ["schema=", "options=-csearch_path%3D"])
def test_apps_in_two_schemas_of_one_database_stay_apart(provider, keeper, host, database, parameter):
    provider.will("Hi.")
    names = ["x" * 60 + "a", "x" * 60 + "b", "staging", "public"]
    with connected(database) as execute:
        for name in names:
            execute(f"CREATE SCHEMA IF NOT EXISTS {name}")
    first, *others = (Visitor(host(keeper(f"{database}&{parameter}{name}"))) for name in names)

    first.post("Hello")

    assert (first.titles(), [each.titles() for each in others]) == (["Hello"], [[], [], []])


@only_postgres
def test_a_role_that_may_make_no_schema_is_told_the_command(provider, keeper, host, database):
    provider.will("Hi.")
    with connected(database) as execute:
        execute("CREATE ROLE the_role LOGIN")
    ada = Visitor(host(keeper(database.replace("postgres@", "the_role@"))))

    refused = ada.post("Hello")

    with connected(database) as execute:
        execute(refused.json()["error"]["message"].partition("run: ")[2])
    assert (refused.status_code, text_of(ada.post("Hello"))) == (500, "Hi.")


@only_postgres
def test_pgbouncer_in_transaction_mode_fails_no_message_and_keeps_no_setting(
    provider, keeper, host, postgres, database
):
    provider.will(*["Hi."] * 32)
    pooled = f"{database}&port=6432"

    def talk(ada):
        return [text_of(ada.post("Hello")) for _ in range(4)]

    with postgres.pgbouncer(), ThreadPoolExecutor(8) as pool:
        url = host(keeper(f"{pooled}&pgbouncer=true", limits=Limits(tokens_per_day=10_000)))
        assert list(pool.map(talk, [Visitor(url, name=str(name)) for name in range(8)])) == [["Hi."] * 4] * 8

        with engine_of(pooled, isolation_level="AUTOCOMMIT").connect() as app:
            settings = "SELECT current_setting('search_path'), current_setting('lock_timeout')"
            assert {tuple(app.exec_driver_sql(settings).one()) for _ in range(3)} == {('"$user", public', "0")}


@only_postgres
@pytest.mark.parametrize(
    ("scheme", "parameters"),
    [
        ("postgresql+asyncpg", "ssl=disable&prepared_statement_cache_size=0&statement_cache_size=0"),
        ("postgresql+psycopg2", "sslmode=prefer&application_name=shop&connect_timeout=10"),
        ("postgres", "pgbouncer=true&connection_limit=1&pool_timeout=0&schema=public&ssl=false"),
    ],
)
def test_the_apps_own_url_works(provider, keeper, host, database, scheme, parameters):
    provider.will("Hi.")
    url = f"{database.replace('postgresql', scheme)}&{parameters}\n"

    assert text_of(Visitor(host(keeper(url))).post("Hello")) == "Hi."
    assert Visitor(host(keeper(database))).titles() == ["Hello"]


@pytest.mark.parametrize("ssl", ["require", "true", "verify-full"])
def test_a_url_that_asks_for_tls_sends_nothing_without_it(keeper, host, ssl):
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        url = f"postgresql+asyncpg://app@127.0.0.1:{server.getsockname()[1]}/shop?ssl={ssl}&gssencmode=disable"
        listed = pool.submit(Visitor(host(keeper(url))).op, "list")
        server.settimeout(20)
        with server.accept()[0] as client:
            request_for_tls = client.recv(8)
            client.sendall(b"N")

            assert (request_for_tls.hex(), client.recv(100), listed.result().status_code) == (
                "0000000804d2162f",
                b"",
                503,
            )


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("postgresql://app:hunter2@db/shop?sslmode=require&currentSchema=shop", "currentSchema"),
        ("postgresql://app:hunter2@db/shop?application_name=shop&sslmode=no-verify", "sslmode"),
        ("postgresql+asyncpg://app:hunter2@db/shop?ssl=maybe", "ssl"),
        ("postgresql://app@db/shop?password=hunter2&target_session_attrs=writer", "target_session_attrs"),
        ("postgresql://app:hunter2@db/shop?connect_timeout=5s", "connect_timeout"),
        ("sqlite:///chats.db?mode=ro", "mode"),
    ],
)
def test_creation_names_a_parameter_that_cannot_work(url, name):
    with pytest.raises(ValueError, match=f"the parameter `{name}`") as raised:
        create_pilot_handler(model="ollama/qwen3", user=str, chats=url)

    assert "hunter2" not in str(raised.value)


@only_postgres
def test_locked_chats_hold_up_no_other_and_go_on_once_they_are_free(provider, ada, database):
    provider.will(*["Yes."] * 30)
    locked = [ada.but(chat=str(number)) for number in range(10)]
    for chat in locked:
        chat.post("Hello")
    message = said("Hello?")

    with ThreadPoolExecutor(20) as pool:
        with connected(database) as execute:
            execute("SELECT 1 FROM pilot_chats FOR UPDATE")
            replies = [pool.submit(chat.post, message) for chat in locked * 2]
            with connected(database, isolation_level="AUTOCOMMIT") as watch:
                until(lambda: watch("SELECT count(*) FROM pg_locks WHERE NOT granted").scalar())

            assert text_of(ada.but(name="bob").post("Hello")) == "Yes."
            assert not any(reply.done() for reply in replies)

        assert [text_of(reply.result()) for reply in replies] == ["Yes."] * 20
    assert locked[0].texts == ["Hello", "Yes.", "Hello?", "Yes."]


@only_sqlite
def test_a_delete_during_a_backup_holds_up_nobody_and_is_erased_afterwards(provider, ada, tmp_path):
    provider.will("Xyzzy.", "Hi.")
    ada.post("Xyzzy")

    with closing(sqlite3.connect(tmp_path / "chats.db")) as backup:
        backup.executescript("BEGIN; SELECT count(*) FROM pilot_entries")
        assert (ada.op("delete").status_code, text_of(ada.but(name="bob").post("Hello"))) == (204, "Hi.")

    # Closing a file drops all of a process's locks on it, so another process reads them.
    until(lambda: subprocess.run(["grep", "-rq", "Xyzzy", tmp_path]).returncode == 1)


@only_sqlite
def test_chats_are_read_while_a_write_waits_for_another_program(provider, ada, database):
    provider.will("Hi.", "Yes.")
    ada.post("Hello")

    with ThreadPoolExecutor() as pool:
        with connected(database) as execute:
            execute("UPDATE pilot_chats SET title = title")
            reply = pool.submit(ada.post, "Hello?")
            with pytest.raises(TimeoutError):
                reply.result(0.2)

            assert (ada.titles(), reply.done()) == (["Hello"], False)

        assert text_of(reply.result()) == "Yes."


@only_sqlite
def test_a_new_file_is_readable_by_its_owner_only(provider, ada, tmp_path):
    provider.will("Hi.")

    ada.post("Hello")

    assert {file.name: file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == dict.fromkeys(
        ["chats.db", "chats.db-wal", "chats.db-shm"], 0o600
    )


@only_sqlite
def test_the_apps_own_file_is_refused_and_left_as_it_is(worker, database, tmp_path):
    made_before_the_tables = Visitor(worker())
    with connected(database) as execute:
        execute("CREATE TABLE orders (id INTEGER)")
    before = (tmp_path / "chats.db").read_bytes()

    with pytest.raises(ValueError, match="a file of their own"):
        worker()

    assert "a file of their own" in made_before_the_tables.post("Hello").text
    assert (tmp_path / "chats.db").read_bytes() == before
