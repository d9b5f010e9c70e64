"""The page's line to an ASGI app in the same process."""

import asyncio
import inspect
import json
import logging
from collections.abc import AsyncGenerator, Generator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import httpx2
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .values import Json

# A failure points at the line of the test, not into this file.
__tracebackhide__ = True

_LONGEST_BODY = 500
_is_posting = ContextVar("is_posting", default=False)
# httpx logs each request. The page's own reach no server, and would bury the conversation.
logging.getLogger("httpx2").addFilter(lambda _: not _is_posting.get())


class PageError(Exception):
    """What the page would show in its error banner."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status
        """The response's HTTP status, which is 200 for a reply that failed after it had begun."""


class RefusedAnswer(PageError):
    def __init__(self, message: str, status: int, call_id: str) -> None:
        super().__init__(message, status)
        self.call_id = call_id


class _InProcess(httpx2.ASGITransport):
    # vcrpy patches the parent's method. A cassette is for what the endpoint sends, not for what it is sent.
    handle_async_request = inspect.unwrap(httpx2.ASGITransport.handle_async_request)


class Connection:
    def __init__(self, app: ASGIApp, path: str, headers: Mapping[str, str]) -> None:
        if not callable(app):
            raise TypeError(f"A page needs your handler or ASGI app, not {app!r}.")
        self._app = app
        self._path = path
        self._state: Json = {}
        self._client = httpx2.AsyncClient(
            transport=_InProcess(self._with_state), base_url="http://testserver", headers=headers, follow_redirects=True
        )

    async def post(self, body: Json) -> Iterator[Json]:
        """The response's frames. They end in an error unless the reply was finished."""
        response = await self._send(body)
        if not response.is_success or not response.headers.get("content-type", "").startswith("text/event-stream"):
            raise self._error_of(response)
        return _frames(response)

    async def ask(self, body: Json) -> Json:
        """The answer to an operation on the server's chats."""
        response = await self._send(body)
        if not response.is_success:
            raise self._error_of(response)
        return response.json() if response.content else {}

    @asynccontextmanager
    async def lifespan(self) -> AsyncGenerator[None]:
        inbox, outbox = asyncio.Queue[Message](), asyncio.Queue[Message | None]()

        async def run() -> None:
            try:
                await self._app(
                    {"type": "lifespan", "asgi": {"version": "3.0"}, "state": self._state}, inbox.get, outbox.put
                )
            finally:
                outbox.put_nowait(None)

        async def reach(phase: str) -> None:
            inbox.put_nowait({"type": f"lifespan.{phase}"})
            answer = await outbox.get()
            if answer is None or answer["type"].endswith(".failed"):
                await running
                raise RuntimeError(f"The app's {phase} did not complete. {(answer or {}).get('message', '')}")

        running = asyncio.create_task(run())
        await reach("startup")
        try:
            yield
        finally:
            await reach("shutdown")
            await running

    async def _send(self, body: Json) -> httpx2.Response:
        with _posting(is_on=True):
            return await self._client.post(
                self._path, content=json.dumps(body), headers={"content-type": "application/json"}
            )

    async def _with_state(self, scope: Scope, receive: Receive, send: Send) -> None:
        with _posting(is_on=False):
            await self._app({**scope, "state": dict(self._state)}, receive, send)

    def _error_of(self, response: httpx2.Response) -> PageError:
        status = response.status_code
        with suppress(ValueError, LookupError, TypeError):
            error = response.json()["error"]
            if "toolCallId" in error:
                return RefusedAnswer(error["message"], status, error["toolCallId"])
            return PageError(error["message"], status)
        advice = " Is the handler at another path?" if status in (200, 404, 405) else ""
        return PageError(f"POST {self._path} answered {status}: {response.text[:_LONGEST_BODY]!r}.{advice}", status)


@contextmanager
def _posting(*, is_on: bool) -> Generator[None]:
    token = _is_posting.set(is_on)
    try:
        yield
    finally:
        _is_posting.reset(token)


def _frames(response: httpx2.Response) -> Iterator[Json]:
    is_finished = False
    for event in httpx2.EventSource(response, max_event_size=None):
        frame: Any = None if event.data in ("", "[DONE]") else event.json()
        if frame and frame["type"] == "error":
            raise PageError(frame["errorText"], response.status_code)
        if frame:
            is_finished |= frame["type"] == "finish"
            yield frame
    if not is_finished:
        raise PageError("The connection was lost before the reply was complete.", response.status_code)
