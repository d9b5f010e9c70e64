"""Each user's spending for the day and runs in progress: in this process, and where all workers share them."""

import math
import threading
import time
from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Protocol

from ..runtime.redis_client import OptionalRedis
from ..runtime.timings import Timings

if TYPE_CHECKING:
    from redis.asyncio import Redis

_TWO_DAYS = 2 * 24 * 3_600


@dataclass(frozen=True)
class Spent:
    tokens: int = 0
    dollars: float = 0

    def __add__(self, more: "Spent") -> "Spent":
        return Spent(self.tokens + more.tokens, self.dollars + more.dollars)


class MemoryCounters:
    def __init__(self) -> None:
        self._day = date.min
        self._spent: dict[str, Spent] = {}
        self._runs = Counter[str]()
        self._lock = threading.Lock()

    def add(self, scope: str, day: date, more: Spent) -> Spent:
        with self._lock:
            if day > self._day:
                self._day, self._spent = day, {}
            self._spent[scope] = total = self._spent.get(scope, Spent()) + more
        return total

    def start_run(self, scope: str, most: int) -> bool:
        with self._lock:
            if self._runs[scope] >= most:
                return False
            self._runs[scope] += 1
        return True

    def end_run(self, scope: str) -> None:
        with self._lock:
            self._runs -= Counter([scope])


class SharedCounters(Protocol):
    """While their server is down they count nothing, and raise nothing."""

    async def add(self, scope: str, day: date, more: Spent) -> Spent:
        """Returns the day's total."""
        ...

    async def hold_run(self, scope: str, run_id: str) -> int:
        """Starts or renews a run, which lapses after one lease. Returns how many the user has."""
        ...

    async def end_run(self, scope: str, run_id: str) -> None: ...


class RedisCounters:
    def __init__(self, client: "Redis", timings: Timings) -> None:
        self._client = client
        self._timings = timings
        self._redis = OptionalRedis("each worker counts budgets by itself")

    async def add(self, scope: str, day: date, more: Spent) -> Spent:
        key = f"agentickit:spent:{day}:{scope}"
        pipeline = self._client.pipeline()
        pipeline.hincrby(key, "tokens", more.tokens)
        pipeline.hincrbyfloat(key, "dollars", more.dollars)
        pipeline.expire(key, _TWO_DAYS)
        replies = await self._redis.attempt(pipeline.execute())
        return Spent(int(replies[0]), float(replies[1])) if replies else Spent()

    async def hold_run(self, scope: str, run_id: str) -> int:
        key, now = _runs_key(scope), time.time()
        pipeline = self._client.pipeline()
        pipeline.zremrangebyscore(key, 0, now - self._timings.lease)
        pipeline.zadd(key, {run_id: now})
        pipeline.expire(key, math.ceil(self._timings.lease))
        pipeline.zcard(key)
        replies = await self._redis.attempt(pipeline.execute())
        return int(replies[-1]) if replies else 0

    async def end_run(self, scope: str, run_id: str) -> None:
        await self._redis.attempt(self._client.zrem(_runs_key(scope), run_id))


def _runs_key(scope: str) -> str:
    return f"agentickit:runs:{scope}"
