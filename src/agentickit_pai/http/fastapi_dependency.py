"""A FastAPI dependency, resolved and closed ahead of the run. Only a handler that is given one imports this."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NoReturn

import fastapi
from anyio.lowlevel import checkpoint_if_cancelled
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.asyncexitstack import AsyncExitStackMiddleware
from fastapi.routing import APIRoute
from starlette.background import BackgroundTasks
from starlette.exceptions import HTTPException
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..errors import Failure, Issue
from .host_response import Additions, HostRefusal

_SCOPE_KEY = "agentickit_pai.resolution"


@dataclass
class _Resolution:
    user_of: Callable[[Any], Awaitable[str]]
    additions: Additions
    signed_in: tuple[Any, str] | None = None


class Dependency:
    """Calls a route that has only this dependency, so FastAPI treats it as it would in any route of the app."""

    def __init__(self, annotation: Any) -> None:
        async def sign_in(request: Request, response: Response, tasks: fastapi.BackgroundTasks, deps: Any) -> Response:
            resolution: _Resolution = request.scope[_SCOPE_KEY]
            # An ORM object may be unreadable once its session has closed.
            resolution.signed_in = deps, await resolution.user_of(deps)
            resolution.additions.headers = response.raw_headers
            resolution.additions.background = tasks
            return _Unsent(background=BackgroundTasks())

        sign_in.__annotations__["deps"] = annotation
        self._endpoint = sign_in
        self._route_in = lru_cache(16)(self._build_route)
        # FastAPI checks the dependency here, so a wrong one fails at creation.
        self._route_in(None, ())

    async def resolve(
        self, request: Request, user_of: Callable[[Any], Awaitable[str]], additions: Additions
    ) -> tuple[Any, str]:
        """Returns the dependency's value and the user's id, once every `yield` has been closed."""
        host = request.scope.get("app")
        route = self._route_in(host, tuple(request.path_params))
        if route.body_field:
            # FastAPI would report a body that is over our limit as one that it could not parse.
            await request.body()

        resolution, sent = _Resolution(user_of, additions), list[Message]()

        async def send(message: Message) -> None:
            sent.append(message)

        # FastAPI keeps its open dependencies in the scope, and the host's route may have some of its own there.
        request.scope.setdefault("state", {})
        scope = {**request.scope, _SCOPE_KEY: resolution}
        await _with_exception_handlers(route.app, host)(scope, _replaying(request), send)
        if sent:
            raise HostRefusal(sent)
        if not resolution.signed_in:
            raise RuntimeError("`deps` raised an exception, and the app's handler for it returned no response.")
        return resolution.signed_in

    def _build_route(self, host: object, path_parameters: tuple[str, ...]) -> APIRoute:
        path = "/" + "/".join(f"{{{name}}}" for name in path_parameters)
        overrides = host if isinstance(host, fastapi.FastAPI) else None
        return APIRoute(path, self._endpoint, dependency_overrides_provider=overrides)


class _Unsent(Response):
    """Sends nothing, so that a dependency can still refuse the request while it closes."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        pass


def _replaying(request: Request) -> Receive:
    """The body is read only if a dependency asks for it, and `request` keeps it for the chat."""
    is_read = False

    async def receive() -> Message:
        nonlocal is_read
        # `is_disconnected` calls this already cancelled, and a read that is cut short would lose the body.
        await checkpoint_if_cancelled()
        if is_read:
            return await request.receive()
        is_read = True
        return {"type": "http.request", "body": await request.body()}

    return receive


def _with_exception_handlers(app: ASGIApp, host: object) -> ASGIApp:
    """The app's own exceptions go to its handlers. FastAPI's become envelopes, and a crash goes to our log."""
    registered: dict[Any, Any] = getattr(host, "exception_handlers", {})
    handlers = {kind: each for kind, each in registered.items() if isinstance(kind, type) and kind is not Exception}
    handlers |= dict.fromkeys((HTTPException, fastapi.HTTPException, Failure), _raise_again)
    handlers[RequestValidationError] = _refuse_parameters
    return ExceptionMiddleware(AsyncExitStackMiddleware(app), handlers)


async def _raise_again(request: Request, error: Exception) -> NoReturn:
    raise error


async def _refuse_parameters(request: Request, error: RequestValidationError) -> NoReturn:
    issues = [Issue(".".join(map(str, each["loc"])), each["msg"]) for each in error.errors()]
    # FastAPI's error quotes the value, which may be a token, so it is kept out of the log.
    raise Failure(422, "auth", f"The request was refused. {issues[0]}.", code="refused", issues=issues[:20]) from None
