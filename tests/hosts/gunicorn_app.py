"""A Flask app for a real server's process. Its model waits in mid-reply until the file `go-on` is in its folder."""

import asyncio
import os
from pathlib import Path

import flask
from pydantic_ai.models.function import FunctionModel

from agentickit_pai import create_pilot_handler
from agentickit_pai.runtime.timings import Timings


async def _reply(messages, info):
    yield "Before. "
    while not Path("go-on").exists():  # noqa: ASYNC110, ASYNC240
        await asyncio.sleep(0.01)
    yield "After."


app = flask.Flask(__name__)
pilot = create_pilot_handler(
    model=FunctionModel(stream_function=_reply),
    user=lambda _: "ada",
    chats="sqlite:///chats.db",
    _timings=Timings(only_thread=float(os.environ.get("ONLY_THREAD", 600))),
)
app.add_url_rule("/", "chat", lambda: pilot.respond(flask.request), methods=["POST"])
# With --preload, this starts the event loop in a process that then forks.
assert app.test_client().post("/", json={"op": "list"}).status_code == 200
