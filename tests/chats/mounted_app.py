"""Both kinds of handler inside another app, under uvicorn in a process of its own: `mounted_app.py FOLDER GRACE`."""

import asyncio
import socket
import sys
import time
from pathlib import Path

import uvicorn
from pydantic_ai.models.function import FunctionModel
from starlette.applications import Starlette

from agentickit_pai import create_pilot_handler

folder = Path(sys.argv[1])


async def say(messages, info):
    """As many words as the user's message says."""
    for _ in range(int(messages[-1].parts[-1].content)):
        yield "word "
        await asyncio.sleep(0.05)


def slow_sink(event):
    time.sleep(0.15)
    with (folder / "events").open("a") as file:
        file.write(f"{event['kind']} {event.get('outcome')}\n")


options = {"model": FunctionModel(stream_function=say), "on_log_event": slow_sink, "load_pilot_protocol": False}
app = Starlette()
app.add_route("/stored", create_pilot_handler(chats=f"sqlite:///{folder}/chats.db", user=lambda _: "ada", **options))
app.add_route("/page", create_pilot_handler(**options))

listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=int(sys.argv[2]))).run([listener])
