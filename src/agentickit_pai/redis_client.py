"""From the `redis` option to a client."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from redis.asyncio import Redis

_TIMEOUT_SECONDS = 3


def open_redis(option: str, given: object) -> "Redis | None":
    if given is None:
        return None
    try:
        from redis.asyncio import Redis
        from redis.asyncio.retry import Retry
        from redis.backoff import NoBackoff
    except ImportError as error:
        raise ImportError(f"`{option}` needs Redis's client. Install the extra: agentickit-pai[redis].") from error
    if isinstance(given, Redis):
        return given
    if not isinstance(given, str) or not given.startswith(("redis://", "rediss://", "unix://")):
        raise ValueError(f'`{option}` must be a URL such as "redis://localhost:6379/0", or a redis.asyncio.Redis.')
    # One retry replaces a connection that a restart of Redis has closed.
    return Redis.from_url(  # pyright: ignore[reportUnknownMemberType]
        given, socket_timeout=_TIMEOUT_SECONDS, socket_connect_timeout=_TIMEOUT_SECONDS, retry=Retry(NoBackoff(), 1)
    )
