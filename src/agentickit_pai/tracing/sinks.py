"""Where events go. Each of these runs on its queue's thread, and may block."""

import asyncio
import copy
import inspect
import os
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import wait
from itertools import groupby
from pathlib import Path

import click

from .events import Event
from .transcript import for_a_console, for_a_file

Sink = Callable[[list[Event], asyncio.AbstractEventLoop], None]
"""It gets the loop of the request that the first event is from."""

_POLL_SECONDS = 0.05


def console(events: list[Event], _: asyncio.AbstractEventLoop) -> None:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    lines = "".join(map(for_a_console, events)).encode(encoding, "backslashreplace").decode(encoding)
    # Left to itself, click keeps colours only on a terminal.
    click.echo(lines, nl=False, color=False if os.environ.get("NO_COLOR") else None)


def daily_file(folder: Path) -> Sink:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"`log` cannot use the folder {folder}: {error.strerror}. Give it another path.") from None

    def append(events: list[Event], _: asyncio.AbstractEventLoop) -> None:
        # Nothing is renamed or held open, and events go in one appending write, so workers need no lock.
        folder.mkdir(parents=True, exist_ok=True)
        for day, of_the_day in groupby(events, lambda event: event["ts"][:10]):
            path = folder / f"agentickit-{day}.log"
            with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write("".join(map(for_a_file, of_the_day)).encode())

    return append


def callback(function: Callable[[Event], object]) -> Sink:
    def call(events: list[Event], loop: asyncio.AbstractEventLoop) -> None:
        # The other sinks are reading the same events.
        for event in copy.deepcopy(events):
            if inspect.isawaitable(result := function(event)):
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
