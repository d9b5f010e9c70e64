"""Each model of a fallback is sent what it would be sent alone."""

import json

import pytest
from pydantic_ai import Agent
from pydantic_ai.capabilities import ModelFallback
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.wrapper import WrapperModel

from agentickit_pai import Limits
from tests.support.providers import KEYS, Answer, Call
from tests.support.strict import check_anthropic
from tests.support.talk import long
from tests.support.wire import ADD_TODO, assistant, post, stored_call, text_of, user

OPUS, HAIKU = "anthropic:claude-opus-5-5", "anthropic:claude-haiku-4-5"
GPT, OLLAMA, GATEWAY = "openai:gpt-6-luna", "ollama:qwen3", "vercel:anthropic/claude-haiku-4.5"
DOWN = Answer(status=503, error="Down.")
WAYS = {
    "model": lambda first, second: {"model": FallbackModel(first, second)},
    "nested": lambda first, second: {"model": WrapperModel(FallbackModel(first, FallbackModel(WrapperModel(second))))},
    "capability": lambda first, second: {"model": None, "agent": Agent(first, capabilities=[ModelFallback(second)])},
}
OPTIONS = {
    "anthropic": {"thinking": {"type": "adaptive"}, "effort": "low", "metadata": {"userId": "u7"}},
    "openai": {"reasoningEffort": "low", "maxOutputTokens": 900},
    "gateway": {"sort": "ttft"},
}


@pytest.fixture(autouse=True)
def keys(provider, monkeypatch):
    for variable in (*KEYS.values(), "VERCEL_AI_GATEWAY_API_KEY"):
        monkeypatch.setenv(variable, "key")
    monkeypatch.setenv("OLLAMA_BASE_URL", f"{provider.url}/v1")


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("options", [None, OPTIONS], ids=["defaults", "options"])
@pytest.mark.parametrize("models", [(OPUS, HAIKU), (GPT, OPUS), (OLLAMA, GPT), (GATEWAY, HAIKU), (GPT, GATEWAY)])
def test_each_model_gets_its_own_settings(models, options, way, provider, endpoint):
    provider.will(DOWN, "Hello.", "Hello.", "Hello.")

    answer = text_of(post(endpoint(**WAYS[way](*models), get_provider_options=lambda: options)))

    for model in models:
        post(endpoint(model=model, get_provider_options=lambda: options))
    bodies = [asked.body for asked in provider.received]
    assert (answer, bodies[:2]) == ("Hello.", bodies[2:])


def test_an_older_claude_is_spared_what_is_meant_for_a_newer_one(provider, endpoint, caplog):
    provider.will(DOWN, "Hello.")

    assert text_of(post(endpoint(model=FallbackModel(OPUS, HAIKU), get_provider_options=lambda: OPTIONS))) == "Hello."
    assert (provider.received[0].body["output_config"], provider.last["metadata"]) == (
        {"effort": "low"},
        {"user_id": "u7"},
    )
    assert "claude-haiku-4-5 cannot think adaptively" in caplog.text


def test_a_mistake_in_the_second_models_options_shows_before_it_is_needed(provider, endpoint):
    url = endpoint(model=FallbackModel(HAIKU, GPT), get_provider_options=lambda: {"openai": {"reasoningEfort": "low"}})

    assert 'Did you mean "openai_reasoning_effort"?' in post(url).json()["error"]["message"]


def test_an_option_for_one_of_a_providers_two_apis_goes_to_that_one(provider, endpoint):
    provider.will(DOWN, "Hello.")
    options = {"openai": {"truncation": "auto"}}

    post(endpoint(model=FallbackModel("openai-chat:gpt-6-luna", GPT), get_provider_options=lambda: options))

    assert [asked.body.get("truncation") for asked in provider.received] == [None, "auto"]


def test_a_models_own_deadline_hands_over_to_the_next(provider, endpoint):
    provider.intercept = lambda body: Answer("Late.", stall_at=0) if "claude" in body["model"] else Answer("Hello.")
    url = endpoint(model=FallbackModel(HAIKU, GPT), get_provider_options=lambda: {"anthropic": {"requestTimeout": 0.2}})

    assert text_of(post(url)) == "Hello."


@pytest.mark.parametrize("way", WAYS)
def test_the_second_model_gets_call_ids_that_it_accepts(way, provider, endpoint):
    provider.will(DOWN, "Hello.")
    call = stored_call(toolCallId="functions.add_todo:0", input={"text": "Milk"}, output="Done.")

    post(endpoint(**WAYS[way](GPT, HAIKU)), user("Add milk."), assistant(call), user("Thanks."))

    check_anthropic(provider.last)


def test_reasoning_goes_back_only_to_the_model_that_wrote_it(provider, talk):
    provider.will(DOWN, Answer(Call("add_todo", {"text": "Milk"}), thinks="MUSING"), DOWN, "Added.")
    chat = talk({"tools": {"add_todo": ADD_TODO}}, model=FallbackModel(OLLAMA, OPUS))
    chat.say("Add milk.")

    assert text_of(chat.answer("Done.")) == "Added."
    assert ["MUSING" in json.dumps(asked.body) for asked in provider.received[2:]] == [False, True]


def test_a_summary_is_written_with_the_settings_of_the_model_that_writes_it(provider, llm, talk):
    answer = provider.intercept
    provider.intercept = lambda body: DOWN if "opus" in body["model"] else answer(body)
    chat = talk(model=FallbackModel(OPUS, HAIKU), limits=Limits(context_tokens=1_500))

    chat.until_summarized()

    assert "NOTES" in llm.prompt


def test_the_chat_is_fitted_to_the_smallest_window(llm, talk):
    chat = talk(model=FallbackModel("openai-chat:gpt-6-luna", "vercel:openai/gpt-4"))
    chat.say(long("Question 0.", 5_000))
    chat.say(long("Question 1.", 2_500))

    assert len(chat.summaries) == 1
