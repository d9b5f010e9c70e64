"""Makes a client from the `redis` option, and runs commands that a request can do without."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from redis.asyncio import Redis

logger = logging.getLogger("agentickit_pai")

_Reply = TypeVar("_Reply")

_OPTIONAL_SECONDS = 1.5
_WARNING_SECONDS = 60
# Each page that follows another worker's run holds one, and the client's default is 100.
_MOST_CONNECTIONS = 10_000


def open_redis(option: object, *, timeout: float) -> "Redis | None":
    if option is None:
        return None
    try:
        from redis.asyncio import Redis
        from redis.asyncio.retry import Retry
        from redis.backoff import NoBackoff

        from .redis_url import usable_url
    except ImportError as error:
        raise ImportError("`redis` needs Redis's client. Install the extra: agentickit-pai[redis].") from error
    if isinstance(option, Redis):
        return option
    # One retry replaces a connection that a restart of Redis has closed.
    return Redis.from_url(  # pyright: ignore[reportUnknownMemberType]
        usable_url(option),
        socket_timeout=timeout,
        socket_connect_timeout=timeout,
        retry=Retry(NoBackoff(), 1),
        max_connections=_MOST_CONNECTIONS,
    )


def address_of(client: "Redis") -> Hashable:
    """It is equal for two clients of one database."""
    settings: dict[str, Any] = client.connection_pool.connection_kwargs  # pyright: ignore[reportUnknownMemberType]
    return settings.get("path") or (settings.get("host"), settings.get("port", 6379)), settings.get("db", 0)


def as_text(reply: bytes | str) -> str:
    """An app's own client may decode replies."""
    return reply.decode() if isinstance(reply, bytes) else reply


class OptionalRedis:
    def __init__(self, consequence: str) -> None:
        self._consequence = consequence
        self._warned_at = -math.inf

    async def attempt(self, command: Awaitable[_Reply]) -> _Reply | None:
        """Returns None if Redis fails or stalls."""
        try:
            async with asyncio.timeout(_OPTIONAL_SECONDS):
                return await command
        except Exception as error:
            if time.monotonic() - self._warned_at > _WARNING_SECONDS:
                self._warned_at = time.monotonic()
                logger.warning("Redis failed with %s. Until it is back, %s.", type(error).__name__, self._consequence)
            return None
