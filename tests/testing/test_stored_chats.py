"""A test's page on a handler that keeps its chats. The provider is scripted, so the cassette is synthetic."""

import pytest
from pydantic_ai import Agent

from agentickit_pai.testing import Page, PageError
from tests.support.providers import Answer, Call

from .test_same_page import Overheard

pytest_plugins = ["pytester"]


@pytest.fixture
def refunds():
    return []


@pytest.fixture
def pilot(handler, tmp_path, refunds):
    agent = Agent()
    agent.tool_plain(lambda: refunds.append(1) or "Refunded.", name="refund", requires_approval=True)
    return Overheard(handler(agent=agent, chats=f"sqlite:///{tmp_path}/chats.db", user=lambda _: "ada"))


def test_an_approval_is_asked_for_again_after_a_reload(provider, pilot, refunds):
    provider.will("Hi.", Call("refund"), "Done.")
    page = Page(pilot, chats=True)
    page.send("Hello")
    page.send("Refund me")

    assert (page.reload().waiting.name, refunds) == ("refund", [])
    assert (page.approve().text, refunds) == ("Done.", [1])
    assert [len(body["messages"]) for body in pilot.bodies if "op" not in body] == [1, 1, 1]


def test_another_page_opens_the_chat_and_is_asked_its_question(provider, pilot):
    provider.will(Call("clear"), "Fine.", "Hi.")
    first, second, cleared = Page(pilot, chats=True), Page(pilot, chats=True), []
    for page in (first, second):
        page.action(lambda: cleared.append(1), name="clear", description="Clear the list.", mutating=True)
    first.send("Clear it")

    assert second.open_chat(first.chat_id).waiting.name == "clear"
    assert (second.decline().text, cleared, len(second.messages)) == ("Fine.", [], 2)

    second.open_chat(None)
    assert (second.chat_id, second.send("Hello").text, len(provider.last["messages"])) == (None, "Hi.", 1)
    with pytest.raises(PageError, match="no such chat"):
        second.open_chat("unknown")


def test_a_question_is_asked_again_though_the_action_would_no_longer_ask(provider, pilot):
    provider.will(Call("clear"), "Cleared.")
    page, cleared = Page(pilot, chats=True), []
    page.action(lambda: cleared.append(1), name="clear", description="Clear the list.", mutating=True)
    page.send("Clear it")
    page.action(lambda: cleared.append(1), name="clear", description="Clear the list.")

    assert (page.reload().waiting.name, cleared) == ("clear", [])
    assert (page.approve().text, cleared) == ("Cleared.", [1])


def test_a_call_that_was_left_waiting_in_another_chat_asks_first(provider, pilot):
    provider.will(Answer(Call("refund"), Call("clear")), "Done.")
    page, cleared = Page(pilot, chats=True), []
    page.action(lambda: cleared.append(1), name="clear", description="Clear the list.")
    page.send("Refund and clear")
    left = page.chat_id
    page.open_chat(None)
    page.open_chat(left)

    assert (page.approve().waiting.name, cleared) == ("clear", [])
    assert (page.approve().text, cleared) == ("Done.", [1])


def test_only_a_stored_chat_can_be_reloaded(pilot):
    with pytest.raises(TypeError, match="chats=True"):
        Page(pilot).reload()


def test_one_cassette_replays_in_both_modes(project, upstream):
    upstream.will(Call("add_todo", {"text": "Milk"}), "Added.")
    project.record().assert_outcomes(passed=1)

    project.edit("app.py", "system=", 'chats="sqlite:///chats.db", user=lambda _: "ada", system=')
    project.edit("tests/test_copilot.py", "Page(pilot)", "Page(pilot, chats=True)")
    project.run().assert_outcomes(passed=1, warnings=0)

    upstream.will(Call("add_todo", {"text": "Milk"}), "Added.")
    project.record(mode="rewrite").assert_outcomes(passed=1)
    project.run().assert_outcomes(passed=1, warnings=0)
    assert (len(upstream.received), (project.path / "chats.db").exists()) == (4, True)
