"""A worker that ends in mid-reply, with or without a warning."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import pytest

from tests.support.providers import Answer
from tests.support.serving import until
from tests.support.wire import frames_in, text_of

from .visitor import Visitor, prompt, said

MESSAGE = said("Tell me")
SERVERS = {
    "uvicorn": "uvicorn mounted_app:app --port {port} --timeout-graceful-shutdown 3",
    "gunicorn": "gunicorn mounted_app:app -k uvicorn_worker.UvicornWorker -b 127.0.0.1:{port} --graceful-timeout 3",
    "granian": "granian mounted_app:app --interface asgi --port {port} --workers-kill-timeout 3",
}


@pytest.fixture
def serving(tmp_path):
    @contextmanager
    def serving(name):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = [sys.executable, "-m", *SERVERS[name].format(port=port).split()]
        environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parent), "HOME": str(tmp_path)}
        ada = Visitor(f"http://127.0.0.1:{port}/stored")
        with subprocess.Popen(command, cwd=tmp_path, env=environment, start_new_session=True) as server:
            try:
                until(lambda: answers(ada), 60)
                yield server, ada, Visitor(f"http://127.0.0.1:{port}/page")
                server.wait(60)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(server.pid, signal.SIGKILL)

    return serving


def answers(visitor):
    with suppress(httpx2.TransportError):
        return visitor.op("list").is_success


@pytest.mark.parametrize(
    "name", ["uvicorn", *(pytest.param(name, marks=pytest.mark.full) for name in ("gunicorn", "granian"))]
)
def test_on_sigterm_a_run_finishes_in_the_grace_period_or_keeps_its_text(
    name, serving, keeper, host, timings, tmp_path
):
    with serving(name) as (server, ada, _), ada.reading(ada.but(chat="long").body("100000"), "word") as lines:
        with ada.reading(ada.but(chat="short").body("10"), "word") as rest:
            server.terminate()
            assert frames_in(rest)[-1]["type"] == "finish"
        with suppress(httpx2.TransportError):
            list(lines)

    timings.lease = 0
    ada = Visitor(host(keeper(f"sqlite:///{tmp_path}/chats.db")))
    assert ada.but(chat="short").texts[-1] == "word " * 10
    assert (ada.but(chat="long").get()["running"], ada.but(chat="long").texts[-1][:10]) == (False, "word word ")


def test_on_sigterm_uvicorn_waits_for_a_run_whose_page_has_left_and_for_its_events(serving, keeper, host, tmp_path):
    with serving("uvicorn") as (server, ada, _):
        ada.leave("5", after="word")
        server.terminate()

    assert Visitor(host(keeper(f"sqlite:///{tmp_path}/chats.db"))).texts[-1] == "word " * 5
    assert "done finished" in (tmp_path / "events").read_text()


def test_on_sigterm_the_events_of_a_request_that_has_just_ended_are_delivered(serving, tmp_path):
    with serving("uvicorn") as (server, _, page):
        page.post("1")
        server.terminate()

    assert "done finished" in (tmp_path / "events").read_text()


def drafts_in(store):
    return [record.metadata["draft"] for record in asyncio.run(store.read_records()) if "draft" in record.metadata]


@pytest.fixture
def died(provider, keeper, host, failing_store, timings):
    """Another worker's view of a chat whose run said "Once upon " and could save nothing more."""
    provider.will(tale := Answer("Once ", "upon ", "a time", thinks="Hm.", stall_at=4))
    ada = Visitor(host(keeper(failing_store)))
    with ada.reading(ada.body(MESSAGE), "upon") as lines:
        until(lambda: "upon" in str(drafts_in(failing_store)))
        failing_store.is_down, tale.goes_on = True, True
        list(lines)
    failing_store.is_down, timings.lease = False, 0
    return Visitor(host(keeper(failing_store)))


def test_the_text_of_a_dead_worker_is_shown_and_the_model_is_told_of_it(provider, died):
    provider.will("It ended well.")
    chat = died.get()

    assert [(part.get("text"), part.get("state")) for part in chat["messages"][-1]["parts"][1:]] == [
        ("Hm.", "done"),
        ("Once upon ", "done"),
    ]
    assert (chat["errorDetails"]["code"], text_of(died.post("And then?"))) == ("interrupted", "It ended well.")
    assert died.texts[:-1] == prompt(provider) == ["Tell me", "Once upon ", "And then?"]


def test_a_retry_writes_a_dead_workers_step_anew(provider, died, failing_store):
    provider.will("Long ago.")

    died.post(MESSAGE)

    assert (died.texts, prompt(provider)) == (["Tell me", "Long ago."], ["Tell me"])
    until(lambda: drafts_in(failing_store) == [])


def test_a_finished_reply_leaves_no_draft(provider, keeper, host, failing_store):
    provider.will(tale := Answer("Once ", "upon", stall_at=2))
    ada = Visitor(host(keeper(failing_store)))
    ada.leave("Tell me", after="Once")
    until(lambda: drafts_in(failing_store))

    tale.goes_on = True

    until(lambda: drafts_in(failing_store) == [])
    assert ada.at_rest()["messages"][-1]["parts"][-1]["text"] == "Once upon"
