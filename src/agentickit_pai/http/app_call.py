"""One call of an ASGI app, for a framework whose view must return a response that it reads later."""

import asyncio
from contextlib import suppress

import anyio
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Scope

from ..runtime.timings import Timings

# The event loop holds a task only weakly.
_tasks: set[asyncio.Task[None]] = set()


def is_stream(headers: Headers) -> bool:
    return headers.get("content-type", "").startswith("text/event-stream")


class AppCall:
    """Runs the app in a task of its own, since a stored run goes on when its page has left."""

    def __init__(self, app: ASGIApp, scope: Scope, body: bytes, timings: Timings) -> None:
        self._timings = timings
        self._loop = asyncio.get_running_loop()
        self._unread_body = [body]
        self._closed = asyncio.Event()
        self._is_being_read = False
        # With no buffer, a write waits for the page to read.
        self._outbox, self._inbox = anyio.create_memory_object_stream[Message]()
        self.task = asyncio.create_task(self._run(app, scope))
        _tasks.add(self.task)
        self.task.add_done_callback(_tasks.discard)

    async def next_message(self) -> Message:
        try:
            return await self._inbox.receive()
        except (anyio.EndOfStream, anyio.ClosedResourceError):
            await self.task  # It raises what ended the app.
            raise
        except asyncio.CancelledError:
            # The page has left. The run stays inside the request, so a server that shuts down waits for it.
            self._disconnect()
            await asyncio.wait((self.task,))
            raise

    async def next_chunk(self) -> tuple[bytes, bool]:
        """Returns a part of the response's body, and whether more follows."""
        self._is_being_read = True
        message = await self.next_message()
        return message.get("body", b""), message.get("more_body", False)

    def close(self) -> None:
        """Any thread may call it, once the response is sent or the page has left."""
        self._loop.call_soon_threadsafe(self._disconnect)

    def _disconnect(self) -> None:
        self._closed.set()
        self._inbox.close()

    async def _run(self, app: ASGIApp, scope: Scope) -> None:
        with self._outbox, self._inbox:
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
