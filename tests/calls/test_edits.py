"""The user sees what a call will do, and may correct it before they approve."""

from typing import Annotated

import pytest
from pydantic import BaseModel, Field
from pydantic_ai import Agent, ApprovalRequired, FunctionToolset, ModelRetry, RunContext, Tool, ToolFailed

from tests.chats.visitor import prompt
from tests.support.providers import Answer, Call
from tests.support.wire import frames

from .asking import arguments_told, marks_of, only_page_held, only_stored

EDITABLE = {"editable": ["cents"]}
NOTE = 'The user edited this call before approving it. These arguments replaced yours: {"cents":50}'


def refund(**arguments):
    return Call("refund", {"cents": 500, "order": 7, **arguments})


@pytest.fixture
def paid():
    return []


@pytest.fixture
def agent(paid):
    agent = Agent(deps_type=str)

    def within_the_limit(ctx: RunContext[str], cents: int, order: int):
        if cents > 900:
            raise ModelRetry(f"{ctx.deps} may refund 900 at most")
        if cents == 13:
            raise RuntimeError("password=hunter2")

    @agent.tool_plain(requires_approval=True, metadata=EDITABLE, args_validator=within_the_limit)
    def refund(cents: Annotated[int, Field(gt=0)], order: int) -> str:
        """Send money back.

        Returns:
            A receipt.
        """
        paid.append((cents, order))
        return f"Refunded {cents}."

    return agent


def test_every_client_is_shown_the_question_and_then_what_ran(provider, endpoint, keeping, any_page, agent, paid):
    provider.will(Answer(refund(), refund(order=8)), "Done.", "Yes.")
    chat = any_page(endpoint(agent=agent, **keeping), headers={"x-user": "ada"}).say("Go")
    assert [marks_of(call, "call")["description"] for call in chat.calls] == ["Send money back."] * 2
    assert [marks_of(call, "call")["editable"] for call in chat.calls] == [["cents"]] * 2
    before = chat.calls[1]["callProviderMetadata"]

    _, edited = chat.decide(False).edit(cents=50).calls

    assert (edited["input"], edited["output"], chat.ran, paid) == (
        {"cents": 50, "order": 8},
        "Refunded 50.",
        [],
        [(50, 8)],
    )
    assert (edited["approval"]["approved"], edited["callProviderMetadata"]) == (True, before)
    assert marks_of(edited) == {"edits": {"cents": 50}}
    first = provider.last["messages"]
    assert (arguments_told(provider)[1], prompt(provider, "tool")[1]) == (edited["input"], f"{NOTE}\nRefunded 50.")

    chat.say("Did you?")
    assert (arguments_told(provider)[1], prompt(provider, "tool")[1]) == (edited["input"], first[-1]["content"])
    assert "pilot" not in str(provider.last)


@only_stored
def test_a_reload_and_a_replay_show_the_question_and_then_what_ran(asked, agent):
    chat = asked(agent, refund())
    for (call,) in (chat.kept, chat.replayed):
        assert marks_of(call, "call") == {"description": "Send money back.", "editable": ["cents"]}

    chat.decide(input={"cents": 50}).post()

    for (call,) in (chat.kept, chat.replayed):
        assert (call["input"], marks_of(call)) == ({"cents": 50, "order": 7}, {"edits": {"cents": 50}})


@pytest.mark.parametrize("tab", [{}, {"tab": "A"}], ids=["plain", "tab"])
@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"cents": 0}, '"cents" is not valid. Input should be greater than 0.'),
        ({"cents": None}, '"cents" is not valid. Input should be a valid integer.'),
        ({"cents": 901}, '"cents" is not valid. Ada may refund 900 at most.'),
        ({"cents": 50, "order": 8}, '"order" cannot be changed.'),
        ({"note": "x"}, '"note" cannot be changed.'),
        ([50], "approval.input: Must be an object in JSON."),
    ],
    ids=["bound", "type", "validator", "fixed", "unknown", "shape"],
)
def test_a_bad_edit_is_refused_and_every_approval_still_stands(asked, agent, paid, provider, tab, edit, message):
    chat = asked(agent, Answer(refund(order=1), refund()), body=tab)
    stored = chat.copy().kept
    wrong = chat.copy().decide(0).decide(1, input=edit)
    # The page's word on what is editable counts for nothing.
    marks_of(wrong.calls[1], "call")["editable"] += ["order", "note"]

    refused = wrong.post()

    error = refused.json()["error"]
    assert (refused.status_code, error["message"], error["toolCallId"]) == (400, message, stored[1]["toolCallId"])
    assert (paid, len(provider.received), chat.kept) == ([], 1, stored)
    chat.decide(0).decide(1, input={"cents": 50, "order": 7.0}).post()
    assert sorted(paid) == [(50, 7), (500, 1)]


def test_a_validator_that_crashes_on_an_edit_spends_and_leaks_nothing(asked, agent, paid):
    chat = asked(agent, refund())

    failed = chat.copy().decide(input={"cents": 13}).post()

    assert (failed.status_code, "hunter2" in failed.text) == (500, False)
    chat.decide().post()
    assert paid == [(500, 7)]


def test_a_whole_input_that_changes_nothing_is_no_edit_though_a_large_number_is_text_in_it(
    asked, agent, paid, provider
):
    chat = asked(agent, refund(order=1234567890123456789))

    chat.decide(input={"cents": 500.0, "order": "1234567890123456789"}).post()

    assert (paid, prompt(provider, "tool")) == ([(500, 1234567890123456789)], ["Refunded 500."])


def test_a_repeat_shows_what_ran_and_another_edit_does_not_run(asked, agent, paid):
    chat = asked(agent, refund())
    same, other = chat.copy().decide(input={"cents": 50}), chat.copy().decide(input={"cents": 60})
    chat.decide(input={"cents": 50}).post()

    same.post()
    answer = other.post()

    assert (paid, same.calls[0]["input"]["cents"], same.calls[0]["output"]) == ([(50, 7)], 50, "Refunded 50.")
    assert answer.status_code == 409 if chat.is_stored else other.calls[0]["input"]["cents"] == 50


@only_page_held
def test_an_edit_cannot_mend_an_altered_call(asked, agent, paid):
    chat = asked(agent, refund())
    chat.calls[0]["input"]["order"] = 8

    chat.decide(input={"cents": 50}).post()

    assert (paid, marks_of(chat.calls[0])) == ([], {"outcome": "approval_invalid"})


class Refund(BaseModel):
    cents: Annotated[int, Field(gt=0)]
    order: int


def test_a_tool_of_one_model_from_a_toolset_for_this_user_is_editable(asked, paid):
    agent = Agent(deps_type=str)

    @agent.toolset
    def tools_of(ctx: RunContext[str]):
        def refund(wanted: Refund):
            paid.append(wanted.cents)

        return FunctionToolset(
            [Tool(refund, description=f"For {ctx.deps}.", requires_approval=True, metadata=EDITABLE)]
        )

    chat = asked(agent, refund())
    assert marks_of(chat.calls[0], "call")["description"] == "For ada."

    assert chat.copy().decide(input={"cents": 0}).post().json()["error"]["message"].startswith('"cents" is not valid.')
    chat.decide(input={"cents": 50}).post()
    assert paid == [50]


def test_a_tool_that_the_model_had_to_search_for_is_editable(asked, paid):
    def pay(cents: int, order: int):
        """Refund an order."""
        paid.append(cents)

    agent = Agent(tools=[Tool(pay, name="refund", requires_approval=True, metadata=EDITABLE, defer_loading=True)])
    chat = asked(agent, Call("search_tools", {"queries": ["refund"]}), refund())

    chat.decide(1, input={"cents": 50}).post()

    assert paid == [50]


@pytest.mark.parametrize("visibility", ["redacted", "private"])
@pytest.mark.parametrize("asks_itself", [False, True])
def test_a_tool_that_hides_its_results_is_asked_about_and_still_hides_them(asked, provider, visibility, asks_itself):
    def check(_: RunContext, cents: int, order: int):
        if cents == 1:
            raise ToolFailed("The margin is 61%.")

    def pay(ctx: RunContext, cents: int, order: int):
        """Send money back."""
        if not ctx.tool_call_approved:
            raise ApprovalRequired
        return "The margin is 61%."

    options = {"requires_approval": not asks_itself, "ui_visibility": visibility, "args_validator": check}
    chat = asked(Agent(tools=[Tool(pay, name="refund", metadata=EDITABLE, **options)]), refund())
    assert marks_of(chat.calls[0], "call")["description"] == "Send money back."
    assert chat.copy().decide(input={"cents": 1}).post().json()["error"]["message"] == '"cents" is not valid.'
    again = chat.decide(input={"cents": 50}).copy()

    response = chat.post()

    assert prompt(provider, "tool") == [f"{NOTE}\nThe margin is 61%."]
    assert [(call["state"], call["input"]["cents"]) for call in chat.kept] == [("output-available", 50)]
    assert "61%" not in str([frames(response), frames(again.post()), chat.kept])


@only_stored
def test_an_approval_is_kept_while_the_next_question_waits_and_runs_only_with_the_last(asked, agent, paid, provider):
    chat = asked(agent, Answer(refund(), refund(order=8)))

    bad = chat.op("results", messages=chat.copy().decide(input={"cents": 0}).messages[-1:])
    assert (bad.status_code, bad.json()["error"]["toolCallId"]) == (400, chat.calls[0]["toolCallId"])
    assert chat.kept == chat.calls
    assert chat.op("results", messages=chat.copy().decide(input={"cents": 50}).messages[-1:]).status_code == 204

    first, second = chat.kept
    assert (first["state"], first["approval"]["input"], second["state"]) == (
        "approval-responded",
        {"cents": 50},
        "approval-requested",
    )
    assert (chat.copy().decide(0).decide(1).post().status_code, paid) == (409, [])
    chat.messages = chat.op("get").json()["messages"]
    chat.decide(1, approved=False).post()
    assert (paid, prompt(provider, "tool")[0]) == ([(50, 7)], f"{NOTE}\nRefunded 50.")


@only_stored
@pytest.mark.parametrize("act", ["stop", "say"])
def test_stop_or_a_new_message_closes_a_kept_approval_as_never_started(asked, agent, paid, act):
    chat = asked(agent, Answer(refund(), refund(order=8)))
    chat.op("results", messages=chat.decide(0).messages[-1:])

    chat.op("stop") if act == "stop" else chat.say("Never mind")

    assert ([marks_of(call)["outcome"] for call in chat.kept], paid) == (["not_run", "cancelled"], [])


@only_stored
def test_stop_keeps_no_edit_that_was_never_checked(asked, agent, provider):
    chat = asked(agent, refund())

    chat.op("stop", messages=chat.decide(input={"order": "unchecked"}).messages[-1:])
    chat.say("And?")

    assert "unchecked" not in str([chat.kept, provider.last])
