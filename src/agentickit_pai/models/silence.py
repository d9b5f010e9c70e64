"""Gives up on a provider that sends nothing. A keep-alive counts, since a model may send no more while it thinks."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from pydantic_ai.models import Model

from .sdk_client import Proxy, streaming_method, with_method

_Result = TypeVar("_Result")

_CHECKS_PER_LIMIT = 10


class Watchdog:
    def __init__(self, longest: float) -> None:
        """Keep-alives can make a wait last for `longest` seconds."""
        self._longest = longest
        self.response: Any = None
        """This is the HTTP response of the stream, once there is one."""

    def client_of(self, model: Model) -> Any:
        """Returns the model's client, made to show us its response. None means that only events can be watched."""
        path = streaming_method(type(model))
        client = path and getattr(model, "client", None)
        return self._watched_client(client, path) if path and client else None

    async def wait_for(self, work: Awaitable[_Result], seconds: float, error: Callable[[], Exception]) -> _Result:
        timeout = asyncio.timeout(None)
        silence = _Silence(self._received, timeout, seconds, self._longest)
        try:
            async with timeout:
                return await work
        except TimeoutError:
            if timeout.expired():
                raise error() from None
            raise
        finally:
            silence.timer.cancel()

    def _received(self) -> int:
        return getattr(self.response, "num_bytes_downloaded", 0)

    def _watched_client(self, client: Any, path: Sequence[str]) -> Any:
        def with_options(**options: Any) -> Any:
            return self._watched_client(client.with_options(**options), path)

        def watched(owner: Any) -> object:
            async def open_stream(*args: Any, **kwargs: Any) -> Any:
                # The SDKs drop keep-alives, but their stream has its HTTP response.
                stream = await getattr(owner, path[-1])(*args, **kwargs)
                self.response = getattr(stream, "response", None)
                return stream

            return open_stream

        return Proxy(with_method(client, path, watched), with_options=with_options)


class _Silence:
    """Ends a timeout once the count of received bytes has stood still for `seconds`."""

    def __init__(self, received: Callable[[], int], timeout: asyncio.Timeout, seconds: float, longest: float) -> None:
        self._received, self._timeout, self._seconds = received, timeout, seconds
        self._loop = asyncio.get_running_loop()
        self._count, self._heard_at = received(), self._loop.time()
        self._listens_until = self._heard_at + longest
        self._check_later()

    def _check_later(self) -> None:
        self.timer = self._loop.call_later(self._seconds / _CHECKS_PER_LIMIT, self._check)

    def _check(self) -> None:
        now = self._loop.time()
        if self._received() != self._count and now < self._listens_until:
            self._count, self._heard_at = self._received(), now
        if now - self._heard_at < self._seconds:
            self._check_later()
        else:
            self._timeout.reschedule(now)
