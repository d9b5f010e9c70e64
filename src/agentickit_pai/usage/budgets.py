"""Holding each user to their allowance: so much in a day, and so many runs at once."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, time, timedelta

from ..errors import Failure
from ..runtime.timings import Timings
from .allowance import Allowance
from .counters import MemoryCounters, SharedCounters, Spent

_RUN_RETRY_SECONDS = 5


class Budgets:
    """All is counted in memory too, which is what holds while the shared counters are down."""

    def __init__(self, shared: SharedCounters | None, timings: Timings) -> None:
        self._timings = timings
        self._memory = MemoryCounters()
        self._shared = shared

    async def spend(self, scope: str, more: Spent, allowance: Allowance) -> Failure | None:
        """Returns the refusal for the user's next model call, if that takes them to a limit."""
        now = _now()
        totals = [self._memory.add(scope, now.date(), more)]
        if self._shared:
            # A Stop must not cancel the charge for what was used before it.
            totals.append(await asyncio.shield(self._shared.add(scope, now.date(), more)))
        if not any(map(allowance.is_used_up, totals)):
            return None
        midnight = datetime.combine(now.date() + timedelta(days=1), time(), UTC)
        message = f"You have reached today's usage limit. Come back at 00:00 UTC on {midnight:%Y-%m-%d}."
        return Failure.limit(message, seconds=(midnight - now).total_seconds(), code="budget_spent", resets_at=midnight)

    @asynccontextmanager
    async def run(self, scope: str, run_id: str, most: int) -> AsyncGenerator[None]:
        for wait in (0, *self._timings.run_slot):
            await asyncio.sleep(wait)
            async with AsyncExitStack() as held:
                if await self._start_run(held, scope, run_id, most):
                    yield
                    return
        message = "Too many of your replies are in progress. Try again when one has finished."
        raise Failure.limit(message, seconds=_RUN_RETRY_SECONDS, code="too_many_runs")

    async def _start_run(self, held: AsyncExitStack, scope: str, run_id: str, most: int) -> bool:
        if not self._memory.start_run(scope, most):
            return False
        held.callback(self._memory.end_run, scope)
        if self._shared is None:
            return True
        held.push_async_callback(self._shared.end_run, scope, run_id)
        held.callback(asyncio.create_task(self._renew(self._shared, scope, run_id)).cancel)
        return await self._shared.hold_run(scope, run_id) <= most

    async def _renew(self, shared: SharedCounters, scope: str, run_id: str) -> None:
        """The run of a worker that was killed lapses, and no longer counts."""
        while True:
            await asyncio.sleep(self._timings.lease_renewal)
            await shared.hold_run(scope, run_id)


def _now() -> datetime:
    return datetime.now(UTC)
