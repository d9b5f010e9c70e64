"""What `ApiToolset` costs: beside tools that are written out, and as the API grows."""

import statistics
from collections.abc import Mapping
from contextlib import ExitStack

import httpx2

from .bodies import body
from .client import post
from .cost import report
from .processes import Server, serving

_ROUNDS = 15
_REQUESTS = 25
_MOST_FOR_A_CALL = 1.2
_MOST_FOR_A_LARGE_API = 1.5


async def api(provider: Server) -> None:
    with ExitStack() as stack:
        written, small, large = (
            stack.enter_context(serving("api", provider, TOOLS=tools, OPERATIONS=str(count)))
            for tools, count in (("written", 20), ("generated", 20), ("generated", 1_000))
        )
        first = {"1,000": await _cpu(large, "do", 1), "20": await _cpu(small, "do", 1)}
        report("api: CPU of the first request, which reads the document, ms", first)
        # A small API is not searched, so there a second call takes the search's place, and the steps are as many.
        searching = {"1,000": (large, "do search list_1"), "20": (small, "do list_0 list_1")}
        over = [
            await _compare("a call", {"generated": (small, "do list_1"), "written": (written, "do list_1")})
            > _MOST_FOR_A_CALL,
            await _compare("no call", {"1,000": (large, "do"), "20": (small, "do")}) > _MOST_FOR_A_LARGE_API,
            await _compare("a search and a call", searching) > _MOST_FOR_A_LARGE_API,
        ]
        async with httpx2.AsyncClient() as client:
            readings = (await client.get(f"http://127.0.0.1:{large.port}/readings")).json()
    print(f"api: readings of the document: {len(readings)}. FastAPI took {readings[0] * 1000:.0f} ms to write it.")
    if any(over) or len(readings) != 1:
        raise SystemExit("api: a figure is over its bound.")


async def _compare(title: str, sides: Mapping[str, tuple[Server, str]]) -> float:
    """The two take turns in each round, so a change in the machine's load falls on both."""
    rounds = [{name: await _cpu(*side, _REQUESTS) for name, side in sides.items()} for _ in range(_ROUNDS + 1)]
    # The first round warms up.
    cpu = {name: statistics.median(each[name] for each in rounds[1:]) for name in sides}
    report(f"api: CPU a request with {title}, ms", cpu)
    first, second = cpu.values()
    return first / second


async def _cpu(server: Server, command: str, requests: int) -> float:
    data, before = body(command, tool_count=0), server.cpu_ms
    answers = [await post(server.port, data) for _ in range(requests)]
    used = server.cpu_ms - before
    for answer in answers:
        if answer.expect_words(100).data.count(b'"tool-output-available"') != len(command.split()) - 1:
            raise SystemExit(f"A call failed: {answer.data[:2_000]!r}")
    return used / requests
