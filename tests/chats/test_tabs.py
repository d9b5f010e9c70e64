"""A browser call runs in one page, once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from agentickit_pai.calls import Outcome
from tests.support.client import on_each_sdk
from tests.support.providers import Answer, Call
from tests.support.wire import ADD_TODO, frames, frames_in, text_of

from .visitor import calls_in, prompt, said


def milk():
    return Call("add_todo", {"text": "Milk"})


def runnable(frames):
    return [each for each in frames if each["type"] == "tool-input-available" and not each.get("providerExecuted")]


@pytest.fixture
def claim(provider, ada):
    """Tab A has posted a turn, and two calls wait."""
    provider.will(Answer(milk(), milk()), "Done.")
    ada.post("Go", tab="A")
    reply = ada.get()["messages"][-1]

    def claim(tab, index=0, **fields):
        call = {"messageId": reply["id"], "toolCallId": calls_in(reply)[index]["toolCallId"], "token": tab}
        return ada.op("claim", tab=tab, **call | fields).status_code

    return claim


def test_of_many_claims_one_is_granted(claim):
    with ThreadPoolExecutor(8) as tabs:
        assert sorted(tabs.map(claim, "ABCDEFGH")) == [204] + [409] * 7


def test_a_claim_can_be_repeated_but_not_made_anew(claim):
    assert [claim("A"), claim("A"), claim("A", token="reloaded"), claim("B", 1)] == [204, 204, 409, 204]


def test_only_a_waiting_call_of_the_open_reply_can_be_claimed(claim, ada):
    assert [claim("A", messageId="older"), claim("A", toolCallId="none")] == [409, 409]
    ada.op("stop")
    assert claim("A") == 409


def test_other_tabs_wait_while_one_is_at_work(claim, ada, timings):
    def standing(tab):
        chat = ada.get(tab=tab)
        return len(chat.get("started", ())), chat.get("elsewhere", False)

    timings.head_start = 600
    assert (standing("A"), standing("B")) == ((0, False), (0, True))
    timings.head_start = 0
    assert standing("B") == (0, False)

    claim("B")
    assert (standing("A"), standing("B")) == ((1, True), (1, False))
    timings.lease = 0
    assert standing("A") == (1, False)


def test_a_new_message_tells_a_call_that_started_from_one_that_did_not(claim, ada, provider):
    claim("A")

    ada.post("Never mind", tab="B")

    assert [call["errorText"] for call in ada.calls] == [Outcome.INTERRUPTED.sentence, Outcome.NOT_RUN.sentence]


def test_a_tab_cannot_answer_for_a_call_that_another_has_started(claim, ada):
    claim("A")
    declined = ada.answered(output={"ok": False, "reason": Outcome.DECLINED.sentence})

    assert ada.post(declined, tab="B").status_code == 409
    ada.op("stop", tab="B", messages=[declined])
    assert ada.calls[0]["errorText"] == Outcome.INTERRUPTED.sentence


def test_a_result_is_kept_while_the_next_call_waits(claim, ada, provider):
    claim("A")
    half = ada.answered()
    calls_in(half)[1].update(state="input-available", output=None)

    assert [ada.op("results", tab="A", messages=[half]).status_code for _ in range(2)] == [204, 204]

    assert ([call["state"] for call in ada.calls], claim("B", 1)) == (["output-available", "input-available"], 204)
    whole = ada.answered(output="Too.")
    assert [text_of(ada.post(whole, tab="B")) for _ in range(2)] == ["Done.", "Done."]
    assert (prompt(provider, "tool"), len(provider.received)) == (["Added.", "Too."], 2)


@pytest.mark.parametrize(("approved", "kept"), [(False, "output-denied"), (True, "approval-responded")])
def test_a_decision_is_kept_while_the_next_question_waits(provider, ada, approved, kept):
    provider.will(Answer(Call("refund"), Call("refund")), "Done.")
    ada.post("Go", tab="A")
    half = ada.answered(approved=approved)
    calls_in(half)[1]["state"] = "approval-requested"

    ada.op("results", tab="A", messages=[half])

    assert [call["state"] for call in ada.calls] == [kept, "approval-requested"]
    assert text_of(ada.post(ada.answered(), tab="A")) == "Done."


def test_a_tab_hears_that_its_turn_is_stored_before_there_is_any_output(provider, ada, timings):
    timings.status_hold = 600
    provider.will(Answer("Never", stall_at=0))

    ada.leave(said("Go"), after="waiting", tab="A")

    assert ada.get()["running"]
    ada.op("stop")


def test_the_last_result_is_not_kept_without_a_run(claim, ada):
    ada.op("results", tab="A", messages=[ada.answered()])

    assert text_of(ada.post(ada.answered(), tab="A")) == "Done."


@pytest.mark.parametrize("tab", [None, "A"])
def test_a_page_that_claims_nothing_only_watches_while_the_sender_is_there(provider, ada, tab):
    provider.will(answer := Answer("On it. ", milk(), stall_at=2))

    with ada.reading(ada.body("Go", tab=tab), "On it") as sender, ada.following("On it") as follower:
        answer.goes_on = True

        assert [len(runnable(frames_in(sender))), len(runnable(follower()))] == [1, 0]


def test_once_the_sender_has_left_one_follower_gets_the_call(provider, ada):
    provider.will(answer := Answer("On it. ", milk(), stall_at=2))
    ada.leave(message := said("Go"), after="On it")

    with ada.following("On it") as first, ada.following("On it") as second:
        answer.goes_on = True

        assert len(runnable(first() + second())) == 1
    assert runnable(frames(ada.post(message))) == []


@on_each_sdk
def test_use_chat_resumes_a_reply_and_runs_its_call(provider, ada, page, sdk):
    provider.will(answer := Answer("On it. ", milk(), stall_at=2), "Added.")
    message = said("Go")
    ada = ada.but(chat=message["id"])
    ada.leave(message, after="On it")
    options = {"tools": {"add_todo": ADD_TODO}, "results": {"add_todo": 1}, "headers": {"x-user": "ada"}}
    chat = page(ada.url, sdk=sdk, style="agentickit", messages=ada.get()["messages"], **options)

    with ThreadPoolExecutor() as pool:
        resumed = pool.submit(chat.resume)
        with pytest.raises(TimeoutError):
            resumed.result(1)
        answer.goes_on = True

    assert (chat.errors, len(chat.ran), ada.texts) == ([], 1, ["Go", "On it. Added."])
