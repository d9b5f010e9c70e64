"""Words that are already waiting travel as one. Each event costs a pass through some twenty of pydantic-ai's layers."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from time import monotonic
from typing import Any, Self

import anyio

# After words have gone out, the next ones wait for the rest of this long. The first never waits.
_PACE_SECONDS = 0.015
# The provider is read no further ahead of the page than this.
_MOST_WAITING = 64


@dataclass(frozen=True, slots=True)
class Words:
    """Where the text is, in an event that holds nothing else."""

    holder: object
    attribute: str
    part: object
    """Equal for two events that add to the same text."""

    def take_over(self, earlier: "Words") -> bool:
        texts = [getattr(words.holder, words.attribute) for words in (earlier, self)]
        if earlier.part != self.part or not all(type(text) is str for text in texts):
            return False
        setattr(self.holder, self.attribute, "".join(texts))
        return True


FindWords = Callable[[Any], Words | None]


class Gathering:
    """Stands in for an SDK's stream."""

    def __init__(self, stream: Any, words_of: FindWords) -> None:
        self._stream = stream
        self._words_of = words_of
        self._waiting: list[Any] = []
        self._has_news = asyncio.Event()
        self._has_room = asyncio.Event()
        self._reading: asyncio.Task[None] | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    async def __aenter__(self) -> Self:
        await self._stream.__aenter__()
        return self

    async def __aexit__(self, *failure: object) -> None:
        await self._stop_reading()
        await self._stream.__aexit__(*failure)

    async def close(self) -> None:
        await self._stop_reading()
        await self._stream.close()

    async def __aiter__(self) -> AsyncIterator[Any]:
        self._reading = reading = asyncio.create_task(self._read())
        reading.add_done_callback(lambda _: self._has_news.set())
        words_went_at = 0.0
        while self._waiting or not reading.done():
            await self._has_news.wait()
            early = words_went_at + _PACE_SECONDS - monotonic()
            if early > 0 and not reading.done() and len(self._waiting) < _MOST_WAITING:
                await asyncio.wait((reading,), timeout=early)
            events, self._waiting = self._waiting, []
            self._has_news.clear()
            self._has_room.set()
            for event, words in self._joined(events):
                words_went_at = monotonic() if words else words_went_at
                yield event
        if not reading.cancelled():
            reading.result()

    async def _read(self) -> None:
        async for event in self._stream:
            self._waiting.append(event)
            self._has_news.set()
            if len(self._waiting) >= _MOST_WAITING:
                self._has_room.clear()
                await self._has_room.wait()

    async def _stop_reading(self) -> None:
        if self._reading:
            self._reading.cancel()
            with anyio.CancelScope(shield=True):
                await asyncio.gather(self._reading, return_exceptions=True)

    def _joined(self, events: list[Any]) -> list[tuple[Any, Words | None]]:
        joined: list[tuple[Any, Words | None]] = []
        for event in events:
            words = self._words_of(event)
            if words and joined and (earlier := joined[-1][1]) and words.take_over(earlier):
                joined.pop()
            joined.append((event, words))
        return joined
