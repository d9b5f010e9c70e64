"""An ASGI app that type checkers let into `add_route`, which takes one but is annotated for functions of a request."""

from abc import ABC, abstractmethod
from typing import Any, overload

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send


class Routable(ABC):
    @property
    def __name__(self) -> str:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Middleware such as slowapi's takes each route's endpoint for a function."""
        return type(self).__name__

    @overload
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None: ...
    @overload
    async def __call__(self, scope: Request, /) -> Response: ...
    async def __call__(self, scope: Any, receive: Any = None, send: Any = None) -> Response | None:
        return await (self._respond(scope) if receive is None else self._serve(scope, receive, send))

    @abstractmethod
    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None: ...

    @abstractmethod
    async def _respond(self, request: Request) -> Response: ...
