"""Where results wait for a retry: in this process, or in Redis."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol

from cachetools import TTLCache

from ..redis_client import OptionalRedis

if TYPE_CHECKING:
    from redis.asyncio import Redis

_MEMORY_CHARACTERS = 32 * 1024 * 1024
_ENTRY_OVERHEAD = 500


class ResultStore(Protocol):
    """For each turn or approval, the JSON of each call's result."""

    async def get(self, turn: str, call: str) -> str | bytes | None: ...
    async def put(self, turn: str, call: str, result: str) -> None: ...
    async def forget(self, turn: str) -> None: ...


class MemoryResults:
    def __init__(self, seconds: int) -> None:
        self._turns = TTLCache[str, Mapping[str, str]](
            _MEMORY_CHARACTERS,
            seconds,
            getsizeof=lambda turn: sum(len(result) + _ENTRY_OVERHEAD for result in turn.values()),
        )
        self._lock = threading.Lock()

    async def get(self, turn: str, call: str) -> str | None:
        with self._lock:
            return self._turns.get(turn, {}).get(call)

    async def put(self, turn: str, call: str, result: str) -> None:
        with self._lock, suppress(ValueError):  # The turn alone is larger than the cache.
            self._turns[turn] = {**self._turns.get(turn, {}), call: result}

    async def forget(self, turn: str) -> None:
        with self._lock:
            self._turns.pop(turn, None)


class RedisResults:
    def __init__(self, client: "Redis", namespace: str, seconds: int) -> None:
        self._client = client
        self._namespace = namespace
        self._seconds = seconds
        self._redis = OptionalRedis("a page's retry may run a server tool again")

    async def get(self, turn: str, call: str) -> str | bytes | None:
        return await self._redis.attempt(self._client.hget(self._key(turn), call))

    async def put(self, turn: str, call: str, result: str) -> None:
        pipeline = self._client.pipeline()
        pipeline.hset(self._key(turn), call, result)  # pyright: ignore[reportUnknownMemberType]
        pipeline.expire(self._key(turn), self._seconds)
        await self._redis.attempt(pipeline.execute())

    async def forget(self, turn: str) -> None:
        await self._redis.attempt(self._client.delete(self._key(turn)))

    def _key(self, turn: str) -> str:
        return f"agentickit:results:{self._namespace}:{turn}"


def open_results(redis: "Redis | None", namespace: str, *, seconds: int) -> ResultStore:
    return MemoryResults(seconds) if redis is None else RedisResults(redis, namespace, seconds)
