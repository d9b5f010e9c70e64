"""The memory of spent approvals."""

import heapq
import math
import secrets
import threading
import time
from typing import TYPE_CHECKING, Protocol

from .signing import VerifiedApproval

if TYPE_CHECKING:
    from redis.asyncio import Redis

# A spent approval is remembered for this long past its expiry, in case the workers' clocks differ.
_MARGIN_SECONDS = 600


class Ledger(Protocol):
    async def spend(self, approval: VerifiedApproval) -> bool:
        """True for exactly one caller."""
        ...


class MemoryLedger:
    def __init__(self) -> None:
        self._spent: set[str] = set()
        self._by_expiry: list[tuple[float, str]] = []
        self._lock = threading.Lock()

    async def spend(self, approval: VerifiedApproval) -> bool:
        with self._lock:
            while self._by_expiry and self._by_expiry[0][0] + _MARGIN_SECONDS < time.time():
                self._spent.remove(heapq.heappop(self._by_expiry)[1])
            if approval.nonce in self._spent:
                return False
            self._spent.add(approval.nonce)
            heapq.heappush(self._by_expiry, (approval.expires, approval.nonce))
            return True


class RedisLedger:
    def __init__(self, client: "Redis") -> None:
        self._client = client

    async def spend(self, approval: VerifiedApproval) -> bool:
        key = f"agentickit:approval:{approval.nonce}"
        # If a reply is lost and the client tries again, the claim that it finds is its own.
        claim = secrets.token_hex(16)
        async with self._client.pipeline() as transaction:
            transaction.set(key, claim, nx=True, ex=max(math.ceil(approval.expires - time.time()), 0) + _MARGIN_SECONDS)
            transaction.get(key)
            _, holder = await transaction.execute()
        return holder in (claim, claim.encode())
