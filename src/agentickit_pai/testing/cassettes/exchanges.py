"""What a cassette holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    """With its query. There is no host, since one may name an account, and a local server's port changes."""
    body: Any = None
    """Parsed, if it was JSON."""

    @property
    def title(self) -> str:
        return f"{self.method} {self.path or '/'}"


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: str | bytes
    cookies: Sequence[str] = ()
    """The names of those that it set."""

    @property
    def is_stream(self) -> bool:
        return self.headers.get("content-type", "").startswith("text/event-stream")

    @property
    def content(self) -> bytes:
        body = self.body.encode() if isinstance(self.body, str) else self.body
        # A stream's closing blank line is not stored, since editors and commit hooks trim one from a file's end.
        return body.rstrip(b"\n") + b"\n\n" if self.is_stream else body


@dataclass(frozen=True)
class Exchange:
    request: Request
    response: Response
    in_teardown: bool = False
    """A fixture made it after the test's body, so the body is not expected to play it."""
    user_lines: Sequence[str] = ()
    """The lines in the request that the test's user typed or attached."""
    echoed: Mapping[str, Sequence[str]] = field(default_factory=dict[str, Sequence[str]])
    """By header, or under "url", the ignored values that `request` leaves out and that a response repeats."""


@dataclass(frozen=True)
class Cassette:
    environment: Mapping[str, str]
    """The variables that gave the provider's key and address, each with a value that can stand in for the real one."""
    exchanges: Sequence[Exchange]
    versions: Mapping[str, str] = field(default_factory=dict[str, str])
    """Of the packages that made the requests, by name."""
