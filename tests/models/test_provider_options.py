"""`get_provider_options`, as far as the provider's request."""

from itertools import count

import pytest
from pydantic_ai import Agent

from tests.support.providers import KEYS, Answer
from tests.support.wire import ADD_TODO, post, text_of
from tests.test_manual import examples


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


def reply_with(options, provider, endpoint, **handler):
    provider.will("Hello.")
    assert text_of(post(endpoint(get_provider_options=lambda: options, **handler))) == "Hello."
    return provider.last


@pytest.mark.parametrize(
    ("variable", "sent"),
    [
        *((KEYS[prefix], {}) for prefix in ("groq", "openrouter", "google", "mistral")),
        (KEYS["openai"], {"store": False, "reasoning": {"effort": "low"}}),
        (KEYS["anthropic"], {"thinking": {"display": "summarized"}, "output_config": {"effort": "low"}}),
        ("AI_GATEWAY_API_KEY", {"providerOptions": {"anthropic": {"effort": "low"}, "gateway": {"sort": "ttft"}}}),
    ],
)
def test_the_manuals_example_works_with_each_default_model(variable, sent, provider, host, monkeypatch, caplog):
    monkeypatch.setenv(variable, "key")
    provider.will("Hello.")
    module = {}
    exec(next(example for example in examples("docs/reference/models.md") if "get_provider_options" in example), module)

    assert text_of(post(host(module["pilot"]))) == "Hello."
    assert (within(provider.last, sent), caplog.text) == (sent, "")


@pytest.mark.parametrize(
    ("model", "options", "sent"),
    [
        ("anthropic/claude-haiku-4-5", {"metadata": {"userId": "u7"}}, {"metadata": {"user_id": "u7"}}),
        (
            "anthropic/claude-haiku-5-5",
            {"thinking": {"type": "adaptive", "blockBinding": {"prefixMismatchBehavior": "error"}}},
            {"thinking": {"block_binding": {"prefix_mismatch_behavior": "error"}}},
        ),
        (
            "anthropic/claude-haiku-4-5",
            {"contextManagement": {"edits": [{"type": "clear_tool_uses_20250919", "excludeTools": ["myTool"]}]}},
            {"context_management": {"edits": [{"type": "clear_tool_uses_20250919", "exclude_tools": ["myTool"]}]}},
        ),
        ("openrouter/qwen/qwen3", {"provider": {"allowFallbacks": False}}, {"provider": {"allow_fallbacks": False}}),
        ("openrouter/qwen/qwen3", {"reasoning": {"maxTokens": 99}}, {"reasoning": {"max_tokens": 99}}),
        ("openrouter/qwen/qwen3", {"extraBody": {"myField": {"myKey": 1}}}, {"myField": {"myKey": 1}}),
    ],
)
def test_the_keys_inside_an_option_may_be_in_camel_case(model, options, sent, provider, endpoint, monkeypatch):
    prefix = model.partition("/")[0]
    monkeypatch.setenv(KEYS[prefix], "key")

    assert within(reply_with({prefix: options}, provider, endpoint, model=model), sent) == sent


@pytest.mark.parametrize(
    ("options", "display"),
    [
        ({}, None),
        ({"thinking": "low"}, "summarized"),
        ({"thinkingSummary": True}, "summarized"),
        ({"thinking": "low", "thinking_summary": False}, "omitted"),
        ({"thinkingDisplay": "updates"}, "updates"),
        ({"thinking": {"type": "adaptive"}, "thinkingSummary": True}, "summarized"),
        ({"thinking": {"type": "adaptive", "display": "omitted"}, "thinkingSummary": True}, "omitted"),
    ],
)
def test_a_thinking_summary_is_asked_for_beside_drop_block(options, display, provider, endpoint, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")

    thinking = reply_with({"anthropic": options}, provider, endpoint, model=None)["thinking"]

    assert (thinking.get("display"), thinking["block_binding"]) == (display, {"prefix_mismatch_behavior": "drop_block"})


def test_a_thinking_budget_becomes_adaptive_for_a_model_that_takes_none(provider, endpoint, monkeypatch, caplog):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    options = {"anthropic": {"thinking": {"type": "enabled", "budgetTokens": 2000}}}

    thinking = reply_with(options, provider, endpoint, model=None)["thinking"]

    assert (thinking["type"], thinking["display"], "budget_tokens" in thinking) == ("adaptive", "summarized", False)
    assert "takes no thinking budget" in caplog.text


OLD_API = {"extra_headers": {"anthropic-version": "2023-06-01"}}


@pytest.mark.filterwarnings("ignore:Sampling parameters")
@pytest.mark.parametrize(
    ("model", "settings", "is_sent"),
    [
        ("anthropic/claude-haiku-5-5", OLD_API, False),
        ("anthropic/claude-haiku-4-5", OLD_API, True),
        ("anthropic/claude-haiku-4-5", {**OLD_API, "thinking": "low"}, False),
        ("openai/gpt-6-luna", {}, False),
        ("openai/gpt-6-luna", {"openai_reasoning_effort": "none"}, True),
        ("openai/gpt-6-luna", {"thinking": False}, True),
        ("openai/gpt-5.4", {}, True),
        ("openai/gpt-5.4", {"thinking": "low"}, False),
        ("openai/gpt-4.1", {}, True),
        ("openrouter/openai/gpt-6-luna", {}, False),
        ("groq/openai/gpt-oss-120b", {}, True),
    ],
)
def test_a_temperature_is_sent_where_the_manual_says(model, settings, is_sent, provider, endpoint, monkeypatch):
    prefix = model.partition("/")[0]
    monkeypatch.setenv(KEYS[prefix], "key")
    provider.will("One.")
    agent = Agent(model_settings=settings)
    url = endpoint(model=model, agent=agent, get_provider_options=lambda: {prefix: {"temperature": 0.2}})

    assert text_of(post(url)) == "One."
    assert ("temperature" in provider.last) == is_sent
