"""CPU, waiting, memory and uncached prompt bytes, beside the peers."""

import statistics
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass

import httpx2

from .bodies import body, state
from .chats import Chat
from .client import each, post
from .processes import Server, serving

PEERS: tuple[str, ...] = ("ours", "stock", "node")


@dataclass(frozen=True)
class Load:
    tools: int = 20
    turns: int = 5
    words: int = 20
    gap_ms: int = 0
    requests: int = 100
    at_once: int = 1
    rounds: int = 5


LOADS = {
    "turn": Load(),
    "turn-x10": Load(tools=120, turns=50, requests=30),
    "stream": Load(words=300, gap_ms=20, requests=30, at_once=30, rounds=3),
    "crowd": Load(words=100, gap_ms=50, requests=300, at_once=300, rounds=3),
}


async def compare(name: str, provider: Server) -> None:
    with ExitStack() as stack:
        servers = {peer: stack.enter_context(serving(peer, provider)) for peer in (*PEERS, "floor")}
        cpu, wait = await measure(LOADS[name], servers)
        report(f"{name}: CPU a request, ms", cpu)
        report(f"{name}: wait for the first token, ms", wait)
        report(f"{name}: peak memory, MB", {peer: server.peak_mb for peer, server in servers.items()})


async def sink(provider: Server) -> None:
    with tempfile.TemporaryDirectory() as folder, serving("ours", provider, LOG=folder) as logged:  # noqa: SIM117
        with serving("ours", provider) as quiet:
            cpu, _ = await measure(Load(rounds=10), {"log on": logged, "log off": quiet})
    report("sink: CPU a request, ms", cpu)


async def cache(provider: Server) -> None:
    """Twenty turns of two requests, with one state entry that stays and one that changes each turn."""
    projects = {"description": "Every project.", "value": [f"Project {n}, on schedule" for n in range(150)]}
    fresh: dict[str, float] = {}
    for peer in PEERS:
        with serving(peer, provider) as server:
            async with httpx2.AsyncClient(base_url=f"http://127.0.0.1:{server.port}", timeout=60) as client:
                tally = f"http://127.0.0.1:{provider.port}/uncached"
                await client.get(tally)
                chat = Chat(client, peer)
                for turn in range(20):
                    await chat.say("call tool_0", {"projects": projects, **state(turn)})
                fresh[peer] = (await client.get(tally)).json() / 1000
    report("cache: prompt that no prefix cache can serve, kB", fresh)


async def measure(load: Load, servers: Mapping[str, Server]) -> tuple[dict[str, float], dict[str, float]]:
    """The servers take turns in each round, so a change in the machine's load falls on all of them."""
    text = f"say {load.words} {load.gap_ms}"
    bodies = [body(text, tool_count=load.tools, turns=load.turns, revision=n) for n in range(load.requests)]
    cpu: dict[str, list[float]] = {name: [] for name in servers}
    waits: dict[str, list[float]] = {name: [] for name in servers}
    for round_ in range(load.rounds + 1):
        for name, server in servers.items():
            before = server.cpu_ms
            answers = await each(bodies, lambda data, port=server.port: post(port, data), at_once=load.at_once)
            if round_:  # The first warms up.
                cpu[name].append((server.cpu_ms - before) / load.requests)
                waits[name] += [answer.expect_words(load.words).word_times[0] * 1000 for answer in answers]
    return _medians(cpu), _medians(waits)


def _medians(samples: Mapping[str, list[float]]) -> dict[str, float]:
    return {name: statistics.median(values) for name, values in samples.items()}


def report(title: str, figures: Mapping[str, float]) -> None:
    (_, first), *others = figures.items()
    ratios = ", ".join(f"{first / figure:.2f} of {name}" for name, figure in others)
    print(f"{title}: {', '.join(f'{name} {figure:.1f}' for name, figure in figures.items())} ({ratios})")
