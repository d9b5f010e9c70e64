"""The connection to the page: server-sent events, or an envelope if the request fails before its first output."""

import asyncio
import json
from collections.abc import Coroutine, Iterable, Mapping
from contextlib import suppress
from time import monotonic
from typing import Any

import anyio
from starlette.responses import Response
from starlette.types import Message, Receive, Send

from .errors import Failure

# Until this long has passed, the status line waits for the first output, so that a failure can still be a 502.
_HOLD_SECONDS = 10.0
_KEEP_ALIVE_SECONDS = 5.0
# nginx's status for it, which access logs and dashboards know.
_PAGE_LEFT = 499

_STREAM_HEADERS = {
    "content-type": "text/event-stream; charset=utf-8",
    "cache-control": "no-cache",
    "x-accel-buffering": "no",
    "x-vercel-ai-ui-message-stream": "v1",
}
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def _encode(text: str) -> bytes:
    # A provider may split a surrogate pair over two deltas. Each half goes as a JSON escape, and the page joins them.
    return text.encode("utf-8", "backslashreplace")


class Outlet:
    """A write waits for the page to read, so a page that stops reading holds the provider back and no buffer grows."""

    def __init__(self, receive: Receive, send: Send, *, request_id: str) -> None:
        self._receive = receive
        self._send = send
        self._request_id = request_id
        self._turn_to_write = asyncio.Lock()
        self._last_write = monotonic()
        self._has_responded = False
        self._is_closed = False
        self._may_stop = asyncio.Event()
        self._may_stop.set()
        self.is_streaming = False
        self.page_left = False

    async def serve(self, work: Coroutine[Any, Any, None]) -> None:
        """Run the work until it ends or the page leaves, and keep the connection warm while it is silent."""
        # The run has a task of its own, so it is opened and closed in one context, which its spans need.
        working = asyncio.create_task(work)
        leaving = asyncio.create_task(self._until_the_page_leaves())
        try:
            patience = _HOLD_SECONDS
            while not (await asyncio.wait((working, leaving), timeout=patience, return_when="FIRST_COMPLETED"))[0]:
                if monotonic() - self._last_write >= _KEEP_ALIVE_SECONDS and not self._turn_to_write.locked():
                    await self._write(b": waiting\n\n")
                patience = _KEEP_ALIVE_SECONDS / 2
        finally:
            leaving.cancel()
            if not working.done():
                self.page_left = not self._is_closed
                with anyio.CancelScope(shield=True):
                    await asyncio.shield(self._stop(working))
        if not working.cancelled():
            working.result()

    def keep_running(self) -> None:
        """Until `allow_stop`, the work goes on even if the page leaves."""
        self._may_stop.clear()

    def allow_stop(self) -> None:
        self._may_stop.set()
        if self.page_left:
            raise asyncio.CancelledError

    async def send(self, frames: Iterable[Mapping[str, object]], *, last: bool = False) -> None:
        events = "".join([f"data: {_to_json(frame)}\n\n" for frame in frames])
        if last:
            await self._write(_encode(events + "data: [DONE]\n\n"), last=True)
        elif events:
            await self._write(_encode(events))

    async def refuse(self, failure: Failure) -> None:
        headers = {**(failure.headers or {}), "x-request-id": self._request_id}
        body = _encode(_to_json(failure.envelope(self._request_id)))
        response = Response(body, failure.status, headers, media_type="application/json")
        async with self._turn_to_write:
            await self._pass_on(
                {"type": "http.response.start", "status": failure.status, "headers": response.raw_headers}
            )
            await self._pass_on({"type": "http.response.body", "body": body}, last=True)

    async def hang_up(self) -> None:
        """Nobody will read this, but an app's `BaseHTTPMiddleware` raises if a request gets no response at all."""
        if not self._has_responded:
            with suppress(OSError):
                await self._send({"type": "http.response.start", "status": _PAGE_LEFT, "headers": []})
                await self._send({"type": "http.response.body"})

    async def _write(self, data: bytes, *, last: bool = False) -> None:
        async with self._turn_to_write:
            if not self.is_streaming:
                self.is_streaming = True
                headers = {**_STREAM_HEADERS, "x-request-id": self._request_id}
                raw = [(name.encode(), value.encode()) for name, value in headers.items()]
                await self._pass_on({"type": "http.response.start", "status": 200, "headers": raw})
            await self._pass_on({"type": "http.response.body", "body": data, "more_body": not last}, last=last)
            self._last_write = monotonic()

    async def _pass_on(self, message: Message, *, last: bool = False) -> None:
        if self._is_closed or self.page_left:
            return
        self._has_responded, self._is_closed = True, last
        # A server may raise this for a page that has left. It reports the disconnect too, and that ends the work.
        with suppress(OSError):
            await self._send(message)

    async def _until_the_page_leaves(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass

    async def _stop(self, working: asyncio.Task[None]) -> None:
        # A server also reports a disconnect once the response is complete. Then the work is only tidying up.
        if self.page_left:
            working.add_done_callback(lambda _: self._may_stop.set())
            await self._may_stop.wait()
            working.cancel()
        await asyncio.wait((working,))
