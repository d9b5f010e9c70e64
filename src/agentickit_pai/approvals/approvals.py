"""Issuing approvals, and deciding what each one that comes back is worth."""

import hmac
import os
import secrets
import time
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from pydantic_ai import ToolFailed

from ..errors import Failure
from ..namespaces import DEFAULT_NAMESPACE
from ..outcomes import Outcome
from .ledger import Ledger, MemoryLedger, RedisLedger
from .signing import ApprovalSigner, VerifiedApproval

if TYPE_CHECKING:
    from redis.asyncio import Redis

_LEDGER_IS_DOWN = "The approval could not be recorded, because the ledger is unreachable. Nothing ran. Try again."


@dataclass
class Approvals:
    signer: ApprovalSigner
    ledger: Ledger
    seconds: float

    def issue(self, call_id: str, tool: str, arguments: Any) -> str:
        return self.signer.sign(call_id, tool, arguments, seconds=self.seconds)

    def verify(self, approval_id: str, call_id: str, tool: str, arguments: Any) -> VerifiedApproval | Outcome:
        approval = self.signer.verify(approval_id, call_id, tool, arguments)
        if approval is None:
            return Outcome.APPROVAL_INVALID
        return approval if approval.expires > time.time() else Outcome.APPROVAL_EXPIRED

    async def spend(self, approval: VerifiedApproval) -> bool:
        """Whether the tool may run now. It may not if the approval was spent before."""
        if approval.expires <= time.time():
            raise ToolFailed(Outcome.APPROVAL_EXPIRED.sentence)
        try:
            return await self.ledger.spend(approval)
        except Exception as error:
            raise Failure(500, "internal", _LEDGER_IS_DOWN) from error


def open_approvals(secret: str | bytes | None, redis: "Redis | None", namespace: str, *, seconds: float) -> Approvals:
    secret = secret or os.environ.get("AGENTICKIT_SECRET", "")
    key = secret.encode() if isinstance(secret, str) else secret
    if redis is None:
        # This ledger ends with the process, and a fork gets a copy. So the key is one process's own, secret or not.
        salt_of = cache(lambda _pid: secrets.token_bytes(32))  # pyright: ignore[reportUnknownLambdaType, reportUnknownArgumentType, reportUnknownVariableType]
        return Approvals(ApprovalSigner(lambda: key + salt_of(os.getpid())), MemoryLedger(), seconds)
    if not key:
        raise ValueError(
            "`redis` needs a secret that all workers share. Pass secret=..., or set AGENTICKIT_SECRET. "
            "`openssl rand -hex 32` makes one."
        )
    if namespace != DEFAULT_NAMESPACE:
        key = hmac.digest(key, namespace.encode(), "sha256")
    return Approvals(ApprovalSigner(lambda: key), RedisLedger(redis), seconds)
