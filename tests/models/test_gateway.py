"""What the Vercel AI Gateway is sent."""

import pytest
from pydantic_ai import Agent

from agentickit_pai import Limits
from tests.support.wire import post, text_of


@pytest.fixture
def sent(provider, endpoint, monkeypatch):
    for variable in ("AI_GATEWAY_API_KEY", "VERCEL_AI_GATEWAY_API_KEY"):
        monkeypatch.setenv(variable, "key")

    def sent(model=None, options=None, **handler):
        provider.will("Hello.")
        assert text_of(post(endpoint(model=model, get_provider_options=lambda: options, **handler))) == "Hello."
        return provider.last

    return sent


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (None, "anthropic/claude-haiku-5.5"),
        ("anthropic/claude-haiku-4-5", "anthropic/claude-haiku-4.5"),
        ("anthropic/claude-haiku-4-5-20251001", "anthropic/claude-haiku-4.5"),
        ("anthropic/claude-opus-5.5-fast", "anthropic/claude-opus-5.5-fast"),
        ("anthropic/claude-opus-5", "anthropic/claude-opus-5"),
        ("alibaba/qwen-3-32b", "alibaba/qwen-3-32b"),
    ],
)
def test_a_model_is_spelled_as_the_gateway_spells_it(model, name, sent):
    assert sent(model)["model"] == name


@pytest.mark.parametrize(
    ("model", "entry"), [("anthropic/claude-haiku-4.5", "anthropic"), ("vercel:anthropic/claude-haiku-4.5", "vercel")]
)
def test_its_own_options_and_the_makers_go_in_provider_options(model, entry, sent):
    makers = {"thinking": {"type": "enabled", "budget_tokens": 2000}, "anthropic_metadata": {"userId": "u7"}}
    options = {
        entry: {**makers, "maxOutputTokens": 8000, "extraBody": {"providerOptions": {"gateway": {"user": "u7"}}}},
        "gateway": {"order": ["bedrock"], "zero_data_retention": True, "byok": {"my_host": [{"apiKey": "k"}]}},
        "openai": {"store": False},
    }

    body = sent(model, options)

    assert body["max_completion_tokens"] == 8000
    assert body["providerOptions"] == {
        "anthropic": {"thinking": {"type": "enabled", "budgetTokens": 2000}, "metadata": {"userId": "u7"}},
        "gateway": {
            "order": ["bedrock"],
            "zeroDataRetention": True,
            "byok": {"my_host": [{"apiKey": "k"}]},
            "user": "u7",
            "caching": "auto",
        },
    }


def test_an_option_that_only_the_responses_api_has_is_passed_on(sent):
    body = sent("openai/gpt-6-luna", {"openai": {"reasoningEffort": "low", "reasoningSummary": "auto"}})

    assert body["reasoning_effort"] == "low"
    assert body["providerOptions"]["openai"] == {"reasoningSummary": "auto", "store": False}


def test_it_is_asked_to_cache_beside_the_agents_own_extra_body(sent):
    body = sent(agent=Agent(model_settings={"extra_body": {"models": ["openai/gpt-6-luna"]}}))

    assert (body["models"], body["providerOptions"]) == (["openai/gpt-6-luna"], {"gateway": {"caching": "auto"}})


def test_caching_can_be_turned_off(sent):
    assert "providerOptions" not in sent(options={"anthropic": {"cache": False}})


def test_a_summary_is_routed_as_the_chat_is(provider, talk, llm, monkeypatch):
    monkeypatch.setenv("AI_GATEWAY_API_KEY", "key")
    options = {"gateway": {"zeroDataRetention": True}}

    talk(model=None, get_provider_options=lambda: options, limits=Limits(context_tokens=2_000)).until_summarized()

    assert all(asked.body["providerOptions"]["gateway"]["zeroDataRetention"] for asked in provider.received)
