"""Merge buffered text deltas. Each event costs a pass through some twenty of pydantic-ai's layers."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from time import monotonic
from typing import Any, Self

import anyio
from pydantic import BaseModel

# After a delta has gone out, the next ones wait for the rest of this long. The first never waits.
_INTERVAL_SECONDS = 0.015
# The provider is read no further ahead of the page than this.
_MAX_BUFFERED = 64

_TEXT_FIELDS = ("content", "reasoning", "reasoning_content")
_IN_EVERY_CHUNK = ("id", "object", "created", "model", "obfuscation", "provider", "service_tier", "system_fingerprint")
_TEXT_EVENTS = ("response.output_text.delta", "response.reasoning_summary_text.delta")


@dataclass(frozen=True, slots=True)
class TextDelta:
    """Where the text is, in an event that holds nothing else."""

    owner: object
    attribute: str
    part: object
    """Equal for two events that add to the same text."""

    def prepend(self, earlier: "TextDelta") -> bool:
        texts = [getattr(delta.owner, delta.attribute) for delta in (earlier, self)]
        if earlier.part != self.part or not all(type(text) is str for text in texts):
            return False
        setattr(self.owner, self.attribute, "".join(texts))
        return True


FindDelta = Callable[[Any], TextDelta | None]


class DeltaMerger:
    """Wraps an SDK's stream, and reads ahead of its consumer."""

    def __init__(self, stream: Any, find_delta: FindDelta) -> None:
        self._stream = stream
        self._find_delta = find_delta
        self._buffer: list[Any] = []
        self._readable = asyncio.Event()
        self._writable = asyncio.Event()
        self._reader: asyncio.Task[None] | None = None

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
        self._reader = reader = asyncio.create_task(self._read())
        reader.add_done_callback(lambda _: self._readable.set())
        last_delta_at = 0.0
        while self._buffer or not reader.done():
            await self._readable.wait()
            delay = last_delta_at + _INTERVAL_SECONDS - monotonic()
            if delay > 0 and not reader.done() and len(self._buffer) < _MAX_BUFFERED:
                await asyncio.wait((reader,), timeout=delay)
            events, self._buffer = self._buffer, []
            self._readable.clear()
            self._writable.set()
            for event, delta in self._merge(events):
                last_delta_at = monotonic() if delta else last_delta_at
                yield event
        if not reader.cancelled():
            reader.result()

    async def _read(self) -> None:
        async for event in self._stream:
            self._buffer.append(event)
            self._readable.set()
            if len(self._buffer) >= _MAX_BUFFERED:
                self._writable.clear()
                await self._writable.wait()

    async def _stop_reading(self) -> None:
        if self._reader:
            self._reader.cancel()
            with anyio.CancelScope(shield=True):
                await asyncio.gather(self._reader, return_exceptions=True)

    def _merge(self, events: list[Any]) -> list[tuple[Any, TextDelta | None]]:
        merged: list[tuple[Any, TextDelta | None]] = []
        for event in events:
            delta = self._find_delta(event)
            if delta and merged and (earlier := merged[-1][1]) and delta.prepend(earlier):
                merged.pop()
            merged.append((event, delta))
        return merged


def delta_of_chunk(chunk: Any) -> TextDelta | None:
    if _set_fields(chunk, but=_IN_EVERY_CHUNK) != ["choices"] or len(chunk.choices) != 1:
        return None
    choice = chunk.choices[0]
    fields = _set_fields(choice.delta, but=("role",)) if _set_fields(choice) == ["delta"] else []
    return TextDelta(choice.delta, fields[0], fields[0]) if len(fields) == 1 and fields[0] in _TEXT_FIELDS else None


def delta_of_event(event: Any) -> TextDelta | None:
    if getattr(event, "type", None) not in _TEXT_EVENTS or getattr(event, "logprobs", None):
        return None
    return TextDelta(
        event, "delta", [getattr(event, name, None) for name in ("item_id", "content_index", "summary_index")]
    )


def _set_fields(value: object, *, but: tuple[str, ...] = ()) -> list[str]:
    """An SDK does not validate what it streams, so any part of a chunk may be of another shape."""
    return [name for name, item in value if item and name not in but] if isinstance(value, BaseModel) else []
