"""An ASGI app's answer to a WSGI request. The app runs on the process's event loop while the request waits."""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Iterator, Mapping
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar
from urllib.parse import quote

from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from ..runtime.background_loop import BACKGROUND_LOOP
from ..runtime.timings import Timings
from .app_call import AppCall, is_stream
from .host import AppFor, Host

_Result = TypeVar("_Result")

_FUNCTION = "agentickit_pai.function"


@dataclass(frozen=True)
class WsgiRequest:
    own: Any
    """The framework's own request."""
    environ: Mapping[str, Any]
    path: str
    root_path: str
    body: bytes
    around_run: Callable[[], AbstractAsyncContextManager[object]]
    """It is entered on the event loop, for as long as the app runs."""
    around_function: Callable[[Callable[[], Any]], Any]
    """It calls each of the app's sign-in functions, on the request's thread."""


class Chunks:
    """A stream's content. The server closes it, also if it has read none of it."""

    def __init__(self, call: AppCall) -> None:
        self._call = call
        self.close = call.close

    def __iter__(self) -> Iterator[bytes]:
        has_more = True
        while has_more:
            chunk, has_more = _wait_for(self._call.next_chunk())
            if chunk:
                yield chunk


def respond(app_for: AppFor, request: WsgiRequest, timings: Timings) -> tuple[int, Headers, bytes | Chunks]:
    """Returns once the status is known.

    Closing the response does not wait for a stored run, since the server may need this thread to serve its Stop.
    """
    loop, timings = BACKGROUND_LOOP.get(), _for_wsgi(timings, request.environ)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        async with request.around_run():
            await app_for(Host(request.own, timings, partial(_ask_for_call, send)))(scope, receive, send)

    async def start(*, holds_exit: bool) -> AppCall:
        call = AppCall(app, _scope_of(request), request.body, timings)
        if holds_exit:
            BACKGROUND_LOOP.finish_before_exit(call.task)
        return call

    # A server that waits for its requests when it exits waits for their runs. One that reloads at an edit does neither.
    call = _wait_for(start(holds_exit=not threading.current_thread().daemon))
    try:
        while (message := _wait_for(call.next_message()))["type"] == _FUNCTION:
            _settle(message["result"], partial(request.around_function, message["function"]))
        headers, chunks = Headers(raw=message["headers"]), Chunks(call)
        return message["status"], headers, chunks if is_stream(headers) else b"".join(chunks)
    except BaseException:
        # The app may be waiting for this thread, which will not come back.
        call.close()
        loop.call_soon_threadsafe(call.task.cancel)
        raise


def _for_wsgi(timings: Timings, environ: Mapping[str, Any]) -> Timings:
    """WSGI shows that a page has left only by a write that fails, so the stream starts early and is never silent."""
    longest_stream = None if environ.get("wsgi.multithread") else timings.only_thread
    return replace(
        timings, status_hold=timings.blocking_hold, keep_alive=timings.wsgi_keep_alive, longest_stream=longest_stream
    )


def _wait_for(work: Coroutine[Any, Any, _Result]) -> _Result:
    return asyncio.run_coroutine_threadsafe(work, BACKGROUND_LOOP.get()).result()


async def _ask_for_call(send: Send, function: Callable[[], _Result]) -> _Result:
    result = Future[_Result]()
    await send({"type": _FUNCTION, "function": function, "result": result})
    return await asyncio.wrap_future(result)


def _settle(result: Future[_Result], function: Callable[[], _Result]) -> None:
    try:
        result.set_result(function())
    except Exception as error:
        # asyncio cannot pass on a StopIteration, and would wait for ever.
        result.set_exception(RuntimeError(repr(error)) if isinstance(error, StopIteration) else error)


def _scope_of(request: WsgiRequest) -> Scope:
    environ = request.environ
    headers = {name.removeprefix("HTTP_"): value for name, value in environ.items() if name.startswith("HTTP_")}
    headers |= {name: environ[name] for name in ("CONTENT_TYPE", "CONTENT_LENGTH") if environ.get(name)}
    return {
        "type": "http",
        "asgi": {"version": "3.0", "spec_version": "2.3"},
        "http_version": environ.get("SERVER_PROTOCOL", "HTTP/1.1").removeprefix("HTTP/"),
        "method": environ["REQUEST_METHOD"].upper(),
        "scheme": environ.get("wsgi.url_scheme", "http"),
        "path": request.path,
        "raw_path": quote(request.path).encode(),
        "root_path": request.root_path,
        "query_string": _as_bytes(environ.get("QUERY_STRING", "")),
        "headers": [(_as_bytes(name.replace("_", "-").lower()), _as_bytes(value)) for name, value in headers.items()],
        "client": _address(environ.get("REMOTE_ADDR"), environ.get("REMOTE_PORT")),
        "server": _address(environ.get("SERVER_NAME"), environ.get("SERVER_PORT")),
    }


def _as_bytes(value: object) -> bytes:
    """WSGI holds bytes as Latin-1 text, but a middleware may have put anything in the environ."""
    return str(value).encode("latin-1", "replace")


def _address(host: str | None, port: object) -> tuple[str, int] | None:
    """A Unix socket has no address, and some servers name no client's port."""
    return (host, int(str(port)) if str(port).isdecimal() else 0) if host else None
