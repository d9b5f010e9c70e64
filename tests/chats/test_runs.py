"""A run goes on without its page, one at a time, and what the store says of it is true."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import pytest
from fastapi import Depends, FastAPI, Request
from pydantic_ai import ToolReturnPart

from agentickit_pai import Limits
from tests.support.providers import Answer, Call
from tests.support.serving import until
from tests.support.wire import frames, frames_in, send, text_of

from .visitor import Visitor, prompt, said

ENDLESS = Answer("Once ", "upon ", "a time", stall_at=3)


@pytest.fixture(params=["same worker", "another worker"])
def elsewhere(request, ada, worker):
    """The same user, in a second tab."""
    return ada if request.param == "same worker" else ada.but(url=worker())


def test_a_reply_is_finished_and_kept_after_the_page_leaves(provider, ada, shop):
    provider.will(Call("send_mail"), "Sent it.")
    shop.is_slow = True
    ada.leave("Mail me", after="tool-input-available")
    during = ada.get()

    shop.is_slow = False

    assert (during["running"], len(during["messages"])) == (True, 1)
    ada.at_rest()
    assert (ada.texts, shop.done, ada.op("follow").status_code) == (["Mail me", "Sent it."], ["mail ada"], 204)


def test_behind_middleware_the_run_goes_on_and_keeps_its_dependencies(provider, keeper, host, shop, failing_store):
    provider.will(Call("send_mail"), "Sent it.")
    app, pilot, done_at_close = FastAPI(), keeper(failing_store), []
    app.middleware("http")(lambda request, call_next: call_next(request))

    async def session():
        yield "ada"
        done_at_close.append(list(shop.done))

    @app.post("/api/pilot")
    async def chat(request: Request, name: Annotated[str, Depends(session)]):
        return await pilot.respond(request, deps=name)

    ada = Visitor(host(app))
    shop.is_slow = True
    ada.leave("Mail me", after="tool-input-available")
    elsewhere = ada.but(url=host(pilot))
    assert all(elsewhere.get()["running"] for _ in range(10))
    shop.is_slow = False

    until(lambda: done_at_close)
    assert (done_at_close, elsewhere.texts) == ([["mail ada"]], ["Mail me", "Sent it."])


def test_a_follower_gets_the_whole_reply_once(provider, ada, elsewhere, shop):
    provider.will(
        Answer("Adding. ", Call("add_todo", {"text": "Milk"})), Answer("Mailing. ", Call("send_mail")), "Done."
    )
    ada.post("Go")
    shop.is_slow = True
    ada.leave(ada.answered(), after="tool-input-available")

    with elsewhere.reading({"op": "follow", "id": ada.chat}, '"start"') as lines:
        shop.is_slow = False
        got = frames_in(lines)

    assert "".join(frame.get("delta", "") for frame in got) == "Adding. Mailing. Done."
    assert [frame["output"] for frame in got if "output" in frame] == ["Added.", "Sent."]
    assert [frame["providerExecuted"] for frame in got if frame["type"] == "tool-input-available"] == [True, True]
    assert got[-1]["type"] == "finish"


def test_a_page_that_retries_with_half_a_reply_gets_no_word_twice(provider, ada):
    provider.will(answer := Answer("Once ", "upon ", "a time", stall_at=3))
    ada.leave("Tell me", after="upon")
    half = {"role": "assistant", "parts": [{"type": "step-start"}, {"type": "text", "text": "Once "}]}

    with ThreadPoolExecutor() as pool:
        retry = pool.submit(ada.post, half)
        with pytest.raises(TimeoutError):
            retry.result(0.2)
        answer.goes_on = True

    assert text_of(retry.result()) == "upon a time"


def test_a_follower_that_reads_nothing_holds_nobody_up(provider, ada):
    # More than the sockets' buffers take.
    words = ["word " * 2_000] * 1_000
    provider.will(answer := Answer("First ", *words, stall_at=2))
    ada.leave("Tell me", after="First")

    with ada.following("First"), ada.following("First") as rest:
        answer.goes_on = True

        assert sum(len(frame.get("delta", "")) for frame in rest()) == len("".join(answer.words))
        assert not ada.get()["running"]


@pytest.mark.parametrize("answer", [ENDLESS, Answer(Call("refund"))], ids=["model", "approved tool"])
def test_a_run_ends_at_its_time_limit(provider, worker, shop, answer):
    provider.will(answer)
    shop.is_slow = True
    ada = Visitor(worker(limits=Limits(run_seconds=1.5)))

    ada.post("Go")
    if ada.calls:
        ada.post(ada.answered())

    assert ("the limit on time" in ada.texts[-1], ada.get()["running"]) == (True, False)
    assert ["may have taken effect" in call["errorText"] for call in ada.calls] == [True] * len(answer.calls)


def test_a_run_that_nobody_watches_keeps_to_its_steps(provider, worker, shop):
    provider.will(*[Call("send_mail") for _ in range(9)])
    ada = Visitor(worker(max_steps=3))

    ada.leave("Go", after='"start"')

    ada.at_rest()
    assert ("limit on steps" in ada.texts[-1], len(shop.done)) == (True, 3)


def test_a_get_follows_too_but_only_the_users_own_chat(provider, ada):
    provider.will("Hi.")
    ada.post("Hello")

    statuses = [
        send(f"{ada.url}{query}", method="GET", headers={"x-user": name}).status_code
        for name, query in [("ada", "?chat=chat"), ("bob", "?chat=chat"), ("ada", "")]
    ]

    assert statuses == [204, 404, 405]


def test_stop_ends_the_run_and_keeps_what_was_said(provider, ada, elsewhere):
    provider.will(ENDLESS, "Fine.")

    with ada.reading(ada.body("Tell me"), "upon") as lines:
        assert elsewhere.op("stop").status_code == 204
        rest = "".join(lines)

    until(lambda: provider.open_streams == 0)
    assert ("data-pilot-stopped" in rest, '"finish"' in rest) == (True, True)
    assert ada.get()["messages"][-1]["parts"][-1]["type"] == "data-pilot-stopped"
    ada.post("Enough")
    assert prompt(provider) == ["Tell me", "Once upon ", "Enough"]


@pytest.mark.parametrize(("op", "status", "is_running"), [("get", 200, True), ("stop", 204, False)])
def test_a_reload_or_a_stop_does_not_overtake_the_message_before_it(provider, worker, timings, op, status, is_running):
    timings.arrival = 60
    provider.will(ENDLESS)
    arrived, is_unsaved = [], []

    async def slow_options():
        is_unsaved.append(True)
        while len(arrived) < 2:  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        await asyncio.sleep(0.1)
        return {}

    ada = Visitor(worker(get_provider_options=slow_options, user=lambda name: arrived.append(name) or name))
    with ThreadPoolExecutor() as pool:
        pool.submit(ada.post, "Tell me")
        until(lambda: is_unsaved)
        answer = ada.op(op)
        until(ada.titles)
        outcome = answer.status_code, ada.get()["running"]
        ada.op("stop")

    assert outcome == (status, is_running)


def test_a_stop_that_comes_late_leaves_the_next_turn_alone(provider, ada):
    provider.will("Hi.", ENDLESS)
    ada.post(first := said("Hello"))
    reply = ada.get()["messages"][-1]
    ada.leave(second := said("Tell me"), after="upon")

    for message in (first, reply, second):
        assert ada.op("stop", messageId=message["id"]).status_code == 204
        assert ada.get()["running"] == (message is not second)


def test_a_new_message_stops_the_run_before_it(provider, ada, elsewhere):
    provider.will(ENDLESS, "Fine.")
    ada.leave("Tell me", after="upon")

    assert text_of(elsewhere.post("Never mind")) == "Fine."
    assert ada.texts == ["Tell me", "Once upon ", "Never mind", "Fine."]


def test_a_tool_that_stop_cuts_short_may_have_taken_effect(provider, ada, shop):
    provider.will(Call("send_mail"))
    shop.is_slow = True
    ada.leave("Mail me", after="tool-input-available")
    until(lambda: shop.started)

    ada.op("stop")

    assert "may have taken effect" in ada.calls[0]["errorText"]


def test_an_approved_tool_finishes_in_spite_of_stop(provider, ada, elsewhere, shop):
    provider.will(Call("refund"), ENDLESS)
    ada.post("Refund me")
    shop.is_slow = True
    with ThreadPoolExecutor() as pool:
        pool.submit(ada.post, ada.answered())
        until(lambda: shop.started)
        stopping = pool.submit(elsewhere.op, "stop")
        with pytest.raises(TimeoutError):
            stopping.result(0.3)
        shop.is_slow = False

    assert (stopping.result().status_code, len(provider.received)) == (204, 1)
    assert [call["output"] for call in ada.calls] == ["Refunded 500."]


def test_stop_closes_a_question_for_good(provider, ada, shop):
    provider.will(Call("refund"))
    ada.post("Refund me")
    approved = ada.answered()

    ada.op("stop")

    assert (ada.calls[0]["state"], ada.post(approved).status_code, shop.started) == ("output-denied", 409, [])


def test_a_rename_does_not_disturb_a_run_and_a_delete_ends_it(provider, ada, elsewhere):
    provider.will(ENDLESS)
    ada.leave("Tell me", after="upon")

    elsewhere.op("rename", title="A tale")
    assert (ada.titles(), ada.get()["running"]) == (["A tale"], True)

    assert elsewhere.op("delete").status_code == 204
    until(lambda: provider.open_streams == 0)
    assert ada.titles() == []


def test_a_long_run_keeps_its_lease(provider, ada, worker, timings):
    timings.lease_renewal = 0
    provider.will(ENDLESS)
    ada.leave("Tell me", after="upon")
    began = ada.op("list").json()

    until(lambda: ada.op("list").json() != began)

    assert ada.but(url=worker()).get()["running"]
    ada.op("stop")


def test_while_the_store_is_down_nothing_runs(provider, keeper, host, failing_store):
    ada = Visitor(host(keeper(failing_store)))
    failing_store.is_down = True

    refusals = [ada.post("Hello"), ada.op("get"), ada.op("stop")]

    assert ([each.status_code for each in refusals], provider.received) == ([503] * 3, [])
    assert "hunter2" not in refusals[0].text


def is_tool_start(message):
    return message.metadata["pilot"]["event"]["kind"] == "tool start"


def is_result(message):
    return any(isinstance(part, ToolReturnPart) for part in message.parts)


@pytest.fixture
def after_an_outage(keeper, host, failing_store, timings):
    """To the store, a worker that could not save its run's ending is one that died."""

    def after_an_outage():
        failing_store.is_down = False
        timings.lease = 0
        return Visitor(host(keeper(failing_store)))

    return after_an_outage


def test_a_tool_whose_result_was_not_saved_never_runs_again(
    provider, keeper, host, failing_store, shop, after_an_outage
):
    provider.will(Call("send_mail"), "It may have gone.")
    failing_store.fails_at = is_result
    message = said("Mail me")

    reply = frames(Visitor(host(keeper(failing_store))).post(message))

    assert ("cannot reach its store" in reply[-1]["errorText"], len(provider.received)) == (True, 1)
    assert "tool-output-available" not in [frame["type"] for frame in reply]
    ada = after_an_outage()
    assert (ada.get()["running"], "may have taken effect" in ada.calls[0]["errorText"]) == (False, True)
    assert text_of(ada.post(message)) == "It may have gone."
    assert ("may have taken effect" in prompt(provider, "tool")[0], shop.started) == (True, ["mail ada"])


def test_a_retry_that_comes_before_a_dead_workers_lease_has_lapsed_goes_on(
    provider, keeper, host, failing_store, timings
):
    provider.will(Call("send_mail"), "It may have gone.")
    failing_store.fails_at = is_result
    message = said("Mail me")
    Visitor(host(keeper(failing_store))).post(message)
    failing_store.is_down = False
    timings.lease = 0.7

    assert text_of(Visitor(host(keeper(failing_store))).post(message)) == "It may have gone."


def test_a_stop_that_finds_its_worker_dead_leaves_nothing_to_retry(provider, keeper, host, failing_store, timings):
    provider.will(Call("send_mail"))
    failing_store.fails_at = is_result
    Visitor(host(keeper(failing_store))).post("Mail me")
    failing_store.is_down = False
    ada = Visitor(host(keeper(failing_store)))

    with ThreadPoolExecutor() as pool:
        pool.submit(ada.op, "stop")
        until(lambda: any("stop" in record.metadata for record in asyncio.run(failing_store.read_records())))
        timings.lease = 0

    chat = ada.get()
    assert ("error" in chat, chat["messages"][-1]["parts"][-1]["type"]) == (False, "data-pilot-stopped")
    assert "may have taken effect" in ada.calls[0]["errorText"]


def test_an_approval_whose_tool_never_started_can_be_given_again(
    provider, keeper, host, failing_store, shop, after_an_outage
):
    provider.will(Call("refund"), "Done.")
    ada = Visitor(host(keeper(failing_store)))
    ada.post("Refund me")
    approved = ada.answered()
    failing_store.fails_at = is_tool_start

    assert (ada.post(approved).status_code, shop.started) == (503, [])

    assert (text_of(after_an_outage().post(approved)), shop.started) == ("Done.", ["refund 500"])


@pytest.mark.full
def test_a_run_waits_out_a_restart_of_postgres(provider, keeper, host, postgres, shop, timings):
    timings.store_outage = 60
    provider.will(Call("send_mail"), "Sent it.")
    ada = Visitor(host(keeper(postgres.url)), name="restart")
    shop.is_slow = True
    ada.leave("Mail me", after="tool-input-available")
    until(lambda: shop.started)

    postgres.stop()
    try:
        shop.is_slow = False
        until(lambda: shop.done)
    finally:
        postgres.start()

    ada.at_rest()
    assert (ada.texts[-1], ada.calls[0]["output"], shop.started) == ("Sent it.", "Sent.", ["mail ada"])


@pytest.mark.full
def test_a_real_outage_of_postgres_is_a_503_and_passes(provider, keeper, host, postgres):
    provider.will("Hi.", "Welcome back.")
    ada = Visitor(host(keeper(postgres.url)), name="outage")
    ada.post("Hello")

    postgres.stop()
    try:
        refused = ada.post("Anyone?")
    finally:
        postgres.start()

    assert (refused.status_code, text_of(ada.post("Again"))) == (503, "Welcome back.")
    assert ada.texts == ["Hello", "Hi.", "Again", "Welcome back."]
