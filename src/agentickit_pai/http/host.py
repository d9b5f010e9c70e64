"""What differs between the frameworks and servers that hand us a request."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from starlette.types import ASGIApp

from ..runtime.timings import Timings

OnThread = Callable[[Callable[[], Any]], Awaitable[Any]]
"""It calls a plain function on a thread."""


@dataclass(frozen=True)
class Host:
    request: Any
    """The framework's own request, which a `deps` function gets."""
    timings: Timings
    on_request_thread: OnThread | None = None
    """Under WSGI it calls a function on the request's thread, where the app keeps its connections and its user."""


AppFor = Callable[[Host], ASGIApp]
