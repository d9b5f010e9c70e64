"""A client that takes little of the machine from the server under measurement."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from time import perf_counter
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class Answer:
    data: bytes = b""
    word_times: list[float] = field(default_factory=list[float])
    """Seconds from the post to each read that brought words."""
    seconds: float = 0

    @property
    def status(self) -> int:
        return int(self.data[9:12])

    def expect_words(self, count: int) -> "Answer":
        if self.data.count(b" word") != count or b"[DONE]" not in self.data:
            raise SystemExit(f"A reply was not complete: {self.data[-400:]!r}")
        return self


@asynccontextmanager
async def posted(port: int, body: bytes) -> AsyncGenerator[asyncio.StreamReader]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    head = f"POST / HTTP/1.1\r\nhost: bench\r\ncontent-type: application/json\r\ncontent-length: {len(body)}\r\n\r\n"
    writer.writelines([head.encode(), body])
    try:
        yield reader
    finally:
        writer.transport.abort()


async def post(port: int, body: bytes) -> Answer:
    answer, start = Answer(), perf_counter()
    async with posted(port, body) as reader:
        # A stream ends in an empty chunk, and an envelope in its request's id.
        while not answer.data.endswith((b"\r\n0\r\n\r\n", b'"}')) and (data := await reader.read(65_536)):
            answer.data += data
            if b" word" in data:
                answer.word_times.append(perf_counter() - start)
    answer.seconds = perf_counter() - start
    return answer


async def each(items: Iterable[Item], work: Callable[[Item], Awaitable[Result]], *, at_once: int) -> list[Result]:
    waiting = iter(items)

    async def take_turns() -> list[Result]:
        return [await work(item) for item in waiting]

    return [result for results in await asyncio.gather(*(take_turns() for _ in range(at_once))) for result in results]
