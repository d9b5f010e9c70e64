"""The user and the model are told what became of a call, whatever fails afterwards."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic_ai import Agent, ModelRetry, Tool

from agentickit_pai import Limits
from agentickit_pai.calls import Outcome
from agentickit_pai.page_chats.journal import ApprovalJournal
from agentickit_pai.wire.messages import read_call
from tests.chats.visitor import prompt
from tests.support.providers import Answer, Call
from tests.support.serving import until
from tests.support.wire import ADD_TODO

from .asking import marks_of, only_page_held, only_stored

FAILS = Answer(status=503)
TODOS = {"tools": {"add_todo": ADD_TODO}}


def pay(to="acme"):
    return Call("pay", {"to": to, "amount": 10})


def interrupt(call):
    """As a page closes an approved call whose result it never read."""
    call.update(state="output-error", errorText=Outcome.INTERRUPTED.sentence)


def crash():
    raise RuntimeError


def test_every_client_gets_a_code_with_each_call_that_does_not_succeed(provider, endpoint, keeping, any_page):
    tools = [Tool(lambda: 1, name="works"), crash, Tool(crash, name="hidden", ui_visibility="redacted")]
    step = Answer(Call("works"), Call("crash"), Call("hidden"), Call("add_todo", {"text": 1}))
    provider.will(step, "Sorry.")

    chat = any_page(endpoint(agent=Agent(tools=tools), **keeping), headers={"x-user": "ada"}, **TODOS).say("Go")

    outcomes = {call.get("toolName", call["type"][5:]): (marks_of(call) or {}).get("outcome") for call in chat.calls}
    assert outcomes == {"works": None, "crash": "crashed", "hidden": "crashed", "add_todo": "not_run"}


def test_so_does_a_call_that_a_broken_reply_leaves_open(asked, bank):
    chat = asked(bank.agent, Answer(pay(), break_at=3), body={"trigger": "submit-message"})

    assert [marks_of(call) for call in chat.kept] == [{"outcome": "reply_failed"}]


def test_a_call_that_had_started_when_its_turn_ended_may_have_taken_effect(asked):
    started = asyncio.Event()

    async def ship():
        started.set()
        await asyncio.sleep(10)

    async def give_up():
        await started.wait()
        raise ModelRetry("No.")

    step = Answer(Call("ship"), Call("give_up"))
    chat = asked(Agent(tools=[ship, Tool(give_up, max_retries=0)]), step, body={"trigger": "submit-message"})

    assert marks_of(chat.kept[0]) == {"outcome": "interrupted"}


def test_an_approval_gets_a_code_when_it_has_expired(asked, bank, provider):
    chat = asked(bank.agent, pay(), limits=Limits(approval_seconds=1e-9))

    chat.decide().post()

    assert (bank.paid, marks_of(chat.calls[0])) == ([], {"outcome": "approval_expired"})
    assert "Not run" in prompt(provider, "tool")[0]


def test_the_reasons_for_declining_reach_the_model_and_come_back_as_posted(asked, bank, provider):
    chat = asked(bank.agent, Answer(Call("add_todo", {"text": "a"}), pay(), pay()), body=TODOS)
    output = {"ok": False, "reason": "User declined.", "feedback": "Not that list."}
    chat.calls[0].update(state="output-available", output=output)

    chat.decide(1, False, reason="Too much.").decide(2, False, reason="User cancelled.").post()

    told = prompt(provider, "tool")
    assert ["Not that list." in told[0], "Too much." in told[1], "User cancelled." in told[2]] == [True] * 3
    assert [call.get("output") or call["approval"]["reason"] for call in chat.kept] == [
        output,
        "Too much.",
        "User cancelled.",
    ]


def answered(chat, marks):
    metadata = {"pilot": marks, "other": {"key": "smuggled"}}
    chat.calls[0].update(state="output-available", output="Added.", resultProviderMetadata=metadata)
    chat.calls[0]["callProviderMetadata"] = {"pilot": {"asked": True}}
    return chat.post()


def test_the_model_is_told_of_a_browser_calls_edits_and_of_no_other_mark(asked, provider):
    chat = asked(None, Call("add_todo", {"text": "Tea"}), body=TODOS)
    marks = {"outcome": "done", "answer": "approved", "edits": {"text": "Milk"}}

    answered(chat, marks)
    chat.say("And?")

    assert prompt(provider, "tool")[0].endswith('replaced yours: {"text":"Milk"}\nAdded.')
    assert not any(word in str(provider.last) for word in ("pilot", "smuggled", "asked", '"approved"'))
    for (call,) in (chat.kept, chat.replayed) if chat.is_stored else ():
        assert (call["input"], call["resultProviderMetadata"]) == ({"text": "Tea"}, {"pilot": marks})


@only_stored
@pytest.mark.parametrize(
    "marks", [{"outcome": "paid", "answer": ["approved"], "edits": [1], "more": 1}, {"outcome": {}}, 5]
)
def test_marks_that_are_not_valid_are_dropped_and_the_result_is_kept(asked, marks):
    chat = asked(None, Call("add_todo", {"text": "Tea"}), body=TODOS)

    answered(chat, marks)

    assert [(call["output"], marks_of(call)) for call in chat.kept] == [("Added.", None)]


@only_stored
def test_very_long_edits_are_cut_and_their_repeat_is_still_known(asked, provider):
    chat = asked(None, Call("add_todo", {"text": "Tea"}), body=TODOS)
    again, marks = chat.copy(), {"edits": {f"key{number}": "x" * 5_000 for number in range(200)}}

    statuses = [answered(each, marks).status_code for each in (chat, again)]

    assert (statuses, len(provider.received)) == ([200, 200], 2)
    assert 1_000 < len(str(marks_of(chat.kept[0]))) < 64_000


@only_stored
def test_a_code_counts_for_more_than_a_sentence(asked):
    chat = asked(None, Answer(*(Call("add_todo", {"text": text}) for text in "abc")), body={**TODOS, "tab": "A"})
    for call, text, code in zip(
        chat.calls, ["Cut off.", Outcome.INTERRUPTED.sentence], ["interrupted", "failed"], strict=False
    ):
        call.update(state="output-error", errorText=text, resultProviderMetadata={"pilot": {"outcome": code}})

    chat.op("results", messages=chat.messages[-1:], tab="A")

    # An interrupted call may yet finish, so it is not kept.
    assert [call["state"] for call in chat.kept] == ["input-available", "output-error", "input-available"]


@pytest.mark.parametrize("is_closed", [False, True], ids=["still approved", "closed as interrupted"])
@pytest.mark.parametrize("retry", [FAILS, "Done."], ids=["fails again", "works"])
def test_a_retry_gets_the_result_that_the_page_missed(asked, bank, provider, is_closed, retry):
    chat = asked(bank.agent, pay(), FAILS, retry).decide()
    missed = chat.copy()
    chat.post()
    if is_closed:
        interrupt(missed.calls[0])

    missed.post()

    assert [each.calls[0].get("output") for each in (chat, missed)] == ["Paid.", "Paid."]
    assert (bank.paid, prompt(provider, "tool"), marks_of(missed.calls[0])) == ([("acme", 10)], ["Paid."], None)


@pytest.mark.parametrize("is_closed", [False, True], ids=["still approved", "closed as interrupted"])
def test_so_does_the_model_after_a_newer_message(asked, bank, provider, is_closed):
    chat = asked(bank.agent, pay(), FAILS).decide()
    chat.copy().post()
    if is_closed:
        interrupt(chat.calls[0])

    chat.say("Did it work?")

    assert (bank.paid, prompt(provider, "tool")) == ([("acme", 10)], ["Paid."])


@only_page_held
def test_a_copy_of_the_chat_cannot_decline_what_has_run(asked, bank, provider):
    chat = asked(bank.agent, pay())
    chat.copy().decide().post()

    chat.decide(approved=False).post()

    assert (chat.calls[0]["output"], prompt(provider, "tool")) == ("Paid.", ["Paid."])


@only_page_held
def test_another_worker_has_the_result_too(asked, endpoint, keeping, bank, provider, redis_server):
    shared = {"redis": redis_server.url, "secret": "shared"}
    chat = asked(bank.agent, pay(), FAILS, **shared).decide()
    chat.copy().post()
    chat.url = endpoint(agent=bank.agent, **keeping, **shared)

    chat.say("Did it work?")

    assert prompt(provider, "tool") == ["Paid."]


@only_page_held
def test_another_user_with_a_copy_of_the_chat_does_not_get_it(asked, bank, provider, timings):
    timings.repeated_approval = 0.1
    chat = asked(bank.agent, pay()).decide()
    chat.copy().post()
    chat.name = "bob"

    assert ("Paid." in chat.post().text, marks_of(chat.calls[0]), len(bank.paid)) == (
        False,
        {"outcome": "approval_invalid"},
        1,
    )


@only_page_held
@pytest.mark.parametrize(("patience", "told"), [(60, "Paid."), (0, None)], ids=["in time", "too late"])
def test_a_repeat_waits_for_a_tool_that_is_still_running(asked, provider, monkeypatch, timings, patience, told):
    timings.repeated_approval = patience
    started, repeats, has_answer, look_up = [], [], [], ApprovalJournal.look_up

    async def look_up_and_note(self, page):
        if started:
            repeats.append(page)
        return await look_up(self, page)

    async def slow():
        started.append(1)
        while not (repeats and (patience or has_answer)):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        return "Paid."

    monkeypatch.setattr(ApprovalJournal, "look_up", look_up_and_note)
    chat = asked(Agent(tools=[Tool(slow, requires_approval=True)]), Call("slow")).decide()
    with ThreadPoolExecutor() as pool:
        pool.submit(chat.copy().post)
        until(lambda: started)
        has_answer.append(chat.post())

    assert (started, chat.calls[0].get("output")) == ([1], told)
    assert marks_of(chat.calls[0]) == (None if told else {"outcome": "interrupted"})


@only_page_held
def test_a_repeat_is_not_told_that_a_running_tool_never_started_because_its_validator_now_refuses(asked, timings):
    timings.repeated_approval = 0
    started, may_finish = [], threading.Event()

    def check(ctx):
        if started:
            raise ModelRetry("This order is being refunded already.")

    def refund():
        started.append(1)
        may_finish.wait(30)

    chat = asked(Agent(tools=[Tool(refund, requires_approval=True, args_validator=check)]), Call("refund")).decide()
    with ThreadPoolExecutor() as pool:
        pool.submit(chat.copy().post)
        until(lambda: started)
        chat.post()
        may_finish.set()

    assert (started, marks_of(chat.calls[0])) == ([1], {"outcome": "interrupted"})


@pytest.mark.parametrize("is_async", [False, True])
def test_a_tool_that_outlasts_its_timeout_may_have_taken_effect(asked, provider, is_async):
    may_finish = threading.Event()

    async def wait():
        await asyncio.Event().wait()

    refund = Tool(wait if is_async else lambda: may_finish.wait(30), name="refund", timeout=0.3)
    chat = asked(Agent(tools=[refund]), Call("refund"))
    may_finish.set()

    assert marks_of(chat.calls[0]) == {"outcome": "interrupted"}
    assert "may have taken effect" in prompt(provider, "tool")[0]


@only_page_held
def test_a_failure_too_large_to_keep_is_not_called_done_on_a_retry(asked):
    export = Tool(lambda: {"ok": False, "log": "x" * 300_000}, name="export", requires_approval=True)
    chat = asked(Agent(tools=[export]), Call("export"), FAILS).decide()
    chat.copy().post()

    chat.post()

    assert read_call(chat.calls[0]).outcome is Outcome.FAILED


def test_a_failure_that_is_cut_to_the_limit_is_not_called_done(asked):
    export = Tool(lambda: {"ok": False, "log": "x" * 5_000}, name="export")

    chat = asked(Agent(tools=[export]), Call("export"), limits=Limits(result_characters=1_000))

    assert read_call(chat.calls[0]).outcome is Outcome.FAILED


def test_a_failure_that_is_hidden_from_the_page_is_not_called_done(asked):
    export = Tool(lambda: {"ok": False, "reason": "Secret."}, name="export", ui_visibility="redacted")

    chat = asked(Agent(tools=[export]), Call("export"))

    assert (read_call(chat.calls[0]).outcome, "Secret." in str(chat.messages)) == (Outcome.FAILED, False)


@only_page_held
def test_a_tool_that_failed_is_not_called_done_on_a_retry(asked):
    chat = asked(Agent(tools=[Tool(crash, requires_approval=True)]), Call("crash"), FAILS).decide()
    chat.copy().post()

    chat.post()

    assert marks_of(chat.calls[0]) == {"outcome": "crashed"}


@only_page_held
def test_of_a_result_too_large_to_keep_a_retry_hears_that_it_is_done(asked, provider):
    export = Tool(lambda: "x" * 300_000, name="export", requires_approval=True)
    chat = asked(Agent(tools=[export]), Call("export"), FAILS).decide()
    chat.copy().post()

    chat.post()

    assert (chat.calls[0]["state"], chat.calls[0]["output"]) == ("output-available", prompt(provider, "tool")[0])
    assert "The tool finished" in chat.calls[0]["output"]


def test_an_approved_tool_that_the_runs_end_cuts_off_may_have_taken_effect(asked):
    started = []

    async def slow():
        started.append(1)
        await asyncio.Event().wait()

    async def stubborn():
        while not started:  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        raise ModelRetry("No.")

    tools = [Tool(slow, requires_approval=True), Tool(stubborn, requires_approval=True, max_retries=0)]
    chat = asked(Agent(tools=tools), Answer(Call("slow"), Call("stubborn")))

    chat.decide(0).decide(1).post()

    assert marks_of(chat.kept[0]) == {"outcome": "interrupted"}
