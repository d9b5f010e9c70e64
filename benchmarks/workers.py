"""Two workers behind nginx, round robin, that share Redis. Halfway through the second run, one is killed."""

import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import httpx2

from . import cluster
from .bodies import state
from .chats import Chat
from .client import each
from .processes import Server, free_port, serving

_TURNS = 200


async def workers(provider: Server) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        redis = stack.enter_context(cluster.redis(free_port())).port
        payments = folder / "payments"
        shared = {"REDIS": f"redis://127.0.0.1:{redis}"}
        pair = [stack.enter_context(serving("worker", provider, PAYMENTS=str(payments), **shared)) for _ in range(2)]
        port = stack.enter_context(cluster.nginx(folder, [worker.port for worker in pair])).port

        for title, doomed in (("both up", None), ("one killed", pair[0])):
            payments.write_text("")
            chats = await _run(port, doomed)
            runs = Counter(payments.read_text().split())
            print(
                f"workers: {title}: {len(chats)} of {_TURNS} turns complete, in {sum(c.requests for c in chats)} "
                f"requests; {sum(chat.retries > 0 for chat in chats)} chats retried; the approved tool ran in "
                f"{len(runs)} turns, and at most {max(runs.values())} time in each"
            )


async def _run(port: int, doomed: Server | None) -> list[Chat]:
    async with httpx2.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=60) as client:

        async def turn(number: int) -> Chat:
            if doomed and number == _TURNS // 2:
                doomed.process.kill()
            chat = Chat(client, f"chat-{number}")
            await chat.say("call tool_0 pay tool_1", state(number))
            return chat

        return await each(range(_TURNS), turn, at_once=20)
