"""Several workers share one ledger, in a real Redis."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from redis.asyncio.client import Pipeline

from tests.support.serving import until
from tests.support.wire import text_of


@pytest.fixture
def worker(endpoint, bank, redis_server):
    return lambda secret="shared": endpoint(agent=bank.agent, redis=redis_server.url, secret=secret)


def test_twenty_copies_of_an_approval_over_two_workers_run_the_tool_once(worker, bank, approve):
    bank.seconds = 0.1
    workers = [worker(), worker()]
    approved = approve(workers[0])

    with ThreadPoolExecutor(20) as pages:
        replies = [text_of(response) for response in pages.map(approved.post, workers * 10)]

    assert (bank.started, replies) == (["acme"], ["Told."] * 20)


def test_another_worker_honours_an_approval_only_with_the_same_secret(worker, bank, approve, monkeypatch):
    monkeypatch.setenv("AGENTICKIT_SECRET", "shared")
    approved = approve(worker())

    approved.post(worker(secret="another"))
    assert bank.paid == []

    approved.post(worker(secret=None))
    assert bank.paid == [("acme", 10)]


def test_while_redis_is_down_nothing_runs_and_the_approval_keeps(redis_server, worker, bank, approve, provider):
    url = worker()
    approve(url).post(url)
    redis_server.stop()
    approved, asked = approve(url), len(provider.received)

    response = approved.post(url)
    assert (response.status_code, len(bank.paid), len(provider.received)) == (500, 1, asked)
    assert "Nothing ran. Try again." in response.json()["error"]["message"]

    redis_server.start()
    assert (text_of(approved.post(url)), len(bank.paid)) == ("Told.", 2)


def test_a_stall_spends_no_approval(redis_server, worker, bank, approve, timings):
    timings.redis_timeout = 0.5
    url = worker()
    approve(url).post(url)
    approved = approve(url)

    with redis_server.stalled():
        assert approved.post(url).status_code == 500

    assert (text_of(approved.post(worker())), len(bank.paid)) == ("Told.", 2)


@pytest.mark.parametrize("is_same_worker", [True, False])
def test_an_approval_whose_claim_was_made_and_never_confirmed_runs_once(
    redis_server, worker, bank, approve, monkeypatch, is_same_worker
):
    async def lose_the_reply(pipeline):
        await execute(pipeline)
        raise TimeoutError

    execute, approved = Pipeline.execute, approve(url := worker())
    with monkeypatch.context() as patch:
        patch.setattr(Pipeline, "execute", lose_the_reply)
        assert (approved.post(url).status_code, bank.started) == (500, [])
    if not is_same_worker:
        until(lambda: redis_server.command("KEYS", "*withdrawn*"))
        url = worker()

    approved.post(url)
    approved.post(url)

    assert bank.started == ["acme"]
