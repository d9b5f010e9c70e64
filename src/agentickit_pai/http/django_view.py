"""An ASGI app's answer as a Django view's response. Only a request from Django imports this."""

# Django ships no type annotations.
# pyright: reportMissingTypeStubs=false, reportUnknownMemberType=false

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from asgiref.sync import async_to_sync, sync_to_async
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from ..limits import Limits
from ..runtime.timings import Timings
from . import wsgi
from .app_call import AppCall, is_stream
from .django_connections import own_connections, release_connections
from .host import AppFor, Host


def respond(app_for: AppFor, request: Any, limits: Limits, timings: Timings) -> HttpResponseBase:
    body = _load(request, limits)
    if not _is_asgi(request):
        return _under_wsgi(app_for, request, body, timings)
    # This goes back to the server's loop. With ATOMIC_REQUESTS, the view is in a transaction until it returns.
    return async_to_sync(_under_asgi)(app_for, request, body, replace(timings, status_hold=timings.blocking_hold))


async def respond_async(app_for: AppFor, request: Any, limits: Limits, timings: Timings) -> HttpResponseBase:
    if not _is_asgi(request):
        # The view's loop ends with the view, so this goes back to the request's thread.
        return await sync_to_async(respond)(app_for, request, limits, timings)
    return await _under_asgi(app_for, request, await sync_to_async(_load)(request, limits), timings)


def _is_asgi(request: Any) -> bool:
    return hasattr(request, "scope")


def _load(request: Any, limits: Limits) -> bytes:
    # `request.user` queries the database when it is first used, which Django forbids on the event loop.
    bool(getattr(request, "user", None))
    release_connections()
    # `request.body` would apply Django's limit for forms, which one photo exceeds.
    return request.read(limits.body_bytes + 1)


async def _under_asgi(app_for: AppFor, request: Any, body: bytes, timings: Timings) -> HttpResponseBase:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        async with own_connections():
            await app_for(Host(request, timings))(scope, receive, send)

    call = AppCall(app, request.scope, body, timings)
    try:
        start = await call.next_message()
        headers, chunks = Headers(raw=start["headers"]), _AsyncChunks(call)
        content = chunks if is_stream(headers) else b"".join([chunk async for chunk in chunks.read()])
    except BaseException:
        call.close()
        raise
    return _response(start["status"], headers, content)


def _under_wsgi(app_for: AppFor, request: Any, body: bytes, timings: Timings) -> HttpResponseBase:
    asked = wsgi.WsgiRequest(
        own=request,
        environ=request.META,
        path=request.path,
        root_path=request.META.get("SCRIPT_NAME", "").rstrip("/"),
        body=body,
        around_run=_away_from_the_request,
        around_function=_then_release,
    )
    status, headers, content = wsgi.respond(app_for, asked, timings)
    return _response(status, headers, content if isinstance(content, bytes) else _Chunks(content))


@asynccontextmanager
async def _away_from_the_request() -> AsyncGenerator[None]:
    # Django shows the request's language, time zone and URL prefix only on threads that asgiref has carried them to.
    await sync_to_async(lambda: None, thread_sensitive=False)()
    async with own_connections():
        yield


def _then_release(function: Callable[[], Any]) -> Any:
    try:
        return function()
    finally:
        release_connections()


def _response(status: int, headers: Headers, content: "bytes | _Chunks | _AsyncChunks") -> HttpResponseBase:
    if isinstance(content, bytes):
        response = HttpResponse(content, status=status)
    else:
        response = StreamingHttpResponse(content, status=status)
        # GZipMiddleware ignores no-transform, and passes over only a response that names its encoding.
        response["content-encoding"] = "identity"
    # Django labels every response as HTML, even an empty one, and keeps one value for each header.
    del response["content-type"]
    for name, value in headers.items():
        if name == "set-cookie":
            response.cookies.load(value)
        else:
            response[name] = ", ".join(headers.getlist(name))
    return response


class _AsyncChunks:
    """Django buffers content that is not of its server's kind: async under ASGI, and plain under WSGI."""

    def __init__(self, call: AppCall) -> None:
        self._call = call
        self.close = call.close

    async def __aiter__(self) -> AsyncIterator[bytes]:
        # A middleware may have used the database since the view returned, to save the session for one.
        await sync_to_async(release_connections)()
        async for chunk in self.read():
            yield chunk

    async def read(self) -> AsyncIterator[bytes]:
        has_more = True
        while has_more:
            chunk, has_more = await self._call.next_chunk()
            yield chunk


class _Chunks:
    def __init__(self, chunks: wsgi.Chunks) -> None:
        self._chunks = chunks
        self.close = chunks.close

    def __iter__(self) -> Iterator[bytes]:
        release_connections()
        yield from self._chunks
