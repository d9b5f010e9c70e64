"""`get_provider_options`, as far as the provider's request."""

from itertools import count

import pytest

from tests.support.providers import KEYS, Answer
from tests.support.wire import ADD_TODO, post


@pytest.mark.parametrize(
    ("model", "options", "sent"),
    [
        (
            "openai/gpt-6-luna",
            {"store": False, "parallelToolCalls": False},
            {"store": False, "parallel_tool_calls": False},
        ),
        ("openai/gpt-6-luna", {"reasoningEffort": "low"}, {"reasoning": {"effort": "low"}}),
        ("openai/gpt-6-luna", {"openai_store": False, "max_tokens": 99}, {"store": False, "max_output_tokens": 99}),
        ("groq/openai/gpt-oss-120b", {"reasoningEffort": "low"}, {"reasoning_effort": "low"}),
        ("mistral/mistral-small-latest", {"parallelToolCalls": False}, {"parallel_tool_calls": False}),
        ("ollama/qwen3", {"temperature": 0, "extra_body": {"top_k": 5}}, {"temperature": 0, "top_k": 5}),
        ("openrouter/qwen/qwen3", {"reasoning": {"effort": "low"}}, {"reasoning": {"effort": "low"}}),
        (
            "google/gemini-3.8-flash",
            {"thinkingConfig": {"thinkingBudget": 512}},
            {"generationConfig": {"thinkingConfig": {"thinking_budget": 512}}},
        ),
    ],
)
def test_an_option_reaches_the_provider(model, options, sent, provider, endpoint, monkeypatch):
    prefix = model.partition("/")[0]
    monkeypatch.setenv(KEYS.get(prefix, "UNUSED"), "key")
    provider.will("Hello.")

    url = endpoint(model=model, get_provider_options=lambda: {prefix: options, "another": {"nonsense": 1}})
    post(url, tools={"add_todo": ADD_TODO})

    assert within(provider.last, sent) == sent


def within(value, shape):
    return {key: within(value.get(key), item) for key, item in shape.items()} if isinstance(shape, dict) else value


def test_it_is_called_for_each_request(provider, endpoint):
    seeds = count()

    async def options():
        return {"openai": {"seed": next(seeds)}}

    provider.will("One.", "Two.")
    url = endpoint(get_provider_options=options)
    post(url), post(url)

    assert [asked.body["seed"] for asked in provider.received] == [0, 1]


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"openai": {"reasoningEfort": "low"}}, 'Did you mean "openai_reasoning_effort"?'),
        ({"openai": {"zzz": 1}}, "extra_body"),
        ({"openai": {"topK": 5}}, "would ignore"),
        ({"opnai": {"seed": 1}}, 'Did you mean "openai"?'),
        ({"temperature": 0}, "{provider: {option: value}}"),
        ({"openai": ["store"]}, "{provider: {option: value}}"),
    ],
)
def test_a_wrong_option_is_reported_with_the_remedy(options, remedy, provider, endpoint):
    response = post(endpoint(get_provider_options=lambda: options))

    assert (response.status_code, provider.received) == (500, [])
    assert remedy in response.json()["error"]["message"]


def test_an_option_that_the_model_refuses_is_named(provider, endpoint):
    provider.will(Answer(status=400, error="Unsupported parameter, for account acct-42."))

    response = post(endpoint(get_provider_options=lambda: {"openai": {"reasoningEffort": "low"}}))

    assert "try without it in get_provider_options: openai_reasoning_effort" in response.json()["error"]["message"]
    assert "acct-42" not in response.text
