"""A call that may succeed later is sent three times at most, whoever the provider is."""

import pytest
from openai import AsyncOpenAI
from pydantic_ai import Agent
from pydantic_ai.capabilities import RetryOnModelErrors
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from agentickit_pai import Limits
from tests.support.odd_streams import MISTRAL, MODELS
from tests.support.providers import KEYS, Answer
from tests.support.wire import post, text_of

CLAUDE, GEMINI = "anthropic/claude-haiku-4-5", "google/gemini-3.8-flash"


@pytest.fixture(autouse=True)
def retries(provider, timings, monkeypatch):
    timings.retry_pauses = (0,) * 10
    for variable in KEYS.values():
        monkeypatch.setenv(variable, "key")


def refusal(status=503, **headers):
    return Answer(status=status, error="Not now.").but(headers={"retry-after-ms": "1", **headers})


def overloaded(*parts, at=1):
    return Answer(*parts).but(overloaded_at=at)


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("model", [*MODELS, "google:gemini-3.8-flash", lambda: FallbackModel("mistral:mistral-small")])
def test_a_busy_provider_is_asked_three_times(model, status, provider, endpoint):
    url = endpoint(model=model)
    provider.will(refusal(status), refusal(status), "Hello.", *[refusal(status)] * 9)

    assert text_of(post(url)) == "Hello."
    assert (post(url).json()["error"]["code"], len(provider.received)) == ("provider_busy", 6)


@pytest.mark.parametrize("model", [CLAUDE, "openai/gpt-6-luna", "openai-chat:gpt-6-luna"])
@pytest.mark.parametrize("at", [0, 1])
def test_so_is_one_that_fails_once_its_stream_is_open(model, at, provider, endpoint):
    url = endpoint(model=model)
    provider.will(overloaded("No.", at=at), overloaded("No.", at=at), "Hello.", *[overloaded("No.", at=at)] * 9)

    assert text_of(post(url)) == "Hello."
    assert (post(url).status_code, len(provider.received)) == (502, 6)


def test_the_sdks_own_retries_count(provider, endpoint):
    provider.will(*[refusal(), refusal(), overloaded("No.")] * 3)

    assert (post(endpoint(model=CLAUDE)).status_code, len(provider.received)) == (502, 3)


@pytest.mark.parametrize("model", [GEMINI, MISTRAL])
@pytest.mark.parametrize(
    "answer",
    [refusal(400), refusal(401), refusal(**{"x-should-retry": "false"}), refusal(429, **{"retry-after-ms": "3600000"})],
    ids=["invalid", "wrong key", "told not to", "not for an hour"],
)
def test_what_waiting_would_not_mend_is_sent_once(model, answer, provider, endpoint):
    provider.will(answer, "Hello.")

    assert (post(endpoint(model=model)).status_code, len(provider.received)) == (502, 1)


def test_a_provider_that_says_nothing_is_not_waited_for_twice(provider, endpoint):
    provider.will(Answer("Late.", stall_at=0), "Hello.")

    assert post(endpoint(model=MISTRAL, limits=Limits(first_event_seconds=0.5))).status_code == 502


@pytest.mark.parametrize("model", [GEMINI, MISTRAL, CLAUDE])
@pytest.mark.parametrize("count", [0, 4])
def test_an_app_may_choose_the_count(model, count, provider, endpoint):
    provider.will(*[refusal()] * 30)

    post(endpoint(model=model, get_provider_options=lambda: {model.partition("/")[0]: {"maxRetries": count}}))

    assert len(provider.received) == count + 1


def test_a_client_that_makes_no_retries_gets_none(provider, endpoint):
    provider.will(overloaded("No."), "Hello.")
    model = OpenAIChatModel("local", provider=OpenAIProvider(openai_client=AsyncOpenAI(max_retries=0)))

    assert (post(endpoint(model=model)).status_code, len(provider.received)) == (502, 1)


@pytest.mark.parametrize("model", [GEMINI, CLAUDE])
def test_an_agents_own_retries_take_the_place_of_ours(model, provider, endpoint):
    provider.will(*[refusal()] * 30)

    post(endpoint(model=model, agent=Agent(capabilities=[RetryOnModelErrors(max_attempts=4)])))

    assert len(provider.received) == 4


def test_a_summary_is_retried_and_is_not_made_again_for_a_steps_retry(provider, llm, talk):
    answer = provider.intercept

    def busy_once_each(body):
        is_new = [asked.body for asked in provider.received].count(body) == 1
        return refusal() if is_new else answer(body)

    provider.intercept = busy_once_each
    chat = talk(model=MISTRAL, limits=Limits(context_tokens=1_500))

    assert (text_of(chat.until_summarized()), len(chat.summaries)) == ("Fine.", 1)
    assert len(llm.asked_for_summaries) == len(set(llm.asked_for_summaries))
