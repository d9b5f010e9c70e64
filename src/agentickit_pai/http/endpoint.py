"""The ASGI app: CORS, sign-in and the body, around whoever keeps the chats."""

import asyncio
from collections.abc import Collection, Coroutine, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import Any, Literal, Protocol, overload

from pydantic_ai import Agent
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ..api.caller import calling_for
from ..chats.admin import Admin
from ..chats.archive import ChatList
from ..chats.transcripts import Transcript
from ..errors import explain
from ..limits import Limits
from ..runtime.admission import wait_for_admission
from ..runtime.routable import Routable
from ..runtime.timings import Timings
from ..tracing import Tracing
from ..usage import Accounts
from ..users.ids import UserId
from .body import check_headers, read_body, with_body_limit
from .event_stream import EventStream
from .exchange import OWNER_HEADER, Exchange
from .host import Host
from .host_response import Additions, HostRefusal, LateResponse
from .page_chats import PageChats
from .sign_in import NOT_GIVEN, SignIn
from .stored_chats import StoredChats


class _DjangoRequest(Protocol):
    """By its shape, so that an app without Django meets no unknown type."""

    META: Any


class _FlaskRequest(Protocol):
    @property
    def blueprint(self) -> str | None: ...


class PilotHandler(Routable):
    """The ASGI app that `create_pilot_handler` returns. It answers on whatever path it is given."""

    def __init__(
        self,
        agent: Agent[Any, Any],
        chats: PageChats | StoredChats,
        sign_in: SignIn,
        tracing: Tracing,
        accounts: Accounts,
        origins: Collection[str],
        limits: Limits,
        timings: Timings,
    ) -> None:
        self.agent = agent
        self._chats = chats
        self._limits = limits
        self._timings = timings
        self._sign_in = sign_in
        self._tracing = tracing
        self._accounts = accounts
        self._origins = origins

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._app_for(NOT_GIVEN, Host(Request(scope, receive), self._timings))(scope, receive, send)
        elif scope["type"] == "lifespan":
            for phase in ("startup", "shutdown"):
                await receive()
                await send({"type": f"lifespan.{phase}.complete"})
        else:
            await send({"type": "websocket.close"})

    @overload
    def respond(self, request: Request, *, deps: Any = NOT_GIVEN) -> Coroutine[Any, Any, Response]: ...
    @overload
    def respond(self, request: _DjangoRequest | _FlaskRequest, *, deps: Any = NOT_GIVEN) -> Any: ...
    def respond(self, request: Any, *, deps: Any = NOT_GIVEN) -> Any:
        """Answer from a route of your own, in Starlette, FastAPI, Django or Flask, under ASGI or WSGI.

        Await it in an async view. In a plain view, it returns the response itself.
        `deps` is the value itself, and takes the place of the `deps` function.
        """
        if isinstance(request, Request):
            response = LateResponse(self._app_for(deps, Host(request, self._timings)))
            return asyncio.sleep(0, response) if _is_on_a_loop() else response
        if hasattr(request, "META"):
            from . import django_view as view
        elif hasattr(request, "blueprint") and hasattr(request, "environ"):
            from . import flask_view as view

            deps = view.unproxied(deps)
        else:
            kind = request.__class__
            raise TypeError(
                "`respond` takes a request from Starlette, FastAPI, Django or Flask, "
                f"not {kind.__module__}.{kind.__name__}. Beside any other app, serve the handler by itself: "
                "uvicorn module:pilot"
            )
        respond = view.respond_async if _is_on_a_loop() else view.respond
        return respond(partial(self._app_for, deps), request, self._limits, self._timings)

    async def import_chat(
        self,
        user: UserId,
        messages: Sequence[Mapping[str, Any]],
        *,
        chat_id: str | None = None,
        title: str | None = None,
    ) -> str:
        """Store the messages that a page saved as a user's chat. Returns its id, by default the first message's."""
        return await self._admin.import_chat(user, messages, chat_id, title)

    async def list_chats(
        self,
        *,
        user: UserId | None = None,
        rating: Literal["up", "down"] | None = None,
        since: date | timedelta | None = None,
        limit: int = 50,
        cursor: str | None = None,
    ) -> ChatList:
        """List the chats of all users, or of one, newest first. For more, pass the list's `next` as `cursor`.

        `rating` keeps those in which such a rating stands, and `since` those that have changed since then.
        """
        return await self._admin.chats.archive.list(user=user, rating=rating, since=since, limit=limit, cursor=cursor)

    async def get_chat(self, user: UserId, id: str, *, reply: str | None = None) -> Transcript | None:  # noqa: A002
        """Read any user's chat, or return None. With `reply`, read the branch that ends in the reply of that id."""
        return await self._admin.chats.archive.get(user, id, reply)

    async def delete_chats(self, user: UserId) -> int:
        """Delete all of one user's chats. Returns how many there were."""
        return await self._admin.delete_chats(user)

    async def delete_old_chats(self, age: timedelta) -> int:
        """Delete every chat that has not changed for this long. Returns how many there were."""
        return await self._admin.delete_old_chats(age)

    @property
    def _admin(self) -> Admin:
        if not isinstance(self._chats, StoredChats):
            raise RuntimeError("This handler keeps no chats. Give create_pilot_handler its `chats`.")
        return Admin(self._chats.chats, self._limits)

    async def _respond(self, request: Request) -> Response:
        return await self.respond(request)

    def _app_for(self, deps: Any, host: Host) -> ASGIApp:
        additions = Additions()
        app = partial(additions.around, partial(self._answer, host, deps, additions))
        if not self._origins:
            return app
        return CORSMiddleware(
            app,
            allow_origins=self._origins,
            allow_methods=self._chats.methods,
            allow_headers=["*"],
            allow_credentials="*" not in self._origins,
            expose_headers=["x-request-id", "retry-after", OWNER_HEADER],
        )

    async def _answer(
        self, host: Host, deps: Any, additions: Additions, scope: Scope, receive: Receive, send: Send
    ) -> None:
        request = with_body_limit(_as_starlettes(host.request, scope, receive), self._limits)
        if isinstance(host.request, Request):
            host = replace(host, request=request)
        with self._tracing.request(scope["headers"]) as trace:
            stream = EventStream(receive, send, host.timings, request_id=trace.request_id)
            try:
                implied = self._chats.implied_body(request)
                if implied is None:
                    check_headers(request, self._limits)
                deps, user = await self._sign_in(request, host, deps, additions)
                async with self._accounts.open(user, deps, trace.request_id) as account:
                    trace.signed_in(user, account.meter)
                    body = implied or await read_body(request)
                    await wait_for_admission()
                    with calling_for(scope):
                        await self._chats.answer(Exchange(body, deps, user, trace, stream, account))
            except ClientDisconnect:
                stream.page_left = True
                trace.stopped()
            except HostRefusal as refusal:
                trace.failed(refusal)
                await refusal.send(send, trace.request_id)
            except Exception as error:
                trace.failed(error)
                await stream.refuse(explain(error))
            if stream.page_left:
                await stream.hang_up()
        await self._tracing.flush()


def _is_on_a_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _as_starlettes(request: Request | _DjangoRequest | _FlaskRequest, scope: Scope, receive: Receive) -> Request:
    """Starlette's own is kept, since it holds the body if its route has read it."""
    return request if isinstance(request, Request) else Request(scope, receive)
