"""Stored chats in gunicorn's processes, and in one that does not wait for its requests."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from tests.chats.visitor import Visitor, said
from tests.support.serving import until
from tests.support.wire import frames_in

pytestmark = pytest.mark.full

on_each_worker = pytest.mark.parametrize("options", [[], ["--threads", "4", "--preload"]], ids=["sync", "threads"])


@pytest.fixture
def start(tmp_path):
    """Starts Python with these arguments, where `{fd}` is a listening socket. Gives the process, and a user of it."""

    def start(*arguments, **variables):
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        process = subprocess.Popen(
            [sys.executable, *(argument.format(fd=listener.fileno()) for argument in arguments)],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(Path(__file__).parent), **variables},
            pass_fds=[listener.fileno()],
            stdin=subprocess.PIPE,
        )
        stack.enter_context(process)
        stack.callback(kill, process)
        return process, Visitor(f"http://127.0.0.1:{listener.getsockname()[1]}/")

    def kill(process):
        if process.poll() is None:
            for each in [psutil.Process(process.pid), *psutil.Process(process.pid).children()]:
                each.kill()

    with ExitStack() as stack:
        yield start


def gunicorn(*options):
    return "-m", "gunicorn", "gunicorn_app:app", "--bind", "fd://{fd}", "--no-control-socket", *options


@on_each_worker
def test_a_run_outlives_its_request_and_is_stopped_by_the_next(options, start):
    _, ada = start(*gunicorn(*options))

    ada.leave(message := said("Hi"), after="Before")

    assert ada.get()["running"]
    assert ada.op("stop", messageId=message["id"]).is_success
    assert (ada.texts, ada.get()["running"]) == (["Hi", "Before. "], False)


def test_the_only_thread_is_freed_in_time_by_a_page_that_follows_again(start, tmp_path):
    _, ada = start(*gunicorn(), ONLY_THREAD="0.3")

    for response in (ada.post("Hi", tab="one"), ada.op("follow", tab="one")):
        assert "Before" in response.text
        assert "[DONE]" not in response.text

    with ada.reading({"op": "follow", "id": ada.chat}, "Before") as rest:
        # These comments outlast the limit, which is not for a page that names no tab.
        assert all(any(line.startswith(":") for line in rest) for _ in range(4))
        (tmp_path / "go-on").touch()
        assert frames_in(rest)[-1]["type"] == "finish"
    assert ada.texts == ["Hi", "Before. After."]


@on_each_worker
def test_a_worker_that_exits_waits_for_a_run_whose_page_has_left(options, start, endpoint, tmp_path):
    server, ada = start(*gunicorn(*options, "--log-file", "log"))
    ada.leave("Hi", after="Before")
    assert ada.get()["running"]

    server.terminate()
    until(lambda: "Worker exiting" in (tmp_path / "log").read_text())
    (tmp_path / "go-on").touch()

    assert server.wait(60) == 0
    assert Visitor(endpoint(user=lambda _: "ada", chats=f"sqlite:///{tmp_path}/chats.db")).texts[1] == "Before. After."


def test_a_development_server_reloads_without_waiting_for_a_run(start):
    # This is how Django's and Flask's reloaders end their process.
    script = """if True:
        import sys, threading, gunicorn_app, werkzeug.serving
        server = werkzeug.serving.make_server("127.0.0.1", 0, gunicorn_app.app, threaded=True, fd={fd})
        threading.Thread(target=server.serve_forever, daemon=True).start()
        sys.stdin.read()
        sys.exit(3)
    """
    server, ada = start("-c", script)
    ada.leave("Hi", after="Before")

    server.stdin.close()

    assert server.wait(60) == 3
