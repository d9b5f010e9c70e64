"""A provider that says nothing in mid-reply is given up on."""

import asyncio
import re

import pytest
from pydantic_ai import Agent
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.test import TestModel

from agentickit_pai import Limits
from tests.support.providers import KEYS, Answer, Call
from tests.support.serving import until
from tests.support.talk import long
from tests.support.wire import frames, post, text_of


def test_the_reply_ends_with_what_was_said_and_the_chat_goes_on(provider, llm, talk):
    provider.will(Answer("Once ", "upon", stall_at=2))
    chat = talk(limits=Limits(silence_seconds=0.5))

    response = chat.say("Tell me.")

    assert (text_of(response), "timed out" in frames(response)[-1]["errorText"]) == ("Once ", True)
    until(lambda: provider.open_streams == 0)
    assert (text_of(chat.say("Go on.")), "Once" in llm.prompt) == ("Fine.", True)


def test_a_slow_tool_is_not_silence(provider, llm, talk):
    async def wait():
        await asyncio.sleep(0.7)

    provider.will(Answer("Wait. ", Call("wait")))

    assert text_of(talk(agent=Agent(tools=[wait]), limits=Limits(silence_seconds=0.5)).say("Go")) == "Wait. Fine."


def test_a_summary_that_falls_silent_has_failed(llm, talk):
    llm.summaries = [Answer("Half", "way", stall_at=2)]
    chat = talk(limits=Limits(context_tokens=1_500, silence_seconds=0.5))
    chat.say(long("Question 0.", 800))

    response = chat.say(long("Question 1.", 500))

    assert (text_of(response), llm.summaries, chat.summaries) == ("Fine.", [], [])


@pytest.mark.parametrize(
    ("model", "after"),
    [
        ("anthropic/claude-opus-5-5", 2),
        ("openrouter/openai/gpt-6-luna", 0),
        pytest.param("anthropic/claude-opus-5-5", 1, marks=pytest.mark.full),
        pytest.param("openai:gpt-6-luna", 1, marks=pytest.mark.full),
        pytest.param("groq/openai/gpt-oss-120b", 2, marks=pytest.mark.full),
        pytest.param("mistral/mistral-small-latest", 1, marks=pytest.mark.full),
    ],
)
def test_a_model_that_sends_only_keep_alives_while_it_thinks_is_waited_for(
    model, after, provider, endpoint, monkeypatch
):
    monkeypatch.setenv(KEYS[re.split("[/:]", model)[0]], "key")
    limits = Limits(first_event_seconds=1, silence_seconds=1)
    # With this option, pydantic-ai sends the request through a copy of the client.
    url = endpoint(model=model, limits=limits, get_provider_options=lambda: {"groq": {"maxRetries": 1}})
    provider.will(Answer("Forty-two.", thinks="Hm.", stall_at=after).but(keep_alives=30))

    assert text_of(post(url)) == "Forty-two."


def test_keep_alives_alone_do_not_hold_a_reply_for_ever(provider, endpoint):
    provider.will(Answer("Once ", "upon", stall_at=2).but(keep_alives=10_000))

    response = post(endpoint(limits=Limits(silence_seconds=0.3, run_seconds=0.6)))

    assert "timed out" in frames(response)[-1]["errorText"]


def test_a_silent_model_hands_over_to_the_next(provider, endpoint, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    provider.will(Answer("Late.", stall_at=1))
    model = FallbackModel("anthropic:claude-haiku-4-5", TestModel(custom_output_text="Hello."))

    assert text_of(post(endpoint(model=model, limits=Limits(first_event_seconds=0.5)))) == "Hello."
