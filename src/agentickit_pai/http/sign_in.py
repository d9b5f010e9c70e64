"""Who a request is from, by the app's own functions."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request

from .. import options
from ..errors import Failure
from ..threads import Threads
from ..users import UserId, user_text

DepsOption = Callable[[Request], Any]
UserOption = Callable[[Any], UserId | Awaitable[UserId | None] | None]

NOT_GIVEN: Any = object()

_THREADS = Threads(40)


@dataclass(frozen=True)
class SignIn:
    deps: DepsOption | None
    user: UserOption | None

    def __post_init__(self) -> None:
        options.expect_function("deps", self.deps, "request")
        options.expect_function("user", self.user, "deps")

    async def __call__(self, request: Request, deps: Any) -> tuple[Any, str]:
        """The run's `deps`, unless they are given, and the user's id."""
        try:
            deps = await self._deps_of(request) if deps is NOT_GIVEN else deps
            return deps, await self._user_of(deps)
        except HTTPException as error:
            # The app wrote this detail for its user. FastAPI allows any JSON there, but a banner needs text.
            message = error.detail if type(error.detail) is str else "The request was refused."
            raise Failure(error.status_code, "auth", message, code="refused", headers=error.headers) from error

    async def _deps_of(self, request: Request) -> Any:
        if self.deps is None:
            return None
        if inspect.iscoroutinefunction(self.deps):
            return await self.deps(request)
        # A plain function may block, on a database for one.
        deps = await _THREADS.run(self.deps, request)
        return await deps if inspect.iscoroutine(deps) else deps

    async def _user_of(self, deps: Any) -> str:
        if self.user is None:
            return ""
        user = self.user(deps)
        user = await user if inspect.iscoroutine(user) else user
        text = "" if user is None else user_text(user)
        if text is None:
            wanted = "The server's `user` function must return a string, an integer or a UUID"
            raise Failure(500, "internal", f"{wanted}, not {type(user).__name__}.")
        if not text.strip():
            raise Failure(401, "auth", "Sign in to use the assistant.")
        return text
