"""Chats that a release stored keep opening. `tests/released` has the dump, and its README says how it was made."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from agentickit_pai import Limits
from tests.released import complaint, shop
from tests.support.wire import text_of

from .conftest import connected
from .visitor import Visitor, prompt

DUMP = Path(shop.__file__).with_name("fixtures") / "databases/c24f842.sql"
FOR_EVER = Limits(approval_seconds=1e12)


@pytest.fixture
def stored(database, worker):
    """In PostgreSQL, the same rows in the tables that it makes."""
    with closing(sqlite3.connect(database.removeprefix("sqlite:///") if "sqlite" in database else ":memory:")) as dump:
        dump.executescript(DUMP.read_text(encoding="utf-8"))
        if "sqlite" not in database:
            Visitor(worker()).titles()
            with connected(database) as execute:
                for table in ("pilot_chats", "pilot_entries"):
                    rows = dump.execute(f"SELECT * FROM {table}")
                    names = [column[0] for column in rows.description]
                    marks = ", ".join(["%s"] * len(names))
                    execute(f"INSERT INTO {table} ({', '.join(names)}) VALUES ({marks})", rows.fetchall())
    return database


def test_a_chat_of_format_1_opens_whole_and_goes_on(provider, stored, worker):
    paid = []
    ada = Visitor(worker(agent=shop.agent(paid), limits=FOR_EVER))
    messages = ada.get()["messages"]

    assert ada.titles() == ["Questions", "Errands"]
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


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE pilot_format SET version = 2",
        """UPDATE pilot_entries SET message = replace(message, '"format":1', '"format":2')""",
    ],
)
def test_a_newer_format_is_refused_and_left_as_it_is(provider, stored, worker, change):
    with connected(stored) as execute:
        execute(change)
        before = execute("SELECT * FROM pilot_chats").all()

    refused = Visitor(worker()).post("Hello")

    message = "The chats are stored in format 2, and this server reads up to 1. Upgrade agentickit-pai."
    assert (refused.json()["error"]["message"], provider.received) == (message, [])
    with connected(stored) as execute:
        assert execute("SELECT * FROM pilot_chats").all() == before
