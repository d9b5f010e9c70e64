"""The server tools of examples/todo, with arguments that its replay never gives."""

import pytest

from agentickit_pai import create_pilot_handler
from agentickit_pai.testing import Page
from examples.todo.app import create_agent
from examples.todo.database import Database, Member
from tests.tracing.chat import call, scripted


@pytest.fixture
def database(tmp_path):
    return Database(tmp_path / "todo.db")


def asked_to(database, tool, **arguments):
    """Returns the page and its reply, once the model has made this call."""
    model = scripted(call(tool, **arguments), "Done.")
    page = Page(create_pilot_handler(model=model, agent=create_agent(database), deps=lambda _: "ada"))
    return page, page.send("Go on")


@pytest.mark.parametrize("email", ["", "Sam", "sam@", "sam@example", "sam@example.com, bo@example.com"])
def test_what_is_no_address_is_refused_without_a_question(database, email):
    _, reply = asked_to(database, "share_list", email=email, can_edit=True)
    assert not reply.waiting
    assert reply.calls[0].error
    assert database.members("ada") == []


def test_an_address_is_one_member_however_it_is_written(database):
    for email, can_edit in [("sam@example.com", True), (" Sam@Example.COM ", False)]:
        page, _ = asked_to(database, "share_list", email=email, can_edit=can_edit)
        page.approve()
    assert database.members("ada") == [Member(email="sam@example.com", can_edit=False)]

    page, _ = asked_to(database, "unshare_list", email="SAM@example.com")
    page.approve()
    assert database.members("ada") == []


def test_a_member_of_another_visitors_list_cannot_be_removed(database):
    database.share("bo", Member(email="sam@example.com", can_edit=True))
    _, reply = asked_to(database, "unshare_list", email="sam@example.com")
    assert not reply.waiting
    assert reply.calls[0].error == "The list is not shared with sam@example.com."
    assert len(database.members("bo")) == 1
