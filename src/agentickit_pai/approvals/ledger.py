"""The memory of spent approvals."""

import asyncio
import heapq
import math
import secrets
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol

from ..redis_client import as_text
from .signing import VerifiedApproval

if TYPE_CHECKING:
    from redis.asyncio import Redis

# A spent approval is remembered for this long past its expiry, in case the workers' clocks differ.
_MARGIN_SECONDS = 600
_RETRY_SECONDS = 0.2
_PREFIX = "agentickit:approval:"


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
    """A claim whose reply never came may still have been made. Its tool did not start, so the claim is withdrawn."""

    def __init__(self, client: "Redis") -> None:
        self._client = client
        self._withdrawing: dict[str, asyncio.Task[None]] = {}

    async def spend(self, approval: VerifiedApproval) -> bool:
        # In a stall that has begun already, nothing is sent that Redis could act on later.
        await self._client.ping()  # pyright: ignore[reportUnknownMemberType]
        claim = secrets.token_hex(16)
        try:
            return await self._claim(approval, claim)
        except BaseException:
            self._withdrawing[claim] = asyncio.create_task(self._withdraw(approval, claim))
            raise

    async def _claim(self, approval: VerifiedApproval, claim: str) -> bool:
        key = f"{_PREFIX}{approval.nonce}"
        while True:
            async with self._client.pipeline() as transaction:
                transaction.set(key, claim, nx=True, ex=_life_of(approval))
                transaction.get(key)
                _, found = await transaction.execute()
            # If a reply is lost and the client tries again, the claim that it finds is its own.
            holder = as_text(found)
            if holder == claim:
                return True
            if holder not in self._withdrawing and not await self._client.exists(f"{_PREFIX}withdrawn:{holder}"):
                return False
            key = f"{_PREFIX}{approval.nonce}:after:{holder}"

    async def _withdraw(self, approval: VerifiedApproval, claim: str) -> None:
        """With a mark and not a delete, since the claim itself may arrive later still."""
        while time.time() < approval.expires:
            with suppress(Exception):
                await self._client.set(f"{_PREFIX}withdrawn:{claim}", 1, ex=_life_of(approval))
                break
            await asyncio.sleep(_RETRY_SECONDS)
        del self._withdrawing[claim]


def _life_of(approval: VerifiedApproval) -> int:
    return max(math.ceil(approval.expires - time.time()), 0) + _MARGIN_SECONDS
