"""Whether anything piles up: over many requests, and behind a page that stops reading."""

import asyncio
import json
import tempfile
from contextlib import AsyncExitStack

import httpx2

from .bodies import body, tools
from .client import each, post, posted
from .processes import Server, serving

_REQUESTS = 10_000
_CHECK_EVERY = 2_000
_FOLLOWERS = 100
# 10 MB, which is more than the sockets' buffers take.
_LONG_REPLY = "say 1000 10 2000"


async def soak(provider: Server) -> None:
    """No two requests have the same tools, and the page leaves one in ten at its first word."""
    with serving("ours", provider) as server:

        async def one(number: int) -> None:
            if number % 10:
                (await post(server.port, body("say 20 0", tools=tools(20, str(number))))).expect_words(20)
            else:
                async with posted(server.port, body("say 1000 20", tools=tools(20, str(number)))) as reader:
                    await reader.readuntil(b" word")

        await one(1)
        print(f"soak: at rest: {await _held(server)}")
        for start in range(0, _REQUESTS, _CHECK_EVERY):
            await each(range(start, start + _CHECK_EVERY), one, at_once=10)
            print(f"soak: after {start + _CHECK_EVERY:,} requests: {await _held(server)}")


async def stall(provider: Server) -> None:
    """The provider writes without end or pause, to a page that reads nothing."""
    with serving("ours", provider) as server:

        async def stop_reading() -> None:
            async with posted(server.port, body("say 100000000 0")):
                await asyncio.Event().wait()

        await post(server.port, body("say 20 0"))
        print(f"stall: at rest: {await _held(server)}")
        page = asyncio.create_task(stop_reading())
        for _ in range(6):
            before = server.cpu_ms
            await asyncio.sleep(15)
            print(f"stall: 15 s more: {server.memory_mb:.1f} MB, {server.cpu_ms - before:.0f} ms of CPU")
        page.cancel()
        print(f"stall: once the page has left: {await _held(server)}")


async def followers(provider: Server) -> None:
    """One very long stored reply, alone and then with followers that read nothing."""
    for count in (0, _FOLLOWERS):
        with (
            tempfile.TemporaryDirectory() as folder,
            serving("ours", provider, CHATS=f"sqlite:///{folder}/db") as server,
        ):
            await post(server.port, body("say 20 0", id="warm"))
            async with AsyncExitStack() as stack:
                reading = asyncio.create_task(post(server.port, body(_LONG_REPLY)))
                await asyncio.sleep(0.5)
                for _ in range(count):
                    follow = json.dumps({"op": "follow", "id": "chat"}).encode()
                    await (await stack.enter_async_context(posted(server.port, follow))).readuntil(b"200 OK")
                seconds = (await reading).expect_words(2_000_000).seconds
                print(
                    f"followers: {count} stalled: the reply took {seconds:.1f} s, and {server.peak_mb:.0f} MB at most"
                )


async def _held(server: Server) -> str:
    # The provider closes an idle connection after five seconds, and the pool drops it at its next request.
    await asyncio.sleep(6)
    await post(server.port, body("say 1 0"))
    await asyncio.sleep(0.5)
    connections = sum(bool(connection.raddr) for connection in server.process.net_connections())
    async with httpx2.AsyncClient() as client:
        tasks = (await client.get(f"http://127.0.0.1:{server.port}/tasks")).json()
    return f"{server.memory_mb:.1f} MB, {tasks} tasks, {connections} connections"
