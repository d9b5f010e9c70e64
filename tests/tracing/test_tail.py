import asyncio
import json
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from agentickit_pai import LiveTail

from .chat import user

APP = """
import socket, sys, uvicorn
from starlette.applications import Starlette
from agentickit_pai import LiveTail
from tests.tracing.chat import handler_for

tail = LiveTail(allow=lambda request: True)
app = Starlette()
app.add_route("/pilot", handler_for("Hello.", on_log_event=tail.publish))
app.add_route("/log", tail)
try:
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([socket.socket(fileno=int(sys.argv[1]))])
except KeyboardInterrupt:
    pass
"""


def read(tail, count=0, *, client="127.0.0.1", method="GET", **headers):
    """The status, and the first `count` events as (id, event)."""

    async def get():
        sent, enough = [], asyncio.Event()

        def events():
            lines = b"".join(message.get("body", b"") for message in sent).decode().split("\n")
            ids = [line[4:] for line in lines if line.startswith("id: ")]
            return list(zip(ids, [json.loads(line[6:]) for line in lines if line.startswith("data: ")], strict=True))

        async def send(message):
            sent.append(message)
            if len(events()) >= count:
                enough.set()

        async def receive():
            await enough.wait()
            return {"type": "http.disconnect"}

        named = {"host": "localhost:8000", **headers}
        raw = [(name.replace("_", "-").encode(), value.encode()) for name, value in named.items()]
        scope = {"type": "http", "method": method, "path": "/", "headers": raw, "client": client and (client, 50000)}
        await asyncio.wait_for(tail(scope, receive, send), 30)
        return sent[0]["status"], events()[:count]

    return asyncio.run(get())


def test_a_reader_follows_a_request_live_and_does_not_stop_ctrl_c():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-c", APP, str(listener.fileno())]
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = subprocess.Popen(
            command, cwd=Path(__file__).parents[2], pass_fds=[listener.fileno()], stderr=subprocess.PIPE
        )
    with server, httpx2.Client(base_url=url, timeout=90, trust_env=False) as client:
        try:
            with client.stream("GET", "/log") as log:
                assert log.headers["content-type"].startswith("text/event-stream")
                events = (json.loads(line[6:]) for line in log.iter_lines() if line.startswith("data: "))
                client.post("/pilot", json={"messages": [user("Hi\n\ndata: forged")]})
                assert [next(events)["kind"] for _ in range(4)] == ["in", "out", "step", "done"]
                server.send_signal(signal.SIGINT)
                assert server.communicate(timeout=30) == (None, b"")
                assert list(events) == []
        finally:
            server.kill()


def test_a_new_reader_gets_the_last_500_events_and_one_that_returns_gets_what_it_missed():
    tail = LiveTail(allow=lambda request: True)
    for n in range(510):
        tail.publish({"n": n})
    _, first = read(tail, 3)
    assert [event["n"] for _, event in first] == [10, 11, 12]
    assert [event["n"] for _, event in read(tail, 2, last_event_id=first[-1][0])[1]] == [13, 14]
    assert read(tail, 3, last_event_id="from before a restart")[1] == first


def test_by_default_nobody_may_read_since_a_proxy_makes_everyone_look_local():
    assert read(LiveTail(), client="127.0.0.1", host="127.0.0.1:8000")[0] == 403


def test_the_tail_is_only_read():
    assert read(LiveTail(allow=lambda request: True), method="POST")[0] == 405


def is_staff(request):
    return request.cookies.get("role") == "staff"


async def is_staff_async(request):
    return is_staff(request)


@pytest.mark.parametrize("allow", [is_staff, is_staff_async])
def test_allow_says_who_may_read(allow):
    assert read(LiveTail(allow=allow), client="192.0.2.7", cookie="role=staff")[0] == 200
    assert read(LiveTail(allow=allow))[0] == 403


def test_allow_must_be_a_function():
    with pytest.raises(TypeError, match="`allow` must be a function"):
        LiveTail(allow=True)
