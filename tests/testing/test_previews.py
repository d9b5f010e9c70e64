"""A test reads what a call would do before it approves, as a user in a browser does."""

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent

from agentickit_pai.testing import Page
from tests.support.providers import Call


@pytest.fixture
def page(handler, keeping):
    return Page(handler(**keeping), headers={"x-user": "ada"}, chats="chats" in keeping)


@pytest.fixture
def shop(page):
    shop = {"price": 10, "booked": []}

    async def fare(seats):
        if seats > 9:
            raise ValueError("No room.")
        return {"euros": seats * shop["price"]}

    @page.action(preview=fare, editable=["seats"])
    def book(seats: int):
        """Book seats."""
        shop["booked"].append(seats)

    return shop


def test_an_action_with_a_preview_asks_and_asks_again_if_it_changed(page, shop, provider):
    provider.will(Call("book", {"seats": 2}), "Booked.")
    first = page.send("Book").waiting
    shop["price"] = 15
    second = page.approve().waiting

    assert (first.preview, first.changed) == ({"euros": 20}, False)
    assert (second.preview, second.changed, shop["booked"]) == ({"euros": 30}, True, [])
    assert (page.approve().text, shop["booked"]) == ("Booked.", [2])


def test_an_edit_is_previewed_and_kept_for_the_next_answer(page, shop, provider):
    provider.will(Call("book", {"seats": 2}), "Booked.")
    page.send("Book")

    assert page.approve(seats=3).waiting.preview == {"euros": 30}
    assert (page.approve().waiting, shop["booked"]) == (None, [3])


def test_a_preview_that_raises_fails_the_call_unasked(page, shop, provider):
    provider.will(Call("book", {"seats": 10}), "Sorry.")
    reply = page.send("Book")

    assert (reply.waiting, reply.calls[0].error, shop["booked"]) == (None, "No room.", [])


def test_a_server_tools_question_has_its_preview(handler, keeping, provider):
    agent, shop = Agent(), {"price": 10}

    def fare(_, seats):
        return {"euros": seats * shop["price"]}

    @agent.tool_plain(requires_approval=True, metadata={"preview": fare, "editable": ["seats"]})
    def book(seats: int):
        return seats * shop["price"]

    provider.will(Call("book", {"seats": 2}), "Booked.")
    page = Page(handler(agent=agent, **keeping), headers={"x-user": "ada"}, chats="chats" in keeping)
    first = page.send("Book").waiting
    shop["price"] = 15
    second = page.approve().waiting

    assert [(it.preview, it.changed) for it in (first, second)] == [({"euros": 20}, False), ({"euros": 30}, True)]
    assert page.approve(seats=3).waiting.preview == {"euros": 45}
    assert page.approve().calls[0].output == 45


class Seat(BaseModel):
    row: int


def test_a_preview_is_given_what_its_action_is(page, provider):
    @page.action(preview=lambda seat: seat.row)
    def choose(seat: Seat):
        """Choose a seat."""

    provider.will(Call("choose", {"row": 0}))

    assert page.send("Choose").waiting.preview == 0
