"""What the card and the model are told of a call that has ended."""

import json

import pytest
from fastapi import HTTPException
from pydantic_ai import Agent, ModelRetry, RunContext, Tool, ToolFailed

from tests.chats.visitor import prompt
from tests.support.providers import Answer, Call
from tests.support.talk import Talk
from tests.support.wire import frames

from .asking import marks_of, only_page_held

BIG = 1234567890123456789


def raising(error, **options):
    def look():
        raise error

    return Agent(tools=[Tool(look, **options)])


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (ToolFailed("Item not found"), "Item not found"),
        (HTTPException(404, "Item not found"), "Item not found"),
        (HTTPException(422, [{"msg": "Größe"}]), '[{"msg": "Größe"}]'),
        (ToolFailed("The tool failed on the server."), "The tool failed on the server."),
    ],
)
def test_the_apps_own_reason_reaches_the_card_and_the_model(asked, provider, error, reason):
    chat = asked(raising(error), Call("look"))

    assert marks_of(chat.kept[0]) == {"outcome": "failed", "reason": reason}
    assert json.loads(prompt(provider, "tool")[0]) == {"error": reason}


@pytest.mark.parametrize(
    ("error", "options", "outcome"),
    [
        (HTTPException(500, "hunter2"), {}, "crashed"),
        (ToolFailed("hunter2"), {"ui_visibility": "redacted"}, "failed"),
        (ModelRetry("Try harder."), {}, "failed"),
    ],
)
def test_words_that_are_not_for_the_user_are_no_reason(asked, error, options, outcome):
    chat = asked(raising(error, **options), Call("look"))

    assert (marks_of(chat.kept[0]), "hunter2" in str(chat.kept)) == ({"outcome": outcome}, False)


def test_a_tool_that_paid_is_done_though_its_result_cannot_be_written(asked, provider, caplog):
    pay = Tool(lambda: type("hunter2", (), {})(), name="pay", requires_approval=True)
    chat = asked(Agent(tools=[pay]), Call("pay"))

    chat.decide().post()

    assert (chat.kept[0]["state"], marks_of(chat.kept[0])) == ("output-available", None)
    assert prompt(provider, "tool") == [chat.kept[0]["output"]]
    assert ("hunter2" in str(chat.kept), "hunter2" in caplog.text) == (False, True)


def test_the_id_that_a_javascript_page_shows_is_the_one_that_runs(provider, endpoint, keeping, page):
    deleted = []

    def delete(row: int):
        deleted.append(row)
        return {"next": row + 1}

    provider.will(Call("delete", {"row": BIG}), "Done.", "Yes.")
    url = endpoint(agent=Agent(tools=[Tool(delete, requires_approval=True, strict=True)]), **keeping)
    chat = page(url, headers={"x-user": "ada"}).say("Delete it")
    assert chat.calls[0]["input"] == {"row": str(BIG)}

    chat.decide(True).say("Which is next?")

    assert (deleted, str(BIG + 1) in prompt(provider, "tool")[0]) == ([BIG], True)


def test_two_users_who_send_one_message_get_their_own_results(provider, endpoint):
    def salary(ctx: RunContext):
        return f"Salary of {ctx.deps['name']}"

    provider.will(Call("salary"), Answer(status=400), Call("salary"), "Fine.")
    url = endpoint(agent=Agent(tools=[salary]), deps=lambda request: {"name": request.headers["x-user"]})
    ann, bob = (Talk(url, is_stored=False, name=name) for name in ("ann", "bob"))
    for chat in (ann, bob):
        chat.messages = [{"id": "starter-prompt-1", "role": "user", "parts": [{"type": "text", "text": "Mine?"}]}]
        chat.post()

    assert prompt(provider, "tool") == ["Salary of bob"]


@pytest.mark.parametrize("refusal", ["declines", "moves on"])
def test_a_refusal_spends_the_approval(asked, bank, refusal):
    chat = asked(bank.agent, Call("pay", {"to": "acme", "amount": 10}))
    older = chat.copy()
    chat.decide(approved=False).post() if refusal == "declines" else chat.say("Never mind")

    older.decide().post()

    assert bank.started == []


@only_page_held
def test_a_page_is_given_the_result_of_a_call_in_an_earlier_message(asked, bank):
    chat = asked(bank.agent, Call("pay", {"to": "acme", "amount": 10}))
    chat.copy().decide().post()

    (late,) = [frame for frame in frames(chat.say("Never mind")) if frame["type"] == "data-pilot-result"]

    assert late["data"] == {"toolCallId": chat.calls[0]["toolCallId"], "state": "output-available", "output": "Paid."}


def test_the_model_is_told_that_a_list_is_empty(asked, provider):
    chat = asked(Agent(tools=[Tool(list, name="look")]), Call("look"))
    assert (prompt(provider, "tool"), chat.kept[0]["output"]) == (["[]"], [])
    chat.say("And now?")
    assert prompt(provider, "tool") == ["[]"]
