"""Both kinds of handler inside another app, for a server in a process of its own. It writes to the working folder."""

import asyncio
import time
from pathlib import Path

from pydantic_ai.models.function import FunctionModel
from starlette.applications import Starlette

from agentickit_pai import create_pilot_handler


async def say(messages, info):
    """As many words as the user's message says."""
    for _ in range(int(messages[-1].parts[-1].content)):
        yield "word "
        await asyncio.sleep(0.05)


def slow_sink(event):
    time.sleep(0.15)
    with Path("events").open("a") as file:
        file.write(f"{event['kind']} {event.get('outcome')}\n")


options = {"model": FunctionModel(stream_function=say), "on_log_event": slow_sink, "load_pilot_protocol": False}
app = Starlette()
app.add_route("/stored", create_pilot_handler(chats="sqlite:///chats.db", user=lambda _: "ada", **options))
app.add_route("/page", create_pilot_handler(**options))
