"""Several workers share one journal of approvals, in a real Redis."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from redis.asyncio import Redis

from tests.support.providers import Call
from tests.support.wire import frames, post, text_of, user


@pytest.fixture
def worker(endpoint, bank, redis_server):
    return lambda: endpoint(agent=bank.agent, redis=redis_server.url)


def test_twenty_copies_of_an_approval_over_two_workers_run_the_tool_once(worker, bank, approve):
    bank.seconds = 0.1
    workers = [worker(), worker()]
    approved = approve(workers[0])

    with ThreadPoolExecutor(20) as pages:
        replies = [text_of(response) for response in pages.map(approved.post, workers * 10)]

    assert (bank.started, replies) == (["acme"], ["Told."] * 20)


def test_when_redis_loses_its_data_a_spent_approval_does_not_run_again(redis_server, worker, bank, approve, provider):
    approved = approve(url := worker())
    approved.post(url)

    redis_server.command("FLUSHALL")

    assert "may have taken effect" in approved.post(url).text
    assert len(bank.paid) == 1


def test_while_redis_is_down_no_question_is_put_that_could_not_be_answered(redis_server, worker, provider):
    provider.will(Call("pay", {"to": "acme", "amount": 10}))
    redis_server.stop()

    reply = frames(post(worker(), user("Pay")))

    assert "tool-approval-request" not in [frame["type"] for frame in reply]
    assert "record of approvals" in reply[-1]["errorText"]


def test_while_redis_is_down_a_chat_with_an_earlier_refusal_goes_on(redis_server, worker, approve):
    approved = approve(url := worker())
    approved.call.update(state="output-denied", approval={**approved.call["approval"], "approved": False})
    approved.messages.append(user("Never mind"))
    redis_server.stop()

    assert text_of(approved.post(url)) == "Told."


def test_a_stall_spends_no_approval(redis_server, worker, bank, approve, timings):
    timings.redis_timeout = 0.5
    url = worker()
    approve(url).post(url)
    approved = approve(url)

    with redis_server.stalled():
        assert approved.post(url).status_code == 500

    assert (text_of(approved.post(worker())), len(bank.paid)) == ("Told.", 2)


def test_a_start_that_redis_made_and_never_confirmed_is_not_made_again(worker, bank, approve, monkeypatch, timings):
    async def lose_the_reply(client, *arguments):
        await evaluate(client, *arguments)
        raise TimeoutError

    timings.repeated_approval = 0
    evaluate, approved = Redis.eval, approve(url := worker())
    with monkeypatch.context() as patch:
        patch.setattr(Redis, "eval", lose_the_reply)
        assert approved.post(url).status_code == 500

    assert ("may have taken effect" in approved.post(url).text, bank.started) == (True, [])
