"""A result that comes after its call was closed is stored and shown, and the model is told."""

import asyncio
import threading
import time

import pytest
from pydantic_ai import Agent, Tool, ToolFailed, ToolReturnPart

from agentickit_pai import Limits
from tests.support.providers import Answer, Call
from tests.support.serving import until
from tests.support.wire import text_of

from .conftest import connected
from .visitor import Visitor, calls_in, prompt, said

ADD = Call("add_todo", {"text": "Milk"})


class Desk:
    """Its `book` runs on a thread until it is released."""

    def __init__(self):
        self.events, self.released = [], threading.Event()

    def book(self):
        self.events.append("booking")
        self.released.wait(20)
        return "Booking ABC123"

    async def watch(self):
        self.events.append("watching")
        try:
            await asyncio.Event().wait()
        finally:
            self.events.append("cancelled")

    def after(self):
        self.events.append("after")

    def agent(self, **options):
        return Agent(tools=[Tool(self.book, **options), self.watch, Tool(self.after, sequential=True)])


@pytest.fixture
def desk():
    yield (desk := Desk())
    desk.released.set()


def outcomes(calls):
    return [call.get("output") or call["resultProviderMetadata"]["pilot"]["outcome"] for call in calls]


def test_stop_ends_the_reply_at_once_and_only_a_thread_goes_on(provider, worker, desk, database):
    provider.will(Answer(Call("book"), Call("watch"), Call("after")), "It is booked.", "Yes.")
    ada = Visitor(worker(agent=desk.agent()))
    ada.leave("Book it", after="tool-input-available")
    until(lambda: len(desk.events) == 2)

    assert (ada.op("stop").status_code, outcomes(ada.calls)) == (204, ["interrupted", "interrupted", "not_run"])
    until(lambda: "cancelled" in desk.events)
    desk.released.set()

    elsewhere = Visitor(worker(agent=desk.agent()))
    until(lambda: outcomes(elsewhere.calls) == ["Booking ABC123", "interrupted", "not_run"])
    elsewhere.post("Is it booked?")
    assert (prompt(provider, "tool")[0], "after" in desk.events, len(provider.received)) == ("Booking ABC123", False, 2)
    with connected(database) as execute:
        assert "ABC123" not in execute("SELECT metadata FROM pilot_chats").scalar()
    assert outcomes(Visitor(worker()).calls)[0] == "Booking ABC123"


def test_a_thread_that_returns_just_as_the_run_is_stopped_keeps_its_result(provider, worker, desk):
    async def hold_up_the_loop():
        await asyncio.to_thread(until, lambda: desk.events)
        desk.released.set()
        # The time limit and the thread's result are then due in the same round of the loop.
        time.sleep(2)  # noqa: ASYNC251
        await asyncio.Event().wait()

    provider.will("Hello.", Answer(Call("book"), Call("hold_up_the_loop")))
    ada = Visitor(worker(agent=Agent(tools=[desk.book, hold_up_the_loop]), limits=Limits(run_seconds=2)))
    # The first request of a process can be slow.
    Visitor(worker()).post("Hello")

    ada.post("Book it")

    until(lambda: outcomes(ada.calls) == ["Booking ABC123", "interrupted"])


def test_it_does_not_disturb_the_run_of_a_newer_message(provider, worker, desk):
    provider.will(Call("book"), tale := Answer("Once ", "upon", stall_at=2), "Yes.")
    ada = Visitor(worker(agent=desk.agent()))
    ada.leave("Book it", after="tool-input-available")
    until(lambda: desk.events)
    ada.leave("Tell me", after="Once")

    desk.released.set()
    until(lambda: outcomes(ada.calls) == ["Booking ABC123"])
    tale.goes_on = True

    assert ("error" in ada.at_rest(), ada.texts[-1]) == (False, "Once upon")
    ada.post("Is it booked?")
    assert prompt(provider, "tool") == ["Booking ABC123"]


def test_a_hidden_result_stays_hidden(provider, worker, desk, database):
    provider.will(Call("book"), "Yes.")
    ada = Visitor(worker(agent=desk.agent(ui_visibility="redacted")))
    ada.leave("Book it", after="tool-input-available")
    until(lambda: desk.events)
    ada.op("stop")

    desk.released.set()

    until(lambda: ada.calls[0]["state"] == "output-available")
    assert "ABC123" not in ada.post("Is it booked?").text + str(ada.get())
    assert prompt(provider, "tool") == ["Booking ABC123"]


def test_a_result_outlasts_an_outage_that_its_reply_does_not(provider, keeper, host, failing_store, shop, timings):
    timings.late_result = 60
    provider.will(Call("send_mail"), "It has gone.")
    failing_store.fails_at = lambda message: any(isinstance(part, ToolReturnPart) for part in message.parts)
    ada, message = Visitor(host(keeper(failing_store))), said("Mail me")
    assert "cannot reach its store" in ada.post(message).text

    failing_store.is_down, timings.lease = False, 0

    until(lambda: outcomes(ada.calls) == ["Sent."])
    assert (text_of(ada.post(message)), prompt(provider, "tool"), shop.started) == (
        "It has gone.",
        ["Sent."],
        ["mail ada"],
    )


def test_an_unsaved_failure_of_a_call_that_never_started_does_not_hide_its_later_result(
    provider, keeper, host, failing_store, timings
):
    def check(ctx):
        if ctx.tool_call_approved and failing_store.fails_at:
            raise ToolFailed("The bank is closed.")

    timings.late_result, timings.store_poll = 60, 0
    provider.will(Call("pay"), "It is paid.")
    pay = Tool(lambda: "Paid.", name="pay", requires_approval=True, args_validator=check)
    ada = Visitor(host(keeper(failing_store, agent=Agent(tools=[pay]))))
    ada.post("Pay")
    approved = ada.answered()
    failing_store.fails_at = lambda message: any(isinstance(part, ToolReturnPart) for part in message.parts)
    ada.post(approved)
    failing_store.is_down, timings.lease = False, 0

    ada.post(approved)

    assert (outcomes(ada.calls), prompt(provider, "tool")) == (["Paid."], ["Paid."])


def claimed(provider, ada, message="Add milk"):
    """The reply as tab A has it once its handler has finished."""
    provider.will(ADD, *["Yes."] * 3)
    ada.post(message, tab="A")
    reply = ada.answered()
    assert ada.op(
        "claim", messageId=reply["id"], toolCallId=calls_in(reply)[0]["toolCallId"], token="t", tab="A"
    ).is_success
    return reply


@pytest.mark.parametrize("way", ["results", "stop", "turn", "message"])
def test_only_the_tab_that_ran_a_browser_call_can_give_its_late_result(provider, ada, way):
    reply = claimed(provider, ada)
    ada.op("stop", tab="B")

    def give(tab):
        if way in ("results", "stop"):
            return ada.op(way, messages=[reply], tab=tab)
        return ada.post(reply, *["And?"] * (way == "message"), tab=tab)

    give("B")
    assert outcomes(ada.calls) == ["interrupted"]
    give("A")
    assert outcomes(ada.calls) == ["Added."]

    calls_in(reply)[0]["output"] = "Something else."
    give("A")
    ada.post("Well?")
    assert (outcomes(ada.calls), prompt(provider, "tool")) == (["Added."], ["Added."])


def test_it_reaches_a_reply_that_was_regenerated_meanwhile(provider, ada):
    reply = claimed(provider, ada, message := said("Add milk"))
    ada.op("stop", tab="B")
    ada.post(message, trigger="regenerate-message", tab="B")

    ada.op("results", messages=[reply], tab="A")

    assert ada.calls == []
    ada.op("branch", messageId=reply["id"], index=0)
    assert outcomes(ada.calls) == ["Added."]


def test_the_last_result_of_a_step_is_kept_before_its_turn_goes_on(provider, ada):
    reply = claimed(provider, ada)

    ada.op("results", messages=[reply], tab="A")

    assert (outcomes(ada.calls), len(provider.received)) == (["Added."], 1)
    assert [text_of(ada.post(reply, tab="A")) for _ in range(2)] == ["Yes."] * 2
    assert len(provider.received) == 2


def test_a_result_is_kept_though_it_takes_the_chat_over_its_limit(provider, worker):
    ada = Visitor(worker(limits=Limits(chat_bytes=20_000)))
    reply = claimed(provider, ada)
    calls_in(reply)[0]["output"] = "x" * 30_000

    assert (text_of(ada.post(reply, tab="A")), ada.post("More").status_code) == ("Yes.", 413)
    assert len(ada.calls[0]["output"]) == 30_000


def test_what_a_card_showed_and_its_undo_are_kept(provider, ada):
    reply = claimed(provider, ada)
    calls_in(reply)[0]["resultProviderMetadata"] = {"pilot": {"shown": {"after": ["Oat milk"]}}}
    ada.post(reply, tab="A")
    undone = ada.get()["messages"][-1]
    calls_in(undone)[0] |= {"output": "Forged.", "resultProviderMetadata": {"pilot": {"undone": True}}}

    ada.op("results", messages=[undone], tab="B")

    ada.post("And now?")
    assert ada.calls[0]["resultProviderMetadata"] == {"pilot": {"shown": {"after": ["Oat milk"]}, "undone": True}}
    assert prompt(provider, "tool") == ["The user has since undone this call.\nAdded."]
