"""The ASGI app: CORS, sign-in and the body, around whoever keeps the chats."""

import inspect
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..errors import Failure, explain
from ..limits import Limits
from ..routable import Routable
from ..tracing import Tracing
from .body import check_headers, read_body
from .event_stream import EventStream
from .exchange import Exchange
from .page_chats import PageChats

_NOT_GIVEN: Any = object()


class PilotHandler(Routable):
    """The ASGI app that `create_pilot_handler` returns. It answers on whatever path it is given."""

    def __init__(
        self,
        chats: PageChats,
        deps: Callable[[Request], Any] | None,
        tracing: Tracing,
        origins: Collection[str],
        limits: Limits,
    ) -> None:
        self._chats = chats
        self._limits = limits
        self._deps = deps
        self._tracing = tracing
        self._origins = origins

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._app_for(Request(scope, receive), _NOT_GIVEN)(scope, receive, send)
        elif scope["type"] == "lifespan":
            for phase in ("startup", "shutdown"):
                await receive()
                if phase == "shutdown":
                    await self._tracing.flush()
                await send({"type": f"lifespan.{phase}.complete"})
        else:
            await send({"type": "websocket.close"})

    async def respond(self, request: Request, *, deps: Any = _NOT_GIVEN) -> Response:
        """Answer from a route of your own. `deps` is the value itself, and takes the place of the `deps` function."""
        return _Answer(self._app_for(request, deps))

    async def _respond(self, request: Request) -> Response:
        return await self.respond(request)

    def _app_for(self, request: Request, deps: Any) -> ASGIApp:
        app = partial(self._answer, request, deps)
        if not self._origins:
            return app
        return CORSMiddleware(
            app,
            allow_origins=self._origins,
            allow_methods=["POST"],
            allow_headers=["*"],
            allow_credentials="*" not in self._origins,
            expose_headers=["x-request-id"],
        )

    async def _answer(self, request: Request, deps: Any, scope: Scope, receive: Receive, send: Send) -> None:
        with self._tracing.request() as trace:
            stream = EventStream(receive, send, request_id=trace.request_id)
            try:
                check_headers(request, self._limits)
                if deps is _NOT_GIVEN:
                    deps = await self._deps_of(request)
                await self._chats.answer(Exchange(await read_body(request, self._limits), deps, trace, stream))
            except ClientDisconnect:
                stream.page_left = True
            except Exception as error:
                if stream.has_started:
                    raise
                trace.failed(error)
                await stream.refuse(explain(error))
            if stream.page_left:
                trace.stopped()
                await stream.hang_up()

    async def _deps_of(self, request: Request) -> Any:
        if self._deps is None:
            return None
        try:
            if inspect.iscoroutinefunction(self._deps):
                return await self._deps(request)
            # A plain function may block, on a database for one.
            deps = await run_in_threadpool(self._deps, request)
            return await deps if inspect.iscoroutine(deps) else deps
        except HTTPException as error:
            # The app wrote this detail for its user. FastAPI allows any JSON there, but a banner needs text.
            message = error.detail if type(error.detail) is str else "The request was refused."
            raise Failure(error.status_code, "auth", message, headers=error.headers) from error


class _Answer(Response):
    """A response whose status is not known until it is sent. Headers and cookies that a route sets on it are kept."""

    def __init__(self, app: ASGIApp) -> None:
        super().__init__()
        self.raw_headers: list[tuple[bytes, bytes]] = []
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *self.raw_headers]
            await send(message)

        await self._app(scope, receive, send_with_headers)
        if self.background:
            await self.background()
