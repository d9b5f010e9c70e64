"""Issuing approvals, and deciding what each one that comes back is worth."""

import os
import secrets
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic_ai import ToolFailed

from ..errors import Failure
from ..request import Call
from ..request.messages import MISSING
from .ledger import Ledger, MemoryLedger, RedisLedger
from .signing import Notary, Ticket

_NOT_OURS = "Not run: the approval is not valid for this call on this server. Call the tool again to ask afresh."
_EXPIRED = "Not run: the approval has expired. Call the tool again to ask afresh."
_SPENT = "This call already ran, on an earlier request. Do not try it again."
_LEDGER_IS_DOWN = "The approval could not be recorded, because the ledger is unreachable. Nothing ran. Try again."


@dataclass(frozen=True)
class Review:
    """The user's answers in the last step, by call id."""

    approved: Mapping[str, Ticket]
    refused: Mapping[str, str]
    """The user agreed, but the approval does not hold. The model is told why."""
    declined: frozenset[str]


@dataclass(frozen=True)
class Desk:
    notary: Notary
    ledger: Ledger
    seconds: float

    def issue(self, call_id: str, tool: str, arguments: Any) -> str:
        return self.notary.sign(call_id, tool, arguments, seconds=self.seconds)

    def review(self, calls: Iterable[Call]) -> Review:
        approved: dict[str, Ticket] = {}
        refused: dict[str, str] = {}
        declined: set[str] = set()
        for call in calls:
            if call.state != "approval-responded":
                continue
            if not call.approval or not call.approval.approved:
                declined.add(call.id)
                continue
            arguments = None if call.input is MISSING else call.input
            ticket = self.notary.verify(call.approval.id, call.id, call.name, arguments)
            if ticket and ticket.expires > time.time():
                approved[call.id] = ticket
            else:
                refused[call.id] = _EXPIRED if ticket else _NOT_OURS
        return Review(approved, refused, frozenset(declined))

    async def spend(self, ticket: Ticket) -> None:
        """Returns only if the tool may run now."""
        if ticket.expires <= time.time():
            raise ToolFailed(_EXPIRED)
        try:
            is_first = await self.ledger.spend(ticket)
        except Exception as error:
            raise Failure(500, "internal", _LEDGER_IS_DOWN) from error
        if not is_first:
            raise ToolFailed(_SPENT)


def open_desk(secret: object, ledger: object, *, seconds: float) -> Desk:
    if not isinstance(secret, str | bytes | None):
        raise TypeError(f"`secret` must be a string, not {type(secret).__name__}.")
    secret = secret or os.environ.get("AGENTICKIT_SECRET", "")
    key = secret.encode() if isinstance(secret, str) else secret
    if ledger is None:
        # This ledger ends with the process, and a fork gets a copy. So the key is one process's own, secret or not.
        salt_of = cache(lambda _pid: secrets.token_bytes(32))  # pyright: ignore[reportUnknownLambdaType, reportUnknownArgumentType, reportUnknownVariableType]
        return Desk(Notary(lambda: key + salt_of(os.getpid())), MemoryLedger(), seconds)
    if not key:
        raise ValueError(
            "A shared `ledger` needs a secret that all workers share. Pass secret=..., or set AGENTICKIT_SECRET. "
            "`openssl rand -hex 32` makes one."
        )
    return Desk(Notary(lambda: key), RedisLedger.open(ledger), seconds)
