"""Bodies and tools' results at their limits, with 1 GB of memory and a stream running beside them."""

import asyncio
import json
import resource
import statistics
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from secrets import token_hex
from time import perf_counter

import httpx2

from agentickit_pai import Limits
from agentickit_pai.schemas.page import MOST_SCHEMAS

from .bodies import body, exchange, question, tools
from .client import Answer, post, posted
from .model_calls import model_calls
from .processes import Server, serving

_LIMITS = Limits()
_TRIES = 3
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
    "tools": (_LIMITS.tools, lambda count: _small(tools=tools(count, token_hex(4)))),
    "instructions": (_LIMITS.instructions, lambda count: _small(instructions=["a" * 4096] * count)),
    "instruction characters": (_LIMITS.instruction_characters, lambda count: _small(instructions=["a" * count] * 64)),
    "JSON nesting": (_LIMITS.json_depth, _nested),
}


_RESULTS = {"million_ints": True, "million_dicts": True, "most_ints": False, "most_dicts": False, "most_text": False}
"""The tools of `servers/large_results.py`, and whether the page gets the result cut."""


async def limits(provider: Server) -> None:
    # With a smaller window, most of these bodies would be summarised or refused before the model was asked.
    with serving("ours", provider, WINDOW=str(_LIMITS.body_bytes)) as server:
        await _prepare(server)
        for name, (limit, build) in _CASES.items():
            for size, amount in {"a quarter": limit // 4, "all": limit, "one past": limit + 1}.items():
                answer, outcome = await _measure(server, provider, [build(amount) for _ in range(_TRIES)])
                print(f"limits: {name}: {size}: {outcome}")
                if amount <= limit:
                    answer.expect_words(1)
                elif answer.status not in (400, 413):
                    raise SystemExit("It was not refused.")
        print(f"limits: peak memory {server.peak_mb:.0f} MB")


async def results(provider: Server) -> None:
    """A server tool returns a million items, or as much as `Limits.result_characters` lets through whole."""
    characters = str(_LIMITS.result_characters)
    with tempfile.TemporaryDirectory() as folder:
        for mode, store in {"the page's": {}, "stored": {"CHATS": f"sqlite:///{folder}/chats.db"}}.items():
            with serving("large_results", provider, RESULT_CHARACTERS=characters, **store) as server:
                await _prepare(server)
                for tool, is_cut in _RESULTS.items():
                    bodies = [body(f"do {tool}", tool_count=1, turns=0, id=f"{tool} {n}") for n in range(_TRIES)]
                    answer, outcome = await _measure(server, provider, bodies)
                    print(f"results: {mode}: {tool}: {outcome}, {len(answer.data) / 1000:.0f} kB to the page")
                    if (b"Cut here" in answer.expect_words(100).data) != is_cut:
                        raise SystemExit(f"The result was {'not ' if is_cut else ''}cut.")


async def _prepare(server: Server) -> None:
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (2**30, 2**30))
    await post(server.port, _small())


async def _measure(server: Server, provider: Server, bodies: Sequence[bytes]) -> tuple[Answer, str]:
    """The last answer, and the medians of all."""
    async with httpx2.AsyncClient() as client:
        await model_calls(client, provider)
        tries = [await _beside_a_stream(server, data) for data in bodies]
        summaries = sum(call.is_summary for call in await model_calls(client, provider)) // len(bodies)
    wait = statistics.median(answer.seconds for answer, _ in tries) * 1000
    pause = statistics.median(pause for _, pause in tries) * 1000
    answer = tries[-1][0]
    outcome = f"{answer.status} in {wait:.0f} ms, longest pause {pause:.0f} ms"
    return answer, outcome + (f", calls for a summary: {summaries}" if summaries else "")


async def _beside_a_stream(server: Server, data: bytes) -> tuple[Answer, float]:
    """And the longest pause of the other stream, which goes on however long the answer takes."""
    chat = token_hex(8)
    async with posted(server.port, body("say 100000 20", turns=0, id=chat)) as stream:
        await stream.readuntil(b" word")
        times = [perf_counter()]
        answering = asyncio.create_task(post(server.port, data))
        words_afterwards = 0
        while words_afterwards < 10:
            await stream.readuntil(b" word")
            times.append(perf_counter())
            words_afterwards += answering.done()
    # The run of a stored chat outlives its page. Any other endpoint refuses this, and no harm is done.
    async with httpx2.AsyncClient() as client:
        await client.post(f"http://127.0.0.1:{server.port}", json={"op": "stop", "id": chat})
    return await answering, max(later - earlier for earlier, later in pairwise(times))
