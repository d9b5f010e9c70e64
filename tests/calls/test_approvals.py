"""An approval runs its own call, at most once."""

import time

import pytest
from pydantic_ai import Agent, ApprovalRequired, RunContext

from agentickit_pai import Limits
from tests.support.providers import Answer, Call
from tests.support.serving import until
from tests.support.wire import ADD_TODO, frames, leaving, user

PAY = {"to": "acme", "amount": 10.0}


def told(provider):
    return next(message["content"] for message in provider.last["messages"] if message["role"] == "tool")


def test_a_tool_runs_only_once_the_user_agrees(provider, endpoint, any_page, bank):
    provider.will(Call("pay", PAY), "Sent.", "Yes.")

    chat = any_page(endpoint(agent=bank.agent)).say("Pay")
    assert (bank.paid, chat.calls[0]["state"]) == ([], "approval-requested")

    chat.decide(True)
    assert (chat.errors, chat.ran, chat.text, chat.calls[0]["output"]) == ([], [], "Sent.", "Paid.")

    chat.say("Did you?")
    assert (bank.paid, told(provider)) == ([("acme", 10)], "Paid.")


def test_a_declined_call_runs_nothing_and_the_model_hears_why(provider, endpoint, any_page, bank):
    provider.will(Call("pay", PAY), "Left it.")

    chat = any_page(endpoint(agent=bank.agent)).say("Pay").decide(False, reason="Too much.")

    assert (bank.paid, chat.errors, chat.text, chat.calls[0]["state"]) == ([], [], "Left it.", "output-denied")
    assert "Too much." in told(provider)


def test_each_of_two_approvals_beside_a_browser_call_is_its_own(provider, endpoint, any_page, bank):
    provider.will(Answer(Call("pay", PAY), Call("add_todo", {"text": "a"}), Call("pay", {**PAY, "to": "b"})), "Done.")
    chat = any_page(endpoint(agent=bank.agent), tools={"add_todo": ADD_TODO}, results={"add_todo": 1})

    chat.say("Go").decide(False).decide(True)

    assert (bank.paid, chat.text, len(chat.ran), len(provider.received)) == ([("b", 10)], "Done.", 1, 2)
    # `useChat` posts after its own call and after the first decision, and each time is told to wait.
    early_posts = 2 if any_page.keywords["style"] == "useChat" else 0
    assert ["still waiting" in error for error in chat.errors] == [True] * early_posts
    assert len(chat.posts) == 2 + early_posts


def test_a_tool_may_ask_for_approval_only_when_it_needs_it(provider, endpoint, any_page):
    agent, spent = Agent(), []

    @agent.tool
    def spend(ctx: RunContext, amount: int):
        if amount > 100 and not ctx.tool_call_approved:
            raise ApprovalRequired
        spent.append(amount)

    provider.will(Answer(Call("spend", {"amount": 500}), Call("spend", {"amount": 5})), "Done.")

    chat = any_page(endpoint(agent=agent)).say("Go").decide(True)

    assert (spent, chat.errors, chat.text) == ([5, 500], [], "Done.")


@pytest.mark.parametrize(
    "change",
    [
        {"approval": {"id": "invented", "approved": True}},
        {"approval": {"id": "", "approved": True}},
        {"approval": {"id": "é.ü.ß", "approved": True}},
        {"input": {**PAY, "amount": 1000}},
        {"input": {**PAY, "extra": 1}},
        {"input": None},
        {"type": "tool-refund"},
        {"toolCallId": "another"},
    ],
    ids=["invented", "empty", "odd", "amount", "extra", "no-input", "tool", "call"],
)
def test_an_invented_or_altered_approval_runs_nothing(change, provider, endpoint, bank, approve):
    approved = approve(url := endpoint(agent=bank.agent))
    approved.call |= change

    assert approved.post(url).status_code == 200
    assert bank.started == bank.paid == []
    assert "no longer knows" in told(provider)


def test_a_second_part_with_the_same_id_cannot_lend_its_approval(endpoint, bank, approve):
    approved = approve(url := endpoint(agent=bank.agent))
    approved.messages[-1]["parts"].insert(-1, {**approved.call, "input": {**PAY, "amount": 1000}})

    approved.post(url)

    assert bank.paid == []


def test_an_expired_approval_runs_nothing(provider, endpoint, bank, approve):
    approved = approve(url := endpoint(agent=bank.agent, limits=Limits(approval_seconds=0.01)))
    time.sleep(0.02)

    approved.post(url)

    assert (bank.paid, "expired" in told(provider)) == ([], True)


def test_after_a_restart_a_paid_approval_may_have_taken_effect_to_the_page_and_the_model(
    provider, endpoint, bank, approve
):
    approved = approve(url := endpoint(agent=bank.agent))
    approved.post(url)

    (result,) = [frame for frame in frames(approved.post(endpoint(agent=bank.agent))) if "errorText" in frame]

    assert (len(bank.paid), result["providerMetadata"]["pilot"]) == (1, {"outcome": "approval_invalid"})
    assert ("may have taken effect" in told(provider), "Not run" in told(provider)) == (True, False)


def test_an_approval_that_a_newer_message_follows_runs_nothing(provider, endpoint, bank, approve):
    approved = approve(url := endpoint(agent=bank.agent))
    approved.messages.append(user("Wait, no"))

    approved.post(url)

    assert (bank.paid, "not run" in told(provider)) == ([], True)
    approved.messages.pop()
    approved.post(url)
    assert bank.paid == []


def test_a_repeat_gets_the_first_result(provider, endpoint, bank, approve):
    approved = approve(url := endpoint(agent=bank.agent))
    approved.call["input"] = {"amount": 10, "to": "acme"}

    approved.post(url)
    approved.post(url)
    assert told(provider) == "Paid."

    approved.call["approval"]["id"] += "="
    approved.post(url)
    assert bank.paid == [("acme", 10)]


def test_an_approved_tool_finishes_when_the_page_leaves(provider, endpoint, bank, approve):
    approved = approve(url := endpoint(agent=bank.agent))
    bank.seconds = 0.5

    with leaving(url, messages=approved.messages):
        until(lambda: bank.started)

    until(lambda: bank.paid)
    assert bank.paid == [("acme", 10)]


def test_an_approved_tools_result_reaches_the_page_when_the_model_then_fails(provider, endpoint, any_page, bank):
    provider.will(Call("pay", PAY), Answer(status=503), "Sent.")

    chat = any_page(endpoint(agent=bank.agent)).say("Pay").decide(True)
    assert (chat.calls[0]["output"], len(chat.errors)) == ("Paid.", 1)

    assert (chat.retry().text, bank.paid) == ("Sent.", [("acme", 10)])


def test_an_approval_at_the_turns_last_step_still_runs(endpoint, bank, approve):
    approved = approve(url := endpoint(agent=bank.agent, limits=Limits(steps_per_turn=1)))

    kinds = [frame["type"] for frame in frames(approved.post(url))]

    assert (bank.paid, "tool-output-available" in kinds, "text-delta" in kinds) == ([("acme", 10)], True, True)
