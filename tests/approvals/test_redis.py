"""Several workers share one ledger, in a real Redis."""

import asyncio
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from redis.asyncio import Redis

from tests.support.serving import serve, until
from tests.support.wire import text_of


@pytest.fixture
def redis_url(tmp_path_factory):
    return f"unix://{tmp_path_factory.mktemp('redis')}/socket"


@contextmanager
def redis_server(url):
    path = url.removeprefix("unix://")

    def is_up():
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(path) == 0

    with subprocess.Popen(["redis-server", "--port", "0", "--unixsocket", path, "--save", ""]) as server:
        try:
            until(is_up)
            yield
        finally:
            server.terminate()


@pytest.fixture
def worker(handler, bank, redis_url, provider, monkeypatch):
    """Starts a server with its own event loop and its own handler."""
    clients = []
    from_url = Redis.from_url
    monkeypatch.setattr(Redis, "from_url", lambda *a, **k: clients.append(from_url(*a, **k)) or clients[-1])

    def worker(secret="shared"):
        pilot, loops = handler(agent=bank.agent, ledger=redis_url, secret=secret), set()
        client = clients[-1]

        async def app(scope, receive, send):
            loops.add(asyncio.get_running_loop())
            await pilot(scope, receive, send)

        url = stack.enter_context(serve(app))
        stack.callback(lambda: [asyncio.run_coroutine_threadsafe(client.aclose(), loop).result() for loop in loops])
        return url

    with ExitStack() as stack:
        yield worker
        provider.hang_up()


def test_twenty_copies_of_an_approval_over_two_workers_run_the_tool_once(redis_url, worker, bank, approve):
    bank.seconds = 0.1
    with redis_server(redis_url), ThreadPoolExecutor(20) as pages:
        workers = [worker(), worker()]
        approved = approve(workers[0])

        replies = [text_of(response) for response in pages.map(approved.post, workers * 10)]

    assert (bank.started, replies) == (["acme"], ["Told."] * 20)


def test_another_worker_honours_an_approval_only_with_the_same_secret(redis_url, worker, bank, approve, monkeypatch):
    monkeypatch.setenv("AGENTICKIT_SECRET", "shared")
    with redis_server(redis_url):
        approved = approve(worker())

        approved.post(worker(secret="another"))
        assert bank.paid == []

        approved.post(worker(secret=None))
        assert bank.paid == [("acme", 10)]


def test_while_redis_is_down_nothing_runs_and_the_approval_keeps(redis_url, worker, bank, approve, provider):
    url = worker()
    with redis_server(redis_url):
        approve(url).post(url)
    approved, asked = approve(url), len(provider.received)

    response = approved.post(url)
    assert (response.status_code, len(bank.paid), len(provider.received)) == (500, 1, asked)
    assert "Nothing ran. Try again." in response.json()["error"]["message"]

    with redis_server(redis_url):
        assert (text_of(approved.post(url)), len(bank.paid)) == ("Told.", 2)
