"""The journal of approvals is kept in this process, or in Redis. A record that is lost approves nothing."""

import math
import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Protocol

from cachetools import TTLCache

from ..runtime.redis_client import as_text

if TYPE_CHECKING:
    from redis.asyncio import Redis

_DAY = 24 * 3_600
_MEMORY_CHARACTERS = 64 * 1024 * 1024
_RECORD_OVERHEAD = 500
_PREFIX = "agentickit:approval:"
_SWAP = """
local found = redis.call('GET', KEYS[1]) or ''
if found ~= ARGV[1] then return found end
redis.call('SET', KEYS[1], ARGV[2], 'EX', ARGV[3])
return ARGV[2]
"""


class Records(Protocol):
    """An empty text stands for no record."""

    async def read(self, keys: Sequence[str]) -> list[str]: ...

    async def swap(self, key: str, old: str, new: str) -> str:
        """Writes `new` if the record is still `old`, in one step. Returns the record as it is afterwards."""
        ...


class MemoryRecords:
    """A forked worker gets a copy, so a record holds only in the process that wrote it."""

    def __init__(self, seconds: int) -> None:
        self._records = TTLCache[tuple[int, str], str](
            _MEMORY_CHARACTERS, seconds, getsizeof=lambda record: len(record) + _RECORD_OVERHEAD
        )
        self._lock = threading.Lock()

    async def read(self, keys: Sequence[str]) -> list[str]:
        with self._lock:
            return [self._records.get((os.getpid(), key), "") for key in keys]

    async def swap(self, key: str, old: str, new: str) -> str:
        own = (os.getpid(), key)
        with self._lock:
            if self._records.get(own, "") == old:
                with suppress(ValueError):  # It is larger than the cache.
                    self._records[own] = new
            return self._records.get(own, "")


class RedisRecords:
    def __init__(self, client: "Redis", seconds: int) -> None:
        self._client: Any = client
        self._seconds = seconds

    async def read(self, keys: Sequence[str]) -> list[str]:
        return [as_text(record or "") for record in await self._client.mget([_PREFIX + key for key in keys])]

    async def swap(self, key: str, old: str, new: str) -> str:
        return as_text(await self._client.eval(_SWAP, 1, _PREFIX + key, old, new, self._seconds))


def open_records(redis: "Redis | None", *, approval_seconds: float) -> Records:
    """A record outlasts its approval by a day, for a page that comes back for the result."""
    seconds = math.ceil(approval_seconds) + _DAY
    return MemoryRecords(seconds) if redis is None else RedisRecords(redis, seconds)
