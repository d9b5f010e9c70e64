"""Budgets in the store of chats. Each user has a record with no entries, so any store can hold them."""

import logging
import time
from collections.abc import Callable
from dataclasses import asdict
from datetime import date

from pydantic_ai.conversation_store import ConversationDetails, ConversationRecord

from ..errors import Failure
from ..json_values import Json, as_object
from ..runtime.timings import Timings
from ..usage import Spent
from .keys import ChatKey
from .store import ChatStore

logger = logging.getLogger("agentickit_pai")

_SCOPE = "pilot-budgets"


class StoreCounters:
    def __init__(self, store: ChatStore, timings: Timings) -> None:
        self._store = store
        self._timings = timings

    async def add(self, scope: str, day: date, more: Spent) -> Spent:
        def added(counts: Json) -> Json:
            # A worker whose clock is behind must not start yesterday again.
            if counts.get("day", "") < day.isoformat():
                return {"day": day.isoformat(), "spent": asdict(more)}
            return {"spent": asdict(Spent(**counts["spent"]) + more)}

        return Spent(**(await self._update(scope, added)).get("spent", {}))

    async def hold_run(self, scope: str, run_id: str) -> int:
        counts = await self._update(
            scope, lambda counts: {"runs": {**self._others(counts, run_id), run_id: time.time()}}
        )
        return len(counts.get("runs", ()))

    async def end_run(self, scope: str, run_id: str) -> None:
        await self._update(scope, lambda counts: {"runs": self._others(counts, run_id)})

    def _others(self, counts: Json, run_id: str) -> dict[str, float]:
        oldest = time.time() - self._timings.lease
        return {other: at for other, at in as_object(counts.get("runs")).items() if other != run_id and at > oldest}

    async def _update(self, scope: str, change: Callable[[Json], Json]) -> Json:
        """Returns the counts as they are afterwards, or none if the store is down."""
        key, counts = ChatKey(_SCOPE, scope), Json()

        def details(record: ConversationRecord) -> ConversationDetails:
            nonlocal counts
            before = dict(as_object(record.metadata))
            counts = {**before, **change(before)}
            return {} if counts == before else {"metadata": counts}

        try:
            while await self._store.update(key, details) is None:
                await self._store.create_empty(key)
        except Failure as failure:
            cause = type(failure.__cause__ or failure).__name__
            logger.warning("The store of chats failed with %s, so only this worker has counted a budget.", cause)
            return {}
        return counts
