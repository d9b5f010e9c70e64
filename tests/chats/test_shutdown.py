"""SIGTERM, to a real uvicorn whose app has the handler mounted."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.wire import frames_in

from .visitor import Visitor


@pytest.fixture
def serving(tmp_path):
    @contextmanager
    def serving(*, grace):
        command = [sys.executable, Path(__file__).with_name("mounted_app.py"), tmp_path, str(grace)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = f"http://127.0.0.1:{int(server.stdout.readline())}"
                yield server, Visitor(f"{url}/stored"), Visitor(f"{url}/page")
                server.wait(60)
            finally:
                server.kill()

    return serving


@pytest.fixture
def outcomes(tmp_path):
    return lambda: [line[5:] for line in (tmp_path / "events").read_text().splitlines() if line.startswith("done ")]


def test_a_run_finishes_in_the_grace_period_or_is_stored_as_stopped(serving, outcomes, keeper, host, tmp_path):
    with serving(grace=6) as (server, ada, page):
        ada.but(chat="long").leave("100000", after="word")
        with page.reading(page.body("100000"), "word") as lines:
            ada.but(chat="short").leave("10", after="word")
            server.terminate()
            assert "restarting" in frames_in(lines)[-1]["errorText"]

    ada = Visitor(host(keeper(f"sqlite:///{tmp_path}/chats.db")))
    long = ada.but(chat="long").get()
    assert ada.but(chat="short").texts[-1] == "word " * 10
    assert (long["running"], long["messages"][-1]["parts"][-1]["type"]) == (False, "data-pilot-stopped")
    assert long["messages"][-1]["parts"][1]["text"].startswith("word word")
    assert sorted(outcomes()) == ["failed", "finished", "stopped"]


def test_the_events_of_a_request_that_has_just_ended_are_delivered(serving, outcomes):
    with serving(grace=30) as (server, _, page):
        page.post("1")
        server.terminate()

    assert outcomes() == ["finished"]
