"""What a request can know of its server's shutdown.

At the end of its grace period uvicorn cancels what is left and raises the signal again, so no `finally` completes and
no `atexit` runs, and ASGI tells a mounted app nothing. So we look at uvicorn's server, which is found through its
signal handler. Without one, a request ends when it is cancelled.
"""

import asyncio
import math
import signal
import time
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

# Kubernetes, gunicorn, ECS and Heroku kill a process 30 seconds after SIGTERM.
_DEFAULT_GRACE_SECONDS = 27.0
_MARGIN_SECONDS = 2.0
_POLL_SECONDS = 0.2


def has_begun() -> bool:
    return (server := _server()) is not None and not any(listener.is_serving() for listener in server.servers)


async def wait_for_deadline() -> None:
    """Returns when there is just enough time left to stop a run and store it."""
    while not has_begun():  # noqa: ASYNC110
        await asyncio.sleep(_POLL_SECONDS if _server() else math.inf)
    await asyncio.sleep(_deadline(_server()) - time.monotonic())


def delay_exit(work: Callable[[], Awaitable[None]], name: str) -> None:
    """Has the server wait for `work` as it does for a request. Only one of each name runs at a time."""
    server = _server()
    if server and name not in _delays:
        tasks = server.server_state.tasks

        async def run() -> None:
            try:
                await work()
            finally:
                tasks.discard(_delays.pop(name))

        _delays[name] = asyncio.create_task(run())
        tasks.add(_delays[name])


_delays: dict[str, asyncio.Task[None]] = {}


def _server() -> Any:
    server: Any = getattr(signal.getsignal(signal.SIGTERM), "__self__", None)
    return server if hasattr(server, "servers") and hasattr(getattr(server, "server_state", None), "tasks") else None


@cache
def _deadline(server: Any) -> float:
    grace: float | None = server.config.timeout_graceful_shutdown
    grace = _DEFAULT_GRACE_SECONDS if grace is None else grace
    return time.monotonic() + grace - min(_MARGIN_SECONDS, grace * 0.75)
