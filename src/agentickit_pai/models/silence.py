"""Gives up on a provider that sends nothing. A keep-alive counts, since a model may send no more while it thinks."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from pydantic_ai.models import Model

from .choice import is_a
from .lean.client import Proxy

_Result = TypeVar("_Result")

# The SDKs drop keep-alives. But these methods of their clients return a stream that has its HTTP response.
_STREAMING_METHODS = {
    "AnthropicModel": ("beta", "messages", "create"),
    "GroqModel": ("chat", "completions", "create"),
    "MistralModel": ("chat", "stream_async"),
    "OpenAIChatModel": ("chat", "completions", "create"),
    "OpenAIResponsesModel": ("responses", "create"),
}
_CHECKS_PER_LIMIT = 10


class Watchdog:
    def __init__(self, longest: float) -> None:
        """Keep-alives can make a wait last for `longest` seconds."""
        self._longest = longest
        self.response: Any = None
        """This is the HTTP response of the stream, once there is one."""

    def client_of(self, model: Model) -> Any:
        """Returns the model's client, made to show us its response. None means that only events can be watched."""
        path = next((path for name, path in _STREAMING_METHODS.items() if is_a(model, name)), None)
        client = path and getattr(model, "client", None)
        return self._watched_client(client, path) if path and client else None

    async def wait_for(self, work: Awaitable[_Result], seconds: float, error: Callable[[], Exception]) -> _Result:
        loop = asyncio.get_running_loop()
        began = heard_at = loop.time()
        received = self._received

        def check() -> None:
            nonlocal heard_at, received, timer
            now = loop.time()
            if self._received != received and now - began < self._longest:
                heard_at, received = now, self._received
            if now - heard_at < seconds:
                timer = loop.call_later(seconds / _CHECKS_PER_LIMIT, check)
            else:
                timeout.reschedule(now)

        timeout, timer = asyncio.timeout(None), loop.call_later(seconds / _CHECKS_PER_LIMIT, check)
        try:
            async with timeout:
                return await work
        except TimeoutError:
            if timeout.expired():
                raise error() from None
            raise
        finally:
            timer.cancel()

    @property
    def _received(self) -> int:
        return getattr(self.response, "num_bytes_downloaded", 0)

    def _watched_client(self, client: Any, path: Sequence[str]) -> Any:
        def with_options(**options: Any) -> Any:
            return self._watched_client(client.with_options(**options), path)

        return Proxy(self._watched(client, path), with_options=with_options)

    def _watched(self, target: Any, path: Sequence[str]) -> Any:
        if path:
            return Proxy(target, **{path[0]: self._watched(getattr(target, path[0], None), path[1:])})

        async def open_stream(*args: Any, **kwargs: Any) -> Any:
            stream = await target(*args, **kwargs)
            self.response = getattr(stream, "response", None)
            return stream

        return open_stream
