"""Calls an ASGI app as a server would, where httpx's own transport acts as a test does.

The response is given as soon as it is whole, while background tasks go on. The app sees the user's address and its own
lifespan's state, and none of the chat request's context variables.
"""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator
from contextvars import Context, ContextVar
from typing import Any
from urllib.parse import unquote

import httpx2
from opentelemetry import context as otel
from starlette.types import ASGIApp, Message, Scope

logger = logging.getLogger("agentickit_pai")

APP_ERROR = "app_error"
"""This extension of a response is what the app raised on its way to a 500, for the call's span."""

_running: set[asyncio.Task[None]] = set()
_serving = ContextVar["_Connection | None"]("serving", default=None)


async def call_in_process(app: ASGIApp, request: httpx2.Request, chat: Scope) -> httpx2.Response:
    """Close the response, which the app sees as its client leaving."""
    path, _, query = request.url.raw_path.partition(b"?")
    scope: Scope = {
        "type": "http",
        "asgi": {"version": "3.0", "spec_version": "2.3"},
        "http_version": "1.1",
        "method": request.method,
        "scheme": chat.get("scheme", "http"),
        "path": unquote(path.decode()),
        "raw_path": path,
        "root_path": "",
        "query_string": query,
        "headers": [(name.lower(), value) for name, value in request.headers.raw],
        "client": chat.get("client"),
        "server": chat.get("server"),
        # Middleware notes under private names what it has done for one request, as slowapi does for its rate limit.
        "state": {name: value for name, value in chat.get("state", {}).items() if not name.startswith("_")},
    }
    connection = _Connection(request.content)
    task = asyncio.create_task(connection.serve(app, scope, otel.get_current()), context=Context())
    _running.add(task)
    task.add_done_callback(_running.discard)
    try:
        start = await connection.next_message()
    except BaseException:
        await connection.aclose()
        raise
    headers, extensions = list(start.get("headers", ())), {APP_ERROR: connection.error}
    return httpx2.Response(start["status"], headers=headers, stream=connection, request=request, extensions=extensions)


def _note_djangos_error(**_: Any) -> None:
    if connection := _serving.get():
        connection.error = sys.exception()


class _Connection(httpx2.AsyncByteStream):
    def __init__(self, content: bytes) -> None:
        self.error: BaseException | None = None
        self._unread: list[Message] = [{"type": "http.request", "body": content, "more_body": False}]
        self._sent = asyncio.Queue[Message | None]()
        self._closed = asyncio.Event()

    async def serve(self, app: ASGIApp, scope: Scope, trace: otel.Context) -> None:
        otel.attach(trace)
        _serving.set(self)
        # Django raises nothing to its server, and tells of an exception only by this signal.
        if signals := sys.modules.get("django.core.signals"):
            signals.got_request_exception.connect(_note_djangos_error)
        try:
            await app(scope, self._receive, self._send)
        except (Exception, SystemExit) as error:
            self.error = error
            logger.exception("The API failed on %s %s", scope["method"], scope["raw_path"].decode())
        finally:
            self._sent.put_nowait(None)

    async def next_message(self) -> Message:
        if (message := await self._sent.get()) is None:
            raise httpx2.RemoteProtocolError("The app ended without a whole response.") from self.error
        return message

    async def __aiter__(self) -> AsyncIterator[bytes]:
        has_more = True
        while has_more:
            message = await self.next_message()
            has_more = message.get("more_body", False)
            yield message.get("body", b"")

    async def aclose(self) -> None:
        self._closed.set()

    async def _receive(self) -> Message:
        if self._unread:
            return self._unread.pop()
        await self._closed.wait()
        return {"type": "http.disconnect"}

    async def _send(self, message: Message) -> None:
        if not self._closed.is_set():
            self._sent.put_nowait(message)
        if message.get("more_body"):
            # An app that streams without a pause would otherwise never let its reader stop it.
            await asyncio.sleep(0)
