"""Merges a stream's text deltas. Each event costs a pass through some twenty of pydantic-ai's layers, and a write."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from time import monotonic
from typing import Any, cast

import anyio
from pydantic_ai import ModelResponseStreamEvent, PartDeltaEvent, TextPartDelta, ThinkingPartDelta

from ..runtime.admission import has_queue

# A process's streams share this many updates a second. So the tokens of a few go out nearly as they come, and a crowd
# leaves time to start the next run.
_UPDATES_A_SECOND = 300
_SHORTEST_INTERVAL_SECONDS = 0.015
_LONGEST_INTERVAL_SECONDS = 0.5
# While requests wait to start, a reply that has begun leaves its tokens in the socket, where one read takes them all.
_PAUSE_SECONDS = 1.5
# The provider is read no further ahead of the page than this.
_MOST_BUFFERED = 64

_readers = set[asyncio.Task[None]]()


class DeltaMerger:
    """Reads a stream ahead of its consumer. Only deltas are held back, and the first one never is."""

    def __init__(self, events: AsyncIterator[ModelResponseStreamEvent]) -> None:
        self._events = events
        self._buffer: list[ModelResponseStreamEvent] = []
        self._is_due = asyncio.Event()
        self._has_room = asyncio.Event()
        self._is_holding = False
        self._reader: asyncio.Task[None] | None = None

    async def read(
        self, watch: Callable[[Awaitable[object]], Awaitable[object]]
    ) -> AsyncIterator[ModelResponseStreamEvent]:
        """`watch` is given each wait that only the provider can end."""
        self._reader = reader = asyncio.create_task(self._read_ahead())
        _readers.add(reader)
        reader.add_done_callback(_readers.discard)
        reader.add_done_callback(lambda _: self._is_due.set())
        holds_until = 0.0
        while self._buffer or not reader.done():
            if not reader.done():
                await self._hold(holds_until - monotonic())
            if not self._buffer and not reader.done():
                await watch(self._is_due.wait())
            events, self._buffer = self._buffer, []
            self._is_due.clear()
            self._has_room.set()
            if events and isinstance(events[-1], PartDeltaEvent):
                self._is_holding = True
                holds_until = monotonic() + _interval()
            for event in _merged(events):
                yield event
        if not reader.cancelled():
            reader.result()

    async def aclose(self) -> None:
        if self._reader and not self._reader.done():
            self._reader.cancel()
            with anyio.CancelScope(shield=True):
                await asyncio.wait((self._reader,))
        if self._reader and not self._reader.cancelled():
            # An error that the consumer did not get to is not worth asyncio's warning.
            self._reader.exception()

    async def _hold(self, seconds: float) -> None:
        if seconds > 0:
            timer = asyncio.get_running_loop().call_later(seconds, self._is_due.set)
            await self._is_due.wait()
            timer.cancel()
            self._is_due.clear()
        self._is_holding = False

    async def _read_ahead(self) -> None:
        reads_until = 0.0
        async for event in self._events:
            self._buffer.append(event)
            is_full = len(self._buffer) >= _MOST_BUFFERED
            if is_full or not (self._is_holding and isinstance(event, PartDeltaEvent)):
                self._is_due.set()
            if is_full:
                self._has_room.clear()
                await self._has_room.wait()
            elif self._is_holding and has_queue() and monotonic() > reads_until:
                await asyncio.sleep(_PAUSE_SECONDS)
                reads_until = monotonic() + _interval()


def _interval() -> float:
    return min(max(len(_readers) / _UPDATES_A_SECOND, _SHORTEST_INTERVAL_SECONDS), _LONGEST_INTERVAL_SECONDS)


def _merged(events: Sequence[ModelResponseStreamEvent]) -> Iterator[ModelResponseStreamEvent]:
    for part, group in groupby(events, _part_of_plain_text):
        deltas = cast(list[Any], list(group))
        if part is None or len(deltas) == 1:
            yield from deltas
        else:
            text = "".join(event.delta.content_delta for event in deltas)
            yield replace(deltas[0], delta=replace(deltas[0].delta, content_delta=text))


def _part_of_plain_text(event: ModelResponseStreamEvent) -> int | None:
    """Returns the index of the part, if the event only adds to its text."""
    if not isinstance(event, PartDeltaEvent) or not isinstance(delta := event.delta, TextPartDelta | ThinkingPartDelta):
        return None
    fields = {name for name, value in vars(delta).items() if value is not None}
    return event.index if fields - {"provider_name"} == {"content_delta", "part_delta_kind"} else None
