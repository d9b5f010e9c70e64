"""The connection to the page: server-sent events, or an envelope if the request fails before its first output."""

import asyncio
import json
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from time import monotonic

import anyio
from starlette.responses import Response
from starlette.types import Message, Receive, Send

from ..errors import Failure
from ..json_values import with_exact_integers
from ..runtime.timings import Timings
from ..wire.frames import failure_frames

# nginx's status for it, which access logs and dashboards know.
_PAGE_LEFT = 499

_STREAM_HEADERS = {
    "content-type": "text/event-stream; charset=utf-8",
    # A proxy that compresses, as Next.js does, would hold the reply back until it ends.
    "cache-control": "no-cache, no-transform",
    "x-accel-buffering": "no",
    "x-vercel-ai-ui-message-stream": "v1",
}
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_LONG_NUMBER = re.compile(r"[:,\[]-?[0-9]{16}")


def _to_json(value: object) -> str:
    text = _ENCODER.encode(value)
    return _ENCODER.encode(with_exact_integers(value)) if _LONG_NUMBER.search(text) else text


def _encode(text: str) -> bytes:
    # A provider may split a surrogate pair over two deltas. Each half goes as a JSON escape, and the page joins them.
    return text.encode("utf-8", "backslashreplace")


class EventStream:
    """A write waits for the page to read, so a page that stops reading holds the provider back and no buffer grows."""

    def __init__(self, receive: Receive, send: Send, timings: Timings, *, request_id: str) -> None:
        self._receive = receive
        self._send = send
        self._timings = timings
        self._request_id = request_id
        self._write_lock = asyncio.Lock()
        self._last_write = monotonic()
        self._has_responded = False
        self._is_closed = False
        self._writing: asyncio.Timeout | None = None
        self.headers = {"x-request-id": request_id}
        self.has_started = False
        self.page_left = False

    async def serve(
        self, working: asyncio.Task[None], *, on_leave: Callable[[], object], returns: bool = False
    ) -> None:
        """Waits for the task to end, and keeps the connection alive while it is silent.

        `on_leave` is called if the page leaves, or if the server cancels the request. A page that `returns` after
        a lost connection may also be sent away, to free a worker's only thread.
        """
        longest, began = self._timings.longest_stream if returns else None, monotonic()
        leaving = asyncio.create_task(self._until_the_page_leaves())
        try:
            timeout = self._timings.keep_alive / 2 if self.has_started else self._timings.status_hold
            while not (await asyncio.wait((working, leaving), timeout=timeout, return_when="FIRST_COMPLETED"))[0]:
                if longest and monotonic() - began >= longest:
                    await self._write(b"", last=True)
                    on_leave()
                    break
                is_silent = not self._has_responded or monotonic() - self._last_write >= self._timings.keep_alive
                if is_silent and not self._write_lock.locked():
                    await self.open()
                timeout = self._timings.keep_alive / 2
        finally:
            leaving.cancel()
            if not working.done():
                # A server also reports a disconnect once the response is complete.
                if not self._is_closed:
                    self.page_left = True
                    self._abandon_write()
                    on_leave()
                with anyio.CancelScope(shield=True):
                    await asyncio.wait((working,))
        if not working.cancelled():
            working.result()

    async def open(self) -> None:
        """Shows the page that its connection works, though there is nothing to send."""
        await self._write(b": waiting\n\n")

    async def send(self, frames: Iterable[Mapping[str, object]], *, last: bool = False) -> None:
        events = "".join([f"data: {_to_json(frame)}\n\n" for frame in frames])
        if last:
            await self._write(_encode(events + "data: [DONE]\n\n"), last=True)
        elif events:
            await self._write(_encode(events))

    async def refuse(self, failure: Failure) -> None:
        """With an envelope, or with an error frame if the stream has begun."""
        if self.has_started:
            await self.send(failure_frames(failure, self._request_id), last=True)
        else:
            await self._respond(failure.status, failure.envelope(self._request_id), failure.headers or {})

    async def respond(self, value: object) -> None:
        """With JSON in place of a stream, or with a 204 for `None`."""
        await self._respond(204 if value is None else 200, value, {"cache-control": "no-store"})

    async def _respond(self, status: int, value: object, headers: Mapping[str, str]) -> None:
        body, media_type = (b"", None) if value is None else (_encode(_to_json(value)), "application/json")
        response = Response(body, status, {**headers, **self.headers}, media_type)
        async with self._write_lock:
            await self._pass_on({"type": "http.response.start", "status": status, "headers": response.raw_headers})
            await self._pass_on({"type": "http.response.body", "body": body}, last=True)

    async def hang_up(self) -> None:
        """Nobody will read this, but an app's `BaseHTTPMiddleware` raises if a request gets no response at all."""
        if not self._has_responded:
            with suppress(OSError):
                await self._send({"type": "http.response.start", "status": _PAGE_LEFT, "headers": []})
                await self._send({"type": "http.response.body"})

    async def _write(self, data: bytes, *, last: bool = False) -> None:
        async with self._write_lock:
            if not self.has_started:
                self.has_started = True
                headers = {**_STREAM_HEADERS, **self.headers}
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
            async with asyncio.timeout(None) as self._writing:
                await self._send(message)

    def _abandon_write(self) -> None:
        """Behind some middleware, a write that waits for the page would go on waiting after it has left."""
        if self._writing and self._write_lock.locked():
            with suppress(RuntimeError):  # It has just finished.
                self._writing.reschedule(0)

    async def _until_the_page_leaves(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass
