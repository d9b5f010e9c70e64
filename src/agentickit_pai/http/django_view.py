"""An ASGI app's answer as a Django view's response. Only a request from Django imports this."""

# Django ships no type annotations.
# pyright: reportMissingTypeStubs=false, reportUnknownMemberType=false

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import anyio
from asgiref.sync import sync_to_async
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Scope

from ..limits import Limits
from ..runtime.timings import Timings
from .django_connections import own_connections, release_connections

# The event loop holds a task only weakly.
_tasks: set[asyncio.Task[None]] = set()


async def respond(app: ASGIApp, request: Any, limits: Limits, timings: Timings) -> HttpResponseBase:
    call = _Call(app, request.scope, await sync_to_async(_load)(request, limits), timings)
    try:
        start = await call.next_message()
        status, headers = start["status"], Headers(raw=start["headers"])
        if not headers.get("content-type", "").startswith("text/event-stream"):
            return _with_only(headers, HttpResponse(b"".join([chunk async for chunk in call.chunks()]), status=status))
    except BaseException:
        call.close()
        raise
    response = _with_only(headers, StreamingHttpResponse(call, status=status))
    # GZipMiddleware ignores no-transform, and passes over only a response that names its encoding.
    response["content-encoding"] = "identity"
    return response


def _with_only(headers: Headers, response: HttpResponseBase) -> HttpResponseBase:
    """Django labels every response as HTML, even an empty one, and keeps one value for each header."""
    del response["content-type"]
    for name, value in headers.items():
        if name == "set-cookie":
            response.cookies.load(value)
        else:
            response[name] = ", ".join(headers.getlist(name))
    return response


def _load(request: Any, limits: Limits) -> bytes:
    # `request.user` queries the database when it is first used, which Django forbids on the event loop.
    bool(getattr(request, "user", None))
    release_connections()
    # `request.body` would apply Django's limit for forms, which one photo exceeds.
    return request.read(limits.body_bytes + 1)


class _Call:
    """Runs the app in a task of its own, since Django cancels a view whose page has left, and a stored run goes on.

    It is also the response's content, which Django closes when it is sent or the page has left.
    """

    def __init__(self, app: ASGIApp, scope: Scope, body: bytes, timings: Timings) -> None:
        self._timings = timings
        self._loop = asyncio.get_running_loop()
        self._unread_body = [body]
        self._closed = asyncio.Event()
        self._is_being_read = False
        # With no buffer, a write waits for the page to read.
        self._outbox, self._inbox = anyio.create_memory_object_stream[Message]()
        self._task = asyncio.create_task(self._run(app, scope))
        _tasks.add(self._task)
        self._task.add_done_callback(_tasks.discard)

    async def next_message(self) -> Message:
        try:
            return await self._inbox.receive()
        except (anyio.EndOfStream, anyio.ClosedResourceError):
            await self._task  # It raises what ended the app.
            raise
        except asyncio.CancelledError:
            # The page has left. The run stays inside Django's request, so a server that shuts down waits for it.
            self._disconnect()
            await asyncio.wait((self._task,))
            raise

    async def __aiter__(self) -> AsyncIterator[bytes]:
        # A middleware may have used the database since the view returned, to save the session for one.
        await sync_to_async(release_connections)()
        async for chunk in self.chunks():
            yield chunk

    async def chunks(self) -> AsyncIterator[bytes]:
        self._is_being_read = True
        while True:
            message = await self.next_message()
            yield message.get("body", b"")
            if not message.get("more_body"):
                return

    def close(self) -> None:
        """Django calls this on a thread."""
        self._loop.call_soon_threadsafe(self._disconnect)

    def _disconnect(self) -> None:
        self._closed.set()
        self._inbox.close()

    async def _run(self, app: ASGIApp, scope: Scope) -> None:
        with self._outbox, self._inbox:
            async with own_connections():
                await app(scope, self._receive, self._send)

    async def _receive(self) -> Message:
        if self._unread_body:
            return {"type": "http.request", "body": self._unread_body.pop()}
        await self._closed.wait()
        return {"type": "http.disconnect"}

    async def _send(self, message: Message) -> None:
        try:
            with suppress(anyio.BrokenResourceError):
                async with asyncio.timeout(None if self._is_being_read else self._timings.unread_response):
                    await self._outbox.send(message)
        except TimeoutError:
            self._disconnect()
