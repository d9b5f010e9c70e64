"""A body at a quarter of each limit, at it and one past it, with 1 GB of memory and a stream running beside it."""

import asyncio
import json
import resource
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from agentickit_pai import Limits
from agentickit_pai.run.schemas import MOST_SCHEMAS

from .bodies import body, exchange, question, tools
from .client import post
from .processes import Server, serving

_LIMITS = Limits()
_small = partial(body, "say 1 0", tool_count=1, turns=0)


def _sized(build: Callable[[int], bytes], size: int) -> bytes:
    """As many of something as fit in `size` bytes, and spaces for the rest."""
    base = len(build(1))
    return build(1 + (size - base) // (len(build(2)) - base)).ljust(size)


def _picture(count: int) -> bytes:
    asked = question("A picture.")
    asked["parts"].append({"type": "file", "url": f"data:image/png;base64,{'AAAA' * count}"})
    return _small(messages=[asked, question("say 1 0")])


def _text(count: int) -> bytes:
    return _small(context={"notes": {"value": "a" * count}})


def _objects(count: int) -> bytes:
    around = sum(map(_small(context={"rows": {"value": []}}).count, b"[{"))
    return _small(context={"rows": {"value": [{"id": 1}] * (count - around)}})


def _parts(count: int) -> bytes:
    parts = [exchange(number // 2)[1]["parts"][number % 2] for number in range(count - 2)]
    return _small(messages=[question("Go"), {"role": "assistant", "parts": parts}, question("say 1 0")])


def _schemas(count: int) -> bytes:
    properties = {f"p{n}": {"type": "string"} for n in range(count - 1)}
    return _small(tools={"wide": {"inputSchema": {"type": "object", "properties": properties}}})


def _messages(count: int) -> bytes:
    return _small(messages=[*[part for n in range(count) for part in exchange(n)][: count - 1], question("say 1 0")])


def _nested(depth: int) -> bytes:
    return _small(context={"deep": {"value": json.loads("[" * (depth - 3) + "]" * (depth - 3))}})


_CASES: dict[str, tuple[int, Callable[[int], bytes]]] = {
    "bytes, as a picture": (_LIMITS.body_bytes, partial(_sized, _picture)),
    "bytes, as state": (_LIMITS.body_bytes, partial(_sized, _text)),
    "JSON objects": (_LIMITS.json_objects, _objects),
    "parts": (_LIMITS.parts, _parts),
    "schemas": (MOST_SCHEMAS, _schemas),
    "messages": (_LIMITS.messages, _messages),
    "tools": (_LIMITS.tools, lambda count: _small(tools=tools(count, str(count)))),
    "instructions": (_LIMITS.instructions, lambda count: _small(instructions=["a" * 4096] * count)),
    "instruction characters": (_LIMITS.instruction_characters, lambda count: _small(instructions=["a" * count] * 64)),
    "JSON nesting": (_LIMITS.json_depth, _nested),
}


async def limits(provider: Server) -> None:
    with serving("ours", provider) as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (2**30, 2**30))
        await post(server.port, _small())
        for name, (limit, build) in _CASES.items():
            outcomes = [await _beside_a_stream(server, build(size)) for size in (limit // 4, limit, limit + 1)]
            print(f"limits: {name}: a quarter, all, one past: {'; '.join(outcomes)}")
        print(f"limits: peak memory {server.peak_mb:.0f} MB")


async def _beside_a_stream(server: Server, data: bytes) -> str:
    stream = asyncio.create_task(post(server.port, body("say 150 20")))
    await asyncio.sleep(0.2)
    answer = await post(server.port, data)
    pause = max(later - earlier for earlier, later in pairwise((await stream).expect_words(150).word_times))
    return f"{answer.status} in {answer.seconds * 1000:.0f} ms, longest pause {pause * 1000:.0f} ms"
