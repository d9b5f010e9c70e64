"""No provider keeps a copy of a chat where one setting prevents it."""

import pytest
from google.genai import Client
from pydantic_ai import Agent
from pydantic_ai.capabilities import ModelFallback, NativeTool
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.native_tools import CodeExecutionTool, WebSearchTool
from pydantic_ai.providers.google import GoogleProvider
from pydantic_ai.providers.openai import OpenAIProvider

from agentickit_pai import Limits
from tests.support.providers import KEYS, Answer, Call
from tests.support.wire import post, text_of

LUNA, HAIKU = "openai:gpt-6-luna", "anthropic:claude-haiku-4-5"


@pytest.fixture(autouse=True)
def keys(provider, monkeypatch):
    for variable in (*KEYS.values(), "GOOGLE_API_KEY", "AZURE_OPENAI_API_KEY", "VERCEL_AI_GATEWAY_API_KEY"):
        monkeypatch.setenv(variable, "key")
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", "https://acme.openai.azure.com/openai/v1/")


@pytest.fixture
def sent(provider, endpoint):
    def sent(model=None, body=None, **options):
        provider.will("Hello.")
        assert text_of(post(endpoint(model=model, **options), **body or {})) == "Hello."
        return provider.last

    return sent


def at(url):
    return OpenAIProvider(base_url=url, api_key="key")


def stores(provider):
    return [asked.body.get("store") for asked in provider.received]


WAYS = {
    "string": lambda: {"model": "openai/gpt-6-luna"},
    "pydantic-ai's string": lambda: {"model": LUNA},
    "object": lambda: {"model": OpenAIResponsesModel("gpt-6-luna")},
    "wrapper": lambda: {"model": WrapperModel(LUNA)},
    "agent": lambda: {"agent": Agent(LUNA)},
    "allowed": lambda: {"model": HAIKU, "allowed_models": [LUNA], "body": {"model": LUNA}},
    "chat completions": lambda: {"model": "openai-chat:gpt-4.1"},
    "azure": lambda: {"model": "azure-responses:my-deployment"},
    "xai": lambda: {"model": OpenAIResponsesModel("grok-4", provider=at("https://api.x.ai/v1"))},
    "gemini": lambda: {"model": "google/gemini-3.8-flash"},
    "gemini in an agent": lambda: {"agent": Agent("google:gemini-3.8-flash")},
}


@pytest.mark.parametrize("way", WAYS)
def test_a_provider_that_would_store_the_chat_is_told_not_to(way, sent):
    assert sent(**WAYS[way]())["store"] is False


@pytest.mark.parametrize("model", ["openai/gpt-6-luna", "vercel:openai/gpt-6-luna", "xai/grok-4"])
def test_the_gateway_is_told_to_tell_the_maker(model, sent, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.setenv("AI_GATEWAY_API_KEY", "key")

    body = sent(model)

    assert body["providerOptions"] == {"gateway": {"caching": "auto"}, body["model"].split("/")[0]: {"store": False}}


@pytest.mark.parametrize(
    "model", ["groq/openai/gpt-oss-120b", "openrouter/openai/gpt-6-luna", "ollama/qwen3", "azure:gpt-4.1", HAIKU]
)
def test_a_server_that_might_refuse_the_field_is_not_sent_it(model, sent):
    assert "store" not in sent(model)


def test_a_profile_can_say_that_a_responses_server_refuses_the_field(sent):
    model = OpenAIResponsesModel("qwen3", profile={"openai_unsupported_model_settings": ["openai_store"]})

    assert "store" not in sent(model)


@pytest.mark.parametrize("by", ["model", "wrapped model", "capability"])
def test_each_fallback_is_sent_what_suits_it(by, provider, endpoint):
    stored = OpenAIResponsesModel("gpt-6-luna", settings={"openai_store": True})
    models = [HAIKU, LUNA, OpenAIChatModel("qwen3", provider=at("http://vllm.test/v1")), stored]
    options = {
        "model": {"model": FallbackModel(*models)},
        "wrapped model": {"model": WrapperModel(FallbackModel(*models))},
        "capability": {"model": None, "agent": Agent(HAIKU, capabilities=[ModelFallback(*models[1:])])},
    }
    provider.will(*[Answer(status=503)] * 3, "Hello.")

    assert text_of(post(endpoint(**options[by]))) == "Hello."
    assert stores(provider) == [None, False, None, True]


def test_an_apps_wrapper_keeps_its_own_state_and_its_model(sent):
    class Counting(WrapperModel):
        calls = 0

        def request_stream(self, *arguments):
            self.calls += 1
            return super().request_stream(*arguments)

    model = Counting(inner := OpenAIResponsesModel("gpt-6-luna"))

    assert (sent(model)["store"], model.calls, model.wrapped is inner) == (False, 1, True)


@pytest.mark.parametrize(
    ("settings", "store"),
    [
        ({"openai_store": True}, True),
        ({"extra_body": {"store": True}}, True),
        ({"openai_previous_response_id": "auto"}, None),
        ({"openai_conversation_id": "conv_1"}, None),
        ({"extra_body": {"conversation": "conv_1"}}, None),
        ({"openai_background": True}, None),
        ({"openai_background": False}, False),
    ],
)
def test_the_apps_own_choice_wins_and_so_does_a_setting_that_needs_storage(settings, store, sent):
    assert sent(agent=Agent(LUNA, model_settings=settings)).get("store") is store
    assert sent(OpenAIResponsesModel("gpt-6-luna", settings=settings)).get("store") is store
    assert sent(LUNA, get_provider_options=lambda: {"openai": settings}).get("store") is store


def test_the_apps_own_choice_wins_through_the_gateway(sent):
    body = sent("vercel:openai/gpt-6-luna", get_provider_options=lambda: {"vercel": {"store": True}})

    assert body["providerOptions"]["openai"] == {"store": True}


@pytest.mark.parametrize(
    ("options", "store"), [({"http_options": {"extra_body": {"store": True}}}, True), ({"vertexai": True}, None)]
)
def test_a_gemini_client_may_ask_for_storage_and_google_cloud_is_not_sent_the_field(options, store, sent):
    provider = GoogleProvider(client=Client(api_key="key", **options))

    assert sent(GoogleModel("gemini-3.8-flash", provider=provider)).get("store") is store


@pytest.mark.parametrize(("tool", "store"), [(CodeExecutionTool(), None), (WebSearchTool(), False)])
def test_a_tool_whose_results_only_openai_holds_needs_storage(tool, store, sent):
    assert sent(agent=Agent(LUNA, capabilities=[NativeTool(tool)])).get("store") is store


def test_a_summary_is_not_stored_either(provider, talk, llm):
    talk(model=LUNA, limits=Limits(context_tokens=2_000)).until_summarized()

    assert llm.asked_for_summaries
    assert set(stores(provider)) == {False}


@pytest.fixture
def two_turns(provider, talk):
    """The first has a server tool's step. Gives the input of the step after it, and of the next turn."""

    def two_turns(signature, options=dict):
        thinking = Answer("Looking.", Call("look"), thinks="I should look.")
        thinking.signature = signature
        provider.will(thinking, "Seen.", "Welcome.")
        agent = Agent(LUNA)
        agent.tool_plain(lambda: "A cat.", name="look")
        chat = talk(model=None, agent=agent, get_provider_options=options)
        assert (text_of(chat.say("Look")), text_of(chat.say("Thanks"))) == ("Looking.Seen.", "Welcome.")
        return [asked.body["input"] for asked in provider.received[1:]]

    return two_turns


def test_reasoning_carries_over_between_steps_and_turns(provider, two_turns):
    for items in two_turns("c2VjcmV0"):
        assert [item["encrypted_content"] for item in items if item.get("type") == "reasoning"] == ["c2VjcmV0"]
    assert stores(provider) == [False] * 3


def test_reasoning_that_came_without_its_content_is_left_out_with_the_ids_that_depend_on_it(provider, two_turns):
    for items in two_turns(None):
        assert [item for item in items if "id" in item or "I should look." in str(item)] == []
    assert stores(provider) == [False] * 3


def test_a_chat_that_openai_stored_goes_on_without_naming_what_it_stored(provider, two_turns):
    options = iter([{"openai": {"store": True}}, {}])

    while_stored, afterwards = two_turns(None, lambda: next(options))

    assert ("rs_1" in str(while_stored), "rs_1" in str(afterwards)) == (True, False)
    assert stores(provider) == [True, True, False]
