"""A summary that did not end as it should never takes the place of a chat, and the chat goes on."""

import json
import re

import pytest
from pydantic_ai import Agent, ModelResponse, TextPart
from pydantic_ai.capabilities import CompactionThreshold, RaiseContentFilterError
from pydantic_ai.models.anthropic import AnthropicCompaction
from pydantic_ai.models.function import FunctionModel
from pydantic_ai_harness.compaction import SummarizingCompaction

from agentickit_pai import Limits
from tests.support.odd_streams import ending, odd_streams  # noqa: F401
from tests.support.providers import Answer
from tests.support.talk import long
from tests.support.wire import text_of

pytestmark = pytest.mark.usefixtures("odd_streams")

SMALL = Limits(context_tokens=1_500)
TOO_LONG = Answer(status=400, error="prompt is too long")
UNFINISHED = {
    "length": lambda: ending("length", "Facts: the locker co"),
    "filter": lambda: ending("content_filter", "Facts: the locker co"),
    "empty": lambda: Answer(" "),
}


def two_turns(chat):
    chat.say(long("The locker code is 4417.", 800))
    return chat.say(long("Question 1.", 500))


@pytest.mark.parametrize("how", UNFINISHED)
@pytest.mark.parametrize("model", ["ollama/qwen3", "anthropic/claude-haiku-4-5", "openai/gpt-6-luna"])
def test_the_model_gets_the_whole_chat(model, how, provider, llm, talk):
    llm.summaries = [UNFINISHED[how]() for _ in range(2)]
    chat = talk(model=model, limits=SMALL)

    assert (text_of(two_turns(chat)), chat.summaries) == ("Fine.", [])
    assert "4417" in json.dumps(provider.last)


def test_one_that_ran_out_of_tokens_is_asked_for_again_at_half_the_length(llm, talk):
    llm.summaries = [UNFINISHED["length"]()]

    two_turns(talk(limits=SMALL))

    assert [re.search(r"at most (\d+) words", asked)[1] for asked in llm.asked_for_summaries] == ["112", "56"]
    assert ("NOTES-1" in llm.prompt, "locker" in llm.prompt) == (True, False)


def test_what_keeps_the_replies_short_does_not_cut_a_summary(provider, llm, talk):
    options = {"openai": {"max_tokens": 50, "stop_sequences": ["\n\n"]}}

    two_turns(talk(limits=SMALL, get_provider_options=lambda: options))

    sent = [(asked.body["max_completion_tokens"], asked.body.get("stop")) for asked in provider.received]
    assert sent == [(50, ["\n\n"]), (448, None), (50, ["\n\n"])]


@pytest.mark.parametrize("how", UNFINISHED)
def test_a_chat_that_no_longer_fits_goes_on_from_an_excerpt(how, llm, talk):
    llm.summaries = [UNFINISHED[how]() for _ in range(50)]
    llm.longest, llm.refusal = 5_500, TOO_LONG

    assert text_of(two_turns(talk(limits=SMALL))) == "Fine."
    assert [text in llm.prompt for text in ("Only this excerpt", "4417", "Facts")] == [True, True, False]


@pytest.mark.parametrize("reason", ["length", "content_filter"])
@pytest.mark.parametrize("longest", [None, 5_500], ids=["whole", "refused"])
def test_a_chat_goes_on_when_the_agents_own_summary_is_cut_off(reason, longest, llm, talk):
    cut_off = FunctionModel(lambda *_: ModelResponse([TextPart("THEIRS")], finish_reason=reason))
    theirs = SummarizingCompaction(cut_off, keep_messages=1, summarization_capabilities=[RaiseContentFilterError()])
    agent = Agent(capabilities=[CompactionThreshold(tokens=1_000), theirs])
    llm.longest, llm.refusal = longest, TOO_LONG
    chat = talk(agent=agent, max_steps=1)
    chat.say(long("The locker code is 4417.", 800))

    assert text_of(chat.say(long("Question 1.", 1_000))) == "Fine."
    assert [text in llm.prompt for text in ("THEIRS", "4417", "NOTES")] == [False, not longest, bool(longest)]


@pytest.mark.parametrize(
    "answer",
    [lambda: Answer("Noted.").but(compaction=" "), lambda: ending("length").but(compaction="The locker co")],
    ids=["empty", "cut off"],
)
def test_a_providers_own_is_not_kept_either(answer, provider, llm, talk):
    provider.will("Noted.", answer())
    chat = talk(model="anthropic/claude-sonnet-4-6", agent=Agent(capabilities=[AnthropicCompaction()]))
    two_turns(chat)

    chat.say("What is the code?")

    assert (chat.summaries, "4417" in llm.prompt, '"compaction"' in llm.prompt) == ([], True, False)
