"""A run in this process, as its followers see it. They share one list of frames, so a slow one delays nobody."""

import asyncio
from collections.abc import AsyncGenerator, Sequence

from ...errors import Failure
from ...wire import Frame

# One batch is all that is buffered for a follower that has stopped reading.
_BATCH_CHARACTERS = 64_000
_FRAME_CHARACTERS = 100


class LiveRun:
    def __init__(self) -> None:
        self.failure: Failure | None = None
        self.has_sender = True
        """It is true while the page that started the run is connected."""
        self.stop_asked = asyncio.Event()
        self.ended = asyncio.Event()
        self._frames: list[Frame] = []
        self._grown = asyncio.Event()

    def publish(self, frames: Sequence[Frame]) -> None:
        if frames:
            self._frames += frames
            self._grown.set()

    def end(self) -> None:
        self.ended.set()
        self._grown.set()

    async def read(self) -> AsyncGenerator[list[Frame]]:
        """Yields the run's frames from the first, in batches."""
        count = 0
        while count < len(self._frames) or not self.ended.is_set():
            if batch := self._batch_from(count):
                count += len(batch)
                yield batch
            else:
                self._grown.clear()
                await self._grown.wait()

    def _batch_from(self, start: int) -> list[Frame]:
        end, size = start, 0
        while end < len(self._frames) and size < _BATCH_CHARACTERS:
            size += _FRAME_CHARACTERS + len(self._frames[end].get("delta", ""))
            end += 1
        return self._frames[start:end]
