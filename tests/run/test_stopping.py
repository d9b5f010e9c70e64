"""However and whenever a run is cancelled, it ends, and so does its request to the provider."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from itertools import count

import pytest
from pydantic_ai import Agent
from pydantic_ai.conversation_store import InMemoryConversationStore

from agentickit_pai import create_pilot_handler
from agentickit_pai.runtime.timings import Timings
from tests.tracing.chat import call, post, scripted, user

# A cancellation that is lost must fail these tests, and not be made up for by the next one.
ONCE = Timings(cleanup=3_600)
PATIENCE = 30


class SilentProvider:
    """It shares the handler's event loop, so each turn of the loop is the same moment in every run."""

    def __init__(self):
        self.requests = 0
        self.connections = set()

    async def serve(self, reader, writer):
        self.connections.add(asyncio.current_task())
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            await reader.readuntil(b"\r\n\r\n")
            self.requests += 1
            writer.write(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n")
            await reader.read()
        writer.close()


@asynccontextmanager
async def silent_provider(monkeypatch):
    provider = SilentProvider()
    async with await asyncio.start_server(provider.serve, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        for name in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{name}_BASE_URL", url)
            monkeypatch.setenv(f"{name}_API_KEY", "key")
        yield provider


async def turns_of_the_loop(number):
    for _ in range(number):
        await asyncio.sleep(0)


def turn(chat_id):
    return {"id": chat_id, "messages": [{**user("Go"), "id": "first"}]}


def stored(**options):
    return create_pilot_handler(chats=InMemoryConversationStore(), user=lambda _: "ada", **options)


async def press_stop(app, chat_id, moment):
    async def stop():
        await moment()
        assert (await post(app, {"op": "stop", "id": chat_id})).status == 204

    await asyncio.gather(post(app, turn(chat_id)), stop())


async def leave(app, chat_id, moment):
    await post(app, turn(chat_id), leave_when=moment)


async def cancel_the_request(app, chat_id, moment):
    request = asyncio.create_task(post(app, turn(chat_id)))
    await moment()
    request.cancel()
    await asyncio.wait((request,))


@pytest.mark.parametrize(
    ("model", "create", "interrupt"),
    [
        ("openai/local", stored, press_stop),
        ("openai/local", stored, cancel_the_request),
        ("openai/local", create_pilot_handler, cancel_the_request),
        ("openai/local", create_pilot_handler, leave),
        ("anthropic/claude-haiku-4-5", create_pilot_handler, leave),
    ],
)
def test_at_each_moment_until_the_provider_has_answered(monkeypatch, model, create, interrupt):
    async def try_each_moment():
        async with silent_provider(monkeypatch) as provider:
            # The options are asked for just before each run, and after all that is done on threads.
            about_to_run = asyncio.Event()
            app = create(model=model, _timings=ONCE, get_provider_options=about_to_run.set)

            async def moment():
                await about_to_run.wait()
                about_to_run.clear()
                await turns_of_the_loop(number)

            for number in count():
                async with asyncio.timeout(PATIENCE):
                    await interrupt(app, f"chat-{number}", moment)
                    await asyncio.gather(*provider.connections)
                if provider.requests > 20:
                    return

    asyncio.run(try_each_moment())


def test_a_stop_ends_a_tool_that_swallows_its_cancellation():
    agent, started, swallowed = Agent(scripted(call("sync"))), asyncio.Event(), []

    @agent.tool_plain
    async def sync():
        started.set()
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        swallowed.append(True)
        await asyncio.Event().wait()

    async def stop_and_get():
        app = stored(agent=agent, _timings=Timings(cleanup=0.01))
        async with asyncio.timeout(PATIENCE):
            await press_stop(app, "chat", started.wait)
        return await post(app, {"op": "get", "id": "chat"})

    chat = json.loads(asyncio.run(stop_and_get()).text)

    assert (swallowed, chat["running"], "may have taken effect" in str(chat["messages"])) == ([True], False, True)
