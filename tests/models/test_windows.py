"""A model has its own window, whatever a gateway or a proxy puts before its name."""

import pytest
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from tests.support.talk import long
from tests.support.wire import assistant, post, user


@pytest.fixture(autouse=True)
def keys(provider, monkeypatch):
    for variable in ("AI_GATEWAY_API_KEY", "VERCEL_AI_GATEWAY_API_KEY", "OPENROUTER_API_KEY"):
        monkeypatch.setenv(variable, "key")


def proxied(name):
    return lambda: OpenAIChatModel(name, provider=OpenAIProvider(base_url="http://proxy.test/v1", api_key="key"))


@pytest.mark.parametrize(
    ("model", "tokens", "is_summarized"),
    [
        ("openai/gpt-4", 8_000, True),
        ("anthropic/claude-haiku-4-5", 140_000, False),
        ("anthropic/claude-haiku-4-5", 180_000, True),
        ("vercel:google/gemini-3.8-flash", 180_000, False),
        ("openrouter/openai/gpt-6-luna:nitro", 180_000, False),
        (proxied("my-route/openai/gpt-4"), 8_000, True),
        (proxied("my-route/gpt-4"), 8_000, True),
        ("acme/unheard-of", 90_000, False),
        ("acme/unheard-of", 140_000, True),
    ],
)
def test_a_chat_is_summarised_as_it_nears_that_window(model, tokens, is_summarized, llm, endpoint):
    response = post(endpoint(model=model), user(long("Old.", tokens)), assistant("Noted."), user("And now?"))

    assert (response.status_code, bool(llm.asked_for_summaries)) == (200, is_summarized)


def test_the_agent_is_told_that_window_too(llm, endpoint):
    seen = []
    agent = Agent(instructions=lambda ctx: seen.append(ctx.model.context_window) or "Be brief.")

    post(endpoint(model="anthropic/claude-haiku-4-5", agent=agent))

    assert seen[0] == 200_000
