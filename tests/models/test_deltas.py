"""Tokens that arrive together go to the page together, with any model, and a crowd loses none."""

import asyncio
import queue

import httpx2
import pytest
from pydantic_ai.models.function import FunctionModel

from agentickit_pai import create_pilot_handler
from tests.support.providers import KEYS, Answer
from tests.support.wire import frames, frames_in, post, text_of, user

WORDS = [f" {number}" for number in range(500)]


@pytest.fixture(autouse=True)
def keys(provider, monkeypatch):
    for variable in KEYS.values():
        monkeypatch.setenv(variable, "key")


@pytest.mark.parametrize(
    "model",
    [
        "ollama/qwen3",
        "openai/gpt-6-luna",
        "groq/openai/gpt-oss-120b",
        "anthropic/claude-haiku-4-5",
        "google/gemini-3.5-flash-lite",
        "openai-chat:gpt-6-luna",
    ],
)
def test_buffered_text_deltas_are_merged(model, provider, endpoint):
    provider.will(Answer(*WORDS))

    deltas = [frame["delta"] for frame in frames(post(endpoint(model=model))) if frame["type"] == "text-delta"]

    assert "".join(deltas).strip() == "".join(WORDS).strip()
    assert len(deltas) < len(WORDS) / 2


def test_a_token_reaches_the_page_though_no_other_follows_it(endpoint):
    arrived = queue.Queue()

    async def stream(messages, info):
        for word in ("One", " two", " three", " four"):
            yield word
            await asyncio.to_thread(arrived.get, timeout=20)

    url, text = endpoint(model=FunctionModel(stream_function=stream)), ""
    with httpx2.stream("POST", url, json={"messages": [user("Count")]}, timeout=30) as response:
        for frame in (frame for line in response.iter_lines() for frame in frames_in([line])):
            if frame["type"] == "text-delta":
                text += frame["delta"]
                arrived.put(None)

    assert text == "One two three four"


def test_a_burst_starts_in_order_and_every_reply_is_whole():
    count, events = 120, []

    async def stream(messages, info):
        events.append(("asked", int(messages[-1].parts[-1].content)))
        for word in WORDS[:30]:
            yield word
            await asyncio.sleep(0)

    async def options():
        events.append(("prepared", None))

    async def burst():
        handler = create_pilot_handler(model=FunctionModel(stream_function=stream), get_provider_options=options)
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(handler), base_url="http://app") as client:
            return await asyncio.gather(*(client.post("/", json={"messages": [user(str(n))]}) for n in range(count)))

    responses = asyncio.run(burst())

    assert {text_of(response) for response in responses} == {"".join(WORDS[:30])}
    assert [number for kind, number in events if kind == "asked"] == list(range(count))
    assert ("prepared", None) in events[events.index(("asked", 0)) :]
