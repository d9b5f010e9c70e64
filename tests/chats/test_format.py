"""Chats that a release stored keep opening. `tests/released` has the dump, and its README says how it was made."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sqlalchemy

from agentickit_pai import Limits
from tests.released import complaint, shop
from tests.support.wire import text_of

from .conftest import changes_for_alembic, connected, engine_of, only_postgres, only_sqlite
from .visitor import Visitor, prompt

DUMP = Path(shop.__file__).with_name("fixtures") / "databases/c24f842.sql"
FOR_EVER = Limits(approval_seconds=1e12)


@pytest.fixture
def stored(database):
    """The release made the same tables in either database, so its dump loads into both."""
    with engine_of(database, isolation_level="AUTOCOMMIT").connect() as connection:
        driver = connection.connection.driver_connection
        (driver.executescript if "sqlite" in database else driver.execute)(DUMP.read_text(encoding="utf-8"))
    return database


def rows_in(database, query):
    with connected(database) as execute:
        return [tuple(row) for row in execute(query)]


def test_a_chat_of_format_1_opens_whole_and_goes_on(provider, stored, worker):
    paid = []
    ada = Visitor(worker(agent=shop.agent(paid), limits=FOR_EVER))
    messages = ada.get()["messages"]

    assert ada.titles() == ["Questions", "Errands"]
    assert [chat.get("waiting") for chat in ada.op("list").json()["chats"]] == [None, True]
    assert ada.texts == ["Add milk", "On it. Both done.", "Tell me", "Once upon ", "Pay acme", ""]
    assert [call.get("output", call["state"]) for call in ada.calls] == ["40 euros", "Added.", "approval-requested"]
    assert messages[0]["parts"][1]["url"] == f"data:image/png;base64,{complaint.RED}"
    assert [part["text"] for part in messages[1]["parts"] if part["type"] == "reasoning"] == ["Hm."]
    assert messages[1]["metadata"]["pilotRating"] == {"value": "down", "comment": "Too slow."}

    provider.will("It is paid.")
    assert (text_of(ada.post(ada.answered())), paid) == ("It is paid.", [("acme", 10)])
    assert prompt(provider, "tool") == ["40 euros", "Added.", "Paid."]
    assert complaint.RED in str(prompt(provider, "user")[0])
    ada.op("branch", messageId=messages[4]["id"], index=0)
    assert ada.texts[-2:] == ["Pya acme", "Pardon?"]


def test_a_chat_of_format_1_keeps_its_summary(provider, stored, worker):
    ada = Visitor(worker(), chat="long")
    provider.will("Fine.")

    assert text_of(ada.post(ada.get()["messages"][0])) == "Answer 0."
    ada.post("And now?")

    told = str(prompt(provider))
    assert ada.texts[1::2] == [*(f"Answer {turn}." for turn in range(5)), "Fine."]
    assert ("NOTES: four questions." in told, "Question 0." in told, "Question 4." in told) == (True, False, True)


def layout_of(database):
    schema = None if "sqlite" in database else "agentickit_pai"
    inspector = sqlalchemy.inspect(engine_of(database))
    return {
        table: (
            [
                (column["name"], column["nullable"], column["default"])
                for column in inspector.get_columns(table, schema)
            ],
            sorted((index["name"], index["column_names"]) for index in inspector.get_indexes(table, schema)),
        )
        for table in inspector.get_table_names(schema)
    }


def test_workers_that_migrate_together_make_the_tables_of_a_new_database(stored, worker):
    visitors = [Visitor(worker()) for _ in range(6)]
    entries = rows_in(stored, "SELECT * FROM pilot_entries ORDER BY id")

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(Visitor.titles, visitors)) == [["Questions", "Errands"]] * 6

    assert rows_in(stored, "SELECT * FROM pilot_entries ORDER BY id") == entries
    assert rows_in(stored, "SELECT version FROM pilot_format") == [(2,)]
    migrated = layout_of(stored)
    with connected(stored) as execute:
        for table in migrated:
            execute(f"DROP TABLE {table}" if "sqlite" in stored else f"DROP TABLE agentickit_pai.{table} CASCADE")
    assert (Visitor(worker()).titles(), layout_of(stored), len(migrated)) == ([], migrated, 4)


def test_a_migration_waits_for_a_write_of_the_earlier_release(stored, worker):
    ada = Visitor(worker())

    with ThreadPoolExecutor() as pool:
        with connected(stored) as execute:
            execute("UPDATE pilot_chats SET title = 'Renamed' WHERE title = 'Errands'")
            titles = pool.submit(ada.titles)
            with pytest.raises(TimeoutError):
                titles.result(0.3)

        assert titles.result() == ["Questions", "Renamed"]


def test_a_worker_of_the_earlier_release_still_writes_to_the_same_chats_and_will_not_start_again(stored, worker):
    ada = Visitor(worker())
    ada.titles()
    columns = "scope, head_id, branches, revision, updated_at"

    # That release names no schema, and knows only these columns.
    with engine_of(stored).begin() as old:
        copy = f"SELECT id || '2', 'New', {columns} FROM pilot_chats WHERE title = 'Errands'"
        old.exec_driver_sql(f"INSERT INTO pilot_chats (id, title, {columns}) {copy}")
        assert sqlalchemy.inspect(old).has_table("pilot_format")
        assert old.exec_driver_sql("SELECT version FROM pilot_format").scalar() == 2

    assert ada.but(chat="chat2").texts == ada.texts
    assert rows_in(stored, "SELECT DISTINCT namespace FROM pilot_chats") == [("default",)]


def test_ratings_that_stand_can_be_listed_across_users(provider, stored, worker):
    provider.will("Hi.")
    bob, rated = Visitor(worker(), name="bob"), "SELECT title FROM pilot_chats WHERE rated_{} ORDER BY updated_at"
    bob.post("Hello")
    reply = bob.get()["messages"][-1]["id"]

    bob.op("rate", messageId=reply, value="down")
    assert sorted(rows_in(stored, rated.format("down"))) == [("Errands",), ("Hello",)]
    bob.op("rate", messageId=reply, value="up")
    assert [rows_in(stored, rated.format(value)) for value in ("down", "up")] == [[("Errands",)], [("Hello",)]]
    assert '"user": "bob"' in rows_in(stored, "SELECT metadata FROM pilot_chats WHERE rated_up")[0][0]


def test_a_damaged_row_does_not_stop_the_migration(stored, worker):
    with connected(stored) as execute:
        execute("""UPDATE pilot_chats SET metadata = '{"ratings": ' WHERE title = 'Questions'""")

    assert Visitor(worker()).titles() == ["Questions", "Errands"]


@only_postgres
def test_after_the_migration_alembic_finds_nothing_to_drop(stored, worker):
    assert "remove_table" in changes_for_alembic(stored)

    Visitor(worker()).titles()

    assert changes_for_alembic(stored) == []


@only_sqlite
def test_the_migration_makes_the_file_private(stored, worker, tmp_path):
    (tmp_path / "chats.db").chmod(0o644)

    Visitor(worker()).titles()

    assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}


@only_sqlite
def test_chats_that_are_already_in_the_apps_file_open_and_the_log_says_to_move_them(stored, worker, tmp_path, caplog):
    with connected(stored) as execute:
        execute("CREATE TABLE orders (id INTEGER)")
    (tmp_path / "chats.db").chmod(0o640)

    assert Visitor(worker()).titles() == ["Questions", "Errands"]
    assert ((tmp_path / "chats.db").stat().st_mode & 0o777, ".dump pilot_%" in caplog.text) == (0o640, True)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE pilot_format SET version = 3",
        """UPDATE pilot_entries SET message = replace(message, '"format":1', '"format":3')""",
    ],
)
def test_a_newer_format_is_refused_and_left_as_it_is(provider, stored, worker, change):
    Visitor(worker()).titles()
    with connected(stored) as execute:
        execute(change)
        before = execute("SELECT * FROM pilot_chats").all()

    refused = Visitor(worker()).post("Hello")

    message = "The chats are stored in format 3, and this server reads up to 2. Upgrade agentickit-pai."
    assert (refused.json()["error"]["message"], provider.received) == (message, [])
    with connected(stored) as execute:
        assert execute("SELECT * FROM pilot_chats").all() == before
