"""What the app's own code puts in a response: headers, tasks to run after it, or a refusal in its place."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..errors import Failure

_Headers = Sequence[tuple[bytes, bytes]]


@dataclass
class Additions:
    headers: _Headers = ()
    background: Callable[[], Awaitable[None]] | None = None

    async def around(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        """The additions may be set while the app runs, until it starts its response."""

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *self.headers]
            await send(message)

        await app(scope, receive, send_with_headers)
        if self.background:
            await self.background()


class LateResponse(Response):
    """A response whose status is not known until it is sent. Headers and cookies that a route sets on it are kept."""

    def __init__(self, app: ASGIApp) -> None:
        super().__init__()
        self.raw_headers: list[tuple[bytes, bytes]] = []
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await Additions(self.raw_headers, self.background).around(self._app, scope, receive, send)


class HostRefusal(Failure):
    """The response that one of the app's exception handlers gave. The page gets it in place of an envelope."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self._start, *self._body = messages
        super().__init__(self._start["status"], "auth", "The request was refused.", code="refused")

    async def send(self, send: Send, request_id: str) -> None:
        await send({**self._start, "headers": [*self._start["headers"], (b"x-request-id", request_id.encode())]})
        for message in self._body:
            await send(message)
