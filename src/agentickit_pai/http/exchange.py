"""One request, once its user is signed in and its body is read."""

from dataclasses import dataclass
from typing import Any

from ..tracing import RequestTrace
from ..usage import Account
from .event_stream import EventStream

OWNER_HEADER = "x-pilot-owner"


@dataclass
class Exchange:
    body: bytes
    deps: Any
    user: str
    """Empty if the handler has no `user` function."""
    trace: RequestTrace
    stream: EventStream
    account: Account

    def name_owner(self, scope: str) -> str:
        """Gives the page a token for its user, so that it can tell when someone else has signed in."""
        self.stream.headers[OWNER_HEADER] = owner = scope[-16:]
        return owner

    async def answer_owner(self) -> None:
        """Answers a page that asks only for that token."""
        self.trace.operation("owner", None)
        await self.stream.respond(None)
