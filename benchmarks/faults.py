"""Stored chats behind nginx, while workers are killed and Redis and PostgreSQL restart. Every count must be 0."""

import asyncio
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from itertools import cycle
from pathlib import Path

import httpx2

from tests.support.postgres import Postgres, running_postgres

from . import cluster
from .impatient_page import ImpatientPage, Tally
from .processes import Server, serving

_CHATS, _TURNS_EACH = 20, 25
_SECONDS_BETWEEN_FAULTS = 4
_SECONDS_TO_REST = 20


async def faults(provider: Server) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(running_postgres())
        redis = stack.enter_context(cluster.Restartable(cluster.redis))
        shared = {"CHATS": postgres.url, "REDIS": f"redis://127.0.0.1:{redis.port}", "RUNS": str(folder / "runs")}
        worker = partial(serving, "stored_worker", provider, **shared)
        one, two = (stack.enter_context(cluster.Restartable(worker)) for _ in range(2))
        proxy = stack.enter_context(cluster.nginx(folder, [one.port, two.port]))
        breakages = {
            "SIGKILL to worker 1": one.kill_and_start,
            "Redis restart": redis.kill_and_start,
            "SIGTERM to worker 1": one.terminate_and_start,
            "PostgreSQL restart": partial(_restart, postgres),
            "SIGKILL to worker 2": two.kill_and_start,
        }
        tally = Tally()
        lost, running = await _play(proxy.port, tally, breakages)
        runs = Counter((folder / "runs").read_text().splitlines()) + tally.browser_runs

    del tally.acts["none"]
    print(f"faults: {_CHATS * _TURNS_EACH} turns and {runs.total()} tool runs, with {dict(sorted(tally.acts.items()))}")
    counts = {
        "acknowledged messages lost": lost,
        "words missing or doubled": tally.wrong_words,
        "tools run twice": sum(count > 1 for count in runs.values()),
        "chats left running": running,
    }
    print(f"faults: {counts}")
    if any(counts.values()):
        raise SystemExit(1)


async def _play(port: int, tally: Tally, breakages: Mapping[str, Callable[[], None]]) -> tuple[int, int]:
    """How many acknowledged messages are lost afterwards, and how many chats are still running."""
    async with httpx2.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=90) as client:
        pages = [ImpatientPage(client, f"chat-{number}", tally) for number in range(_CHATS)]

        async def talk(page: ImpatientPage) -> None:
            for number in range(_TURNS_EACH):
                await page.take_turn(number)

        talking = asyncio.gather(*map(talk, pages))
        for name, breakage in cycle(breakages.items()):
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.shield(talking), _SECONDS_BETWEEN_FAULTS)
                break
            tally.acts[name] += 1
            await asyncio.to_thread(breakage)

        await asyncio.sleep(_SECONDS_TO_REST)
        chats = [await page.get() for page in pages]
    stored = {message["id"] for chat in chats for message in chat["messages"]}
    return sum(len(page.acknowledged - stored) for page in pages), sum(chat["running"] for chat in chats)


def _restart(postgres: Postgres) -> None:
    postgres.stop()
    time.sleep(2)
    postgres.start()
