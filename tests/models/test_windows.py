"""A model has its own window, whatever a gateway or a proxy puts before its name."""

import secrets

import pytest
from pydantic_ai import Agent
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from agentickit_pai import Limits
from agentickit_pai.models.compat import ollama
from tests.support.providers import Answer
from tests.support.talk import long
from tests.support.wire import assistant, post, text_of, user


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


@pytest.mark.parametrize(
    ("listed", "stated", "is_summarized"),
    [(4_096, None, True), (4_096, 32_768, True), (32_768, None, False), (32_768, 4_096, True), ("odd", None, False)],
)
def test_ollama_is_asked_for_its_window(listed, stated, is_summarized, provider, llm, endpoint, monkeypatch):
    monkeypatch.setenv("OLLAMA_BASE_URL", provider.url)
    # The process remembers a server's windows, and all tests share one server.
    name = secrets.token_hex(4)
    windows = {f"{name}:8b": 2_048, f"{name}:latest": listed}
    provider.loaded = {"models": [{"name": each, "context_length": tokens} for each, tokens in windows.items()]}
    url = endpoint(model=f"ollama/{name}", limits=Limits(context_tokens=stated))

    response = post(url, user(long("Old.", 5_000)), assistant("Noted."), user("And now?"))

    assert (text_of(response), bool(llm.asked_for_summaries)) == ("Fine.", is_summarized)


@pytest.fixture
def idle(provider, monkeypatch):
    """The name of a model with a window of 4,096 tokens, which Ollama has not loaded."""
    monkeypatch.setenv("OLLAMA_BASE_URL", provider.url)
    name = secrets.token_hex(4)
    provider.windows = {name: 4_096}
    return name


def test_the_first_call_of_a_process_fits_ollamas_window(idle, llm, endpoint):
    response = post(endpoint(model=f"ollama/{idle}"), user(long("Old.", 5_000)), assistant("Noted."), user("And now?"))

    assert (text_of(response), bool(llm.asked_for_summaries)) == ("Fine.", True)


def test_a_state_that_ollama_would_cut_is_refused_until_its_window_is_raised(
    idle, provider, llm, endpoint, monkeypatch
):
    monkeypatch.setattr(ollama, "_SECONDS_TO_TRUST", 0)
    url, context = endpoint(model=f"ollama/{idle}"), _notes(5_000)

    assert (post(url, context=context).status_code, provider.received) == (413, [])
    provider.loaded, provider.windows = {"models": []}, {idle: 32_768}
    assert text_of(post(url, context=context)) == "Fine."


def _notes(tokens):
    return {"notes": {"description": "Notes", "value": long("Note.", tokens)}}


@pytest.mark.parametrize(
    ("state", "instructions", "message", "cause"),
    [
        (3_000, 2_000, 10, "state is too large"),
        (2_000, 3_000, 10, "instructions and tools are too long"),
        (1_000, 1_000, 3_000, "message is too long"),
    ],
)
def test_parts_that_only_together_overflow_ollamas_window_are_refused(
    state, instructions, message, cause, idle, provider, llm, endpoint
):
    url = endpoint(model=f"ollama/{idle}", system=long("Rules.", instructions))

    response = post(url, user(long("Hi.", message)), context=_notes(state))

    assert (cause in response.json()["error"]["message"], provider.received) == (True, [])


def test_what_ollama_would_cut_goes_to_its_fallback(idle, provider, llm, endpoint):
    model = FallbackModel(f"ollama:{idle}", proxied("large")())

    response = post(endpoint(model=model), user(long("Hi.", 5_000)))

    assert (text_of(response), [each.body["model"] for each in provider.received]) == ("Fine.", ["large"])


def test_ollama_as_a_fallback_is_not_sent_what_it_would_cut(idle, provider, endpoint):
    provider.will(Answer(status=401, error="Wrong key."), "Cut.")
    model = FallbackModel(proxied("large")(), f"ollama:{idle}")

    response = post(endpoint(model=model), user(long("Hi.", 5_000)))

    assert (response.status_code, [each.body["model"] for each in provider.received]) == (502, ["large"])


def test_ollama_is_not_asked_again_at_each_step(idle, provider, llm, endpoint):
    url = endpoint(model=f"ollama/{idle}")
    post(url)
    provider.loaded = {"models": []}

    assert (text_of(post(url)), provider.loaded) == ("Fine.", {"models": []})
