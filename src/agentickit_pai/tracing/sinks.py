"""Where events go. Each of these runs on its queue's thread, and may block."""

import asyncio
import copy
import inspect
import os
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import wait
from pathlib import Path

import click

from .events import Event
from .transcript import for_a_console, for_a_file

Sink = Callable[[Event, asyncio.AbstractEventLoop], None]
"""It gets the loop of the request that the event is from."""

_POLL_SECONDS = 0.05


def console(event: Event, _: asyncio.AbstractEventLoop) -> None:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    lines = for_a_console(event).encode(encoding, "backslashreplace").decode(encoding)
    # Left to itself, click keeps colours only on a terminal.
    click.echo(lines, nl=False, color=False if os.environ.get("NO_COLOR") else None)


def daily_file(folder: Path) -> Sink:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"`log` cannot use the folder {folder}: {error.strerror}. Give it another path.") from None

    def append(event: Event, _: asyncio.AbstractEventLoop) -> None:
        # Nothing is renamed or held open, and an event is one appending write, so workers need no lock.
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"agentickit-{event['ts'][:10]}.log"
        with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(for_a_file(event).encode())

    return append


def callback(function: Callable[[Event], object]) -> Sink:
    def call(event: Event, loop: asyncio.AbstractEventLoop) -> None:
        # The other sinks are reading the same event.
        result = function(copy.deepcopy(event))
        if inspect.isawaitable(result):
            _await_on(loop, result)

    return call


def _await_on(loop: asyncio.AbstractEventLoop, result: Awaitable[object]) -> None:
    """On the app's own loop, where its clients and queues belong. A script's or a test's may have closed by now."""

    async def finish() -> None:
        await result

    work = finish()
    try:
        running = asyncio.run_coroutine_threadsafe(work, loop)
    except RuntimeError:
        asyncio.run(work)
        return
    while not running.done() and not loop.is_closed():
        wait([running], _POLL_SECONDS)
    if inspect.getcoroutinestate(work) == inspect.CORO_CREATED:
        asyncio.run(work)
    elif running.done() and not running.cancelled():
        running.result()
