"""What a request can know of its server's shutdown.

At the end of its grace period uvicorn cancels what is left and raises the signal again, so no `finally` completes and
no `atexit` runs, and ASGI tells a mounted app nothing. So we look at uvicorn's server, which is found through its
signal handler. Without one, a request ends when it is cancelled.
"""

import asyncio
import signal
import threading
from collections.abc import Awaitable, Callable, Generator
from contextlib import contextmanager
from contextvars import Context
from functools import cache
from typing import Any

from .errors import Failure

# Kubernetes kills a process 30 seconds after SIGTERM, unless it is told otherwise.
_DEFAULT_GRACE_SECONDS = 27.0
_MARGIN_SECONDS = 2.0
_POLL_SECONDS = 0.1

_delays: dict[Callable[[], Awaitable[None]], asyncio.Task[None]] = {}


class ShuttingDown(Failure):
    def __init__(self) -> None:
        super().__init__(503, "internal", "The server is restarting. Try again in a moment.")


def has_begun() -> bool:
    return (server := _server()) is not None and not _is_listening(server)


@contextmanager
def at_deadline(callback: Callable[[], object]) -> Generator[None]:
    """Calls back, during the block, when there is just enough time left to stop a run and store it."""
    server = _server()
    deadline = _deadline(server) if server else asyncio.Future[None]()

    def on_done(_: object) -> None:
        callback()

    deadline.add_done_callback(on_done)
    try:
        yield
    finally:
        deadline.remove_done_callback(on_done)


def delay_exit(work: Callable[[], Awaitable[None]]) -> None:
    """Has the server wait for `work` as it does for a request, unless it is waiting for it already."""
    server = _server()
    if server is None or work in _delays:
        return

    async def run() -> None:
        try:
            await work()
        finally:
            server.server_state.tasks.discard(_delays.pop(work))

    _delays[work] = asyncio.create_task(run(), context=Context())
    server.server_state.tasks.add(_delays[work])


def _server() -> Any:
    if threading.current_thread() is not threading.main_thread():
        return None
    server: Any = getattr(signal.getsignal(signal.SIGTERM), "__self__", None)
    return server if hasattr(server, "servers") and hasattr(getattr(server, "server_state", None), "tasks") else None


def _is_listening(server: Any) -> bool:
    return any(listener.is_serving() for listener in server.servers)


@cache
def _deadline(server: Any) -> asyncio.Future[None]:
    async def wait() -> None:
        while _is_listening(server):  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
        grace: float | None = server.config.timeout_graceful_shutdown
        grace = _DEFAULT_GRACE_SECONDS if grace is None else grace
        await asyncio.sleep(grace - min(_MARGIN_SECONDS, grace * 0.75))

    return asyncio.create_task(wait(), context=Context())
