"""The chat request on whose behalf the API is called."""

from collections.abc import Generator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from starlette.types import Scope

from ..errors import Failure

CALL_HEADER = b"x-pilot-call"


@dataclass
class Caller:
    scope: Scope
    is_signed_out: bool = False
    """The API has answered 401, as it does when a run outlasts its request's token."""

    @property
    def paths(self) -> set[str]:
        """The request's path, with and without the prefix that a proxy or a mount gives it."""
        path: str = self.scope["path"]
        return {path, path.removeprefix(self.scope.get("root_path", ""))}


_current = ContextVar[Caller | None]("caller", default=None)


def current_caller() -> Caller:
    """Outside a chat request nobody is signed in."""
    return _current.get() or Caller({"path": "", "headers": []})


@contextmanager
def calling_for(scope: Scope) -> Generator[None]:
    """A run that starts in this block keeps the caller, even after the request has ended."""
    if any(name == CALL_HEADER for name, _ in scope["headers"]):
        raise Failure(403, "auth", "The assistant cannot call an assistant's route.", code="refused")
    token = _current.set(Caller(scope))
    try:
        yield
    finally:
        _current.reset(token)
