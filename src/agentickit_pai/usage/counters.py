"""Each user's spending for the day and runs in progress: in this process, and in Redis for all workers."""

import asyncio
import math
import threading
import time
from collections import Counter
from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from typing import TYPE_CHECKING

from ..redis_client import OptionalRedis
from ..timings import Timings

if TYPE_CHECKING:
    from redis.asyncio import Redis

_TWO_DAYS = 2 * 24 * 3_600


@dataclass(frozen=True)
class Spent:
    tokens: int = 0
    dollars: float = 0


class MemoryCounters:
    def __init__(self) -> None:
        self._day = date.min
        self._spent: dict[str, Spent] = {}
        self._runs = Counter[str]()
        self._lock = threading.Lock()

    def add(self, user: str, day: date, more: Spent) -> Spent:
        with self._lock:
            if day > self._day:
                self._day, self._spent = day, {}
            before = self._spent.get(user, Spent())
            self._spent[user] = total = Spent(before.tokens + more.tokens, before.dollars + more.dollars)
        return total

    def start_run(self, user: str, most: int) -> bool:
        with self._lock:
            if self._runs[user] >= most:
                return False
            self._runs[user] += 1
        return True

    def end_run(self, user: str) -> None:
        with self._lock:
            self._runs -= Counter([user])


class RedisCounters:
    def __init__(self, client: "Redis", timings: Timings) -> None:
        self._client = client
        self._timings = timings
        self._redis = OptionalRedis("each worker counts budgets by itself")

    async def add(self, user: str, day: date, more: Spent) -> Spent | None:
        key = _key(f"spent:{day}", user)
        pipeline = self._client.pipeline()
        pipeline.hincrby(key, "tokens", more.tokens)
        pipeline.hincrbyfloat(key, "dollars", more.dollars)
        pipeline.expire(key, _TWO_DAYS)
        replies = await self._redis.attempt(pipeline.execute())
        return Spent(int(replies[0]), float(replies[1])) if replies else None

    async def hold_run(self, user: str, run_id: str) -> int:
        """Starts or renews it. Returns how many runs the user has, or 0 if Redis is down."""
        key, now = _key("runs", user), time.time()
        pipeline = self._client.pipeline()
        pipeline.zremrangebyscore(key, 0, now - self._timings.lease)
        pipeline.zadd(key, {run_id: now})
        pipeline.expire(key, math.ceil(self._timings.lease))
        pipeline.zcard(key)
        replies = await self._redis.attempt(pipeline.execute())
        return int(replies[-1]) if replies else 0

    async def keep_run(self, user: str, run_id: str) -> None:
        """Renews it until this is cancelled. The run of a worker that was killed lapses, and no longer counts."""
        while True:
            await asyncio.sleep(self._timings.lease_renewal)
            await self.hold_run(user, run_id)

    async def end_run(self, user: str, run_id: str) -> None:
        await self._redis.attempt(self._client.zrem(_key("runs", user), run_id))


def _key(kind: str, user: str) -> str:
    return f"agentickit:{kind}:{sha256(user.encode(errors='surrogatepass')).hexdigest()}"
