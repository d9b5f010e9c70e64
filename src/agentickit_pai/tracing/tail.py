"""The log as server-sent events, for a page or `curl` to follow."""

import asyncio
import json
import secrets
import threading
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

import anyio
from sse_starlette import EventSourceResponse
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from .. import options
from ..runtime.routable import Routable
from ..runtime.threads import REQUEST_THREADS

_KEPT_EVENTS = 500
_CLOSED = "Nobody may read the live tail until the app says who. Pass LiveTail(allow=...), a function of the request."


class LiveTail(Routable):
    """An ASGI app that streams the log: pass its `publish` as `on_log_event`, and mount it.

    Args:
        allow: Says whether a request may read every user's chats. It may be async. Without it, none may.
    """

    def __init__(self, *, allow: Callable[[Request], bool | Awaitable[bool]] | None = None) -> None:
        options.expect_function("allow", allow, "request")
        self._allow = allow
        self._lock = threading.Lock()
        # Readers share these, so one that is slow costs no memory. It misses what has been pushed out.
        self._recent: deque[tuple[int, str, str]] = deque(maxlen=_KEPT_EVENTS)
        self._readers: dict[asyncio.Event, asyncio.AbstractEventLoop] = {}

    def publish(self, event: Mapping[str, Any]) -> None:
        """Send an event to every reader. It may be called from any thread."""
        data = json.dumps(event)
        with self._lock:
            # A random id, since a reader may bring back one from before a restart, or from another worker.
            self._recent.append((self._recent[-1][0] + 1 if self._recent else 1, secrets.token_hex(8), data))
            readers = list(self._readers.items())
        for has_new_events, loop in readers:
            with suppress(RuntimeError):  # Its loop has closed.
                loop.call_soon_threadsafe(has_new_events.set)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            response = await self._respond(Request(scope, receive))
            await response(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})

    async def _respond(self, request: Request) -> Response:
        if request.method != "GET":
            return PlainTextResponse("Read the live tail with GET.", 405, {"allow": "GET"})
        if not await self._admits(request):
            return PlainTextResponse("You may not read the live tail." if self._allow else _CLOSED, 403)
        # This response ends by itself when uvicorn is told to exit, which would otherwise wait for it for ever.
        stopping = anyio.Event()
        events = self._follow(request.headers.get("last-event-id"), stopping)
        return EventSourceResponse(events, sep="\n", shutdown_event=stopping, shutdown_grace_period=1)

    async def _admits(self, request: Request) -> bool:
        if self._allow is None:
            # Behind a proxy, anyone's request can look like one from this machine.
            return False
        return bool(await REQUEST_THREADS.call(self._allow, request))

    async def _follow(self, last_id: str | None, stopping: anyio.Event) -> AsyncIterator[dict[str, str]]:
        has_new_events = asyncio.Event()
        with self._lock:
            seen = next((number for number, name, _ in self._recent if name == last_id), 0)
            self._readers[has_new_events] = asyncio.get_running_loop()
        ending = asyncio.create_task(stopping.wait())
        ending.add_done_callback(lambda _: has_new_events.set())
        try:
            # Some proxies hold the headers back until the body begins.
            yield {"comment": "open"}
            while not ending.done():
                has_new_events.clear()
                with self._lock:
                    fresh = [entry for entry in self._recent if entry[0] > seen]
                for number, name, data in fresh:
                    seen = number
                    yield {"id": name, "data": data}
                if not ending.done():
                    await has_new_events.wait()
        finally:
            ending.cancel()
            with self._lock:
                del self._readers[has_new_events]
