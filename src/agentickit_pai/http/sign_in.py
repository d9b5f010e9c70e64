"""Who a request is from, by the app's own functions."""

import inspect
import sys
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

from starlette.exceptions import HTTPException
from starlette.requests import Request

from .. import options
from ..errors import Failure
from ..runtime.threads import REQUEST_THREADS
from ..users.ids import UserId, user_text
from .host import Host, OnThread
from .host_response import Additions

if TYPE_CHECKING:
    from .fastapi_dependency import Dependency

DepsOption = Callable[[Request], Any] | Hashable
"""`Hashable` lets in an `Annotated` alias of a FastAPI dependency, and still leaves a lambda's request typed."""
UserOption = Callable[[Any], UserId | Awaitable[UserId | None] | None]

NOT_GIVEN: Any = object()


@dataclass
class SignIn:
    deps: DepsOption | None
    user: UserOption | None
    _dependency: "Dependency | None" = field(default=None, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if (annotation := _as_annotation(self.deps)) is not None:
            from .fastapi_dependency import Dependency

            self._dependency = Dependency(annotation)
        else:
            _refuse_bare_dependency(self.deps)
            options.expect_function("deps", self.deps, "request")
        options.expect_function("user", self.user, "deps")

    async def __call__(self, request: Request, host: Host, deps: Any, additions: Additions) -> tuple[Any, str]:
        """The run's `deps`, unless they are given, and the user's id."""
        try:
            if deps is NOT_GIVEN and self._dependency:
                # Reading an ORM object's id may query the database, and wait for a connection.
                return await self._dependency.resolve(
                    request, partial(self._user_of, on_thread=REQUEST_THREADS.run), additions
                )
            if deps is NOT_GIVEN:
                on_thread = host.on_request_thread or REQUEST_THREADS.run
                deps = None if self.deps is None else await _call(self.deps, host.request, on_thread)
            return deps, await self._user_of(deps, host.on_request_thread)
        except HTTPException as error:
            # The app wrote this detail for its user. FastAPI allows any JSON there, but a banner needs text.
            message = error.detail if type(error.detail) is str else "The request was refused."
            raise Failure(error.status_code, "auth", message, code="refused", headers=error.headers) from error

    async def _user_of(self, deps: Any, on_thread: OnThread | None) -> str:
        if self.user is None:
            return ""
        user = await _call(self.user, deps, on_thread)
        text = "" if user is None else user_text(user)
        if text is None:
            wanted = "The server's `user` function must return a string, an integer or a UUID"
            raise Failure(500, "internal", f"{wanted}, not {type(user).__name__}.")
        if not text.strip():
            raise Failure(401, "auth", "Sign in to use the assistant.")
        return text


async def _call(function: Any, argument: Any, on_thread: OnThread | None) -> Any:
    """It awaits only a coroutine, since `deps` may be an awaitable object such as a Redis client."""
    bound = partial(function, argument)
    value = bound() if on_thread is None or inspect.iscoroutinefunction(function) else await on_thread(bound)
    return await value if inspect.iscoroutine(value) else value


def _is_fastapis(value: object, *kinds: str) -> bool:
    """FastAPI is optional. An app that has one of its values has imported it."""
    params = sys.modules.get("fastapi.params")
    return params is not None and isinstance(value, tuple(getattr(params, kind) for kind in kinds))


def _unaliased(annotation: object) -> Any:
    """An alias that a `type` statement made has the annotation as its value. Older FastAPI does not look there."""
    return getattr(annotation, "__value__", annotation)


def _metadata(annotation: object) -> tuple[Any, ...]:
    annotation = _unaliased(annotation)
    return get_args(annotation)[1:] if get_origin(annotation) is Annotated else ()


def _as_annotation(deps: Any) -> Any:
    """How a route's parameter would ask for `deps`. Returns None if it is no FastAPI dependency."""
    if _is_fastapis(deps, "Depends"):
        if not callable(deps.dependency):
            raise TypeError("`deps` has a `Depends` with no function in it. Write deps=Depends(current_user).")
        return Annotated[Any, deps]
    return _unaliased(deps) if any(_is_fastapis(each, "Depends") for each in _metadata(deps)) else None


def _refuse_bare_dependency(deps: Any) -> None:
    """Called with a request, such a function would take it for its session, or run with no header."""
    parameters: list[inspect.Parameter] = []
    # There may be no signature, or an annotation in a string that names what only a type checker imports.
    with suppress(Exception):
        parameters = [*inspect.signature(deps).parameters.values()]
        parameters = [*inspect.signature(deps, eval_str=True).parameters.values()]
    markers = [marker for each in parameters for marker in (each.default, *_metadata(each.annotation))]
    has_yield = inspect.isgeneratorfunction(deps) or inspect.isasyncgenfunction(deps)
    if has_yield or any(_is_fastapis(marker, "Depends", "Param", "Body") for marker in markers):
        name = getattr(deps, "__name__", "...")
        raise TypeError(f"`deps` is written as a FastAPI dependency, so pass it as one: deps=Depends({name}).")
