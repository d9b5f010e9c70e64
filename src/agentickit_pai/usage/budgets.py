"""How much each user may spend in a day, and how many runs they may have at once."""

import asyncio
import math
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, time, timedelta
from typing import TYPE_CHECKING

from ..errors import Failure
from ..limits import Limits
from ..timings import Timings
from .counters import MemoryCounters, RedisCounters, Spent

if TYPE_CHECKING:
    from redis.asyncio import Redis

_RUN_RETRY_SECONDS = 5


class Budgets:
    """All is counted in memory too, which is what holds while Redis is down."""

    def __init__(self, limits: Limits, timings: Timings, redis: "Redis | None") -> None:
        self._limits = limits
        self._timings = timings
        self._memory = MemoryCounters()
        self._redis = None if redis is None else RedisCounters(redis, timings)

    async def spend(self, user: str, more: Spent) -> Failure | None:
        """Returns the refusal for the user's next model call, if that takes them to a limit."""
        tokens, dollars = self._limits.tokens_per_day, self._limits.dollars_per_day
        if tokens is None and dollars is None:
            return None
        now = _now()
        totals = [self._memory.add(user, now.date(), more)]
        if self._redis and (shared := await self._redis.add(user, now.date(), more)):
            totals.append(shared)
        if all(total.tokens < (tokens or math.inf) and total.dollars < (dollars or math.inf) for total in totals):
            return None
        midnight = datetime.combine(now.date() + timedelta(days=1), time(), UTC)
        message = f"You have reached today's usage limit. Come back at 00:00 UTC on {midnight:%Y-%m-%d}."
        return Failure.limit(message, seconds=(midnight - now).total_seconds(), code="budget_spent", resets_at=midnight)

    @asynccontextmanager
    async def run(self, user: str, run_id: str) -> AsyncGenerator[None]:
        most = self._limits.runs_per_user
        if most is None:
            yield
            return
        for wait in (0, *self._timings.run_slot):
            await asyncio.sleep(wait)
            async with AsyncExitStack() as held:
                if await self._start_run(held, user, run_id, most):
                    yield
                    return
        message = "Too many of your replies are in progress. Try again when one has finished."
        raise Failure.limit(message, seconds=_RUN_RETRY_SECONDS, code="too_many_runs")

    async def _start_run(self, held: AsyncExitStack, user: str, run_id: str, most: int) -> bool:
        if not self._memory.start_run(user, most):
            return False
        held.callback(self._memory.end_run, user)
        if self._redis is None:
            return True
        held.push_async_callback(self._redis.end_run, user, run_id)
        held.callback(asyncio.create_task(self._redis.keep_run(user, run_id)).cancel)
        return await self._redis.hold_run(user, run_id) <= most


def _now() -> datetime:
    return datetime.now(UTC)
