"""A server that repeats its totals in each chunk is billed once."""

import pytest
from pydantic_ai import Agent, RunContext
from pydantic_ai.models.fallback import FallbackModel

from agentickit_pai import Limits
from tests.support.odd_streams import MISTRAL, Odd, odd_streams  # noqa: F401
from tests.support.providers import Answer, Call
from tests.support.wire import frames, post

pytestmark = pytest.mark.usefixtures("odd_streams")


def repeating(*, ends_in_zeros=False):
    def change(event):
        is_last = bool(event["choices"][0]["finish_reason"])
        read, written = (0, 0) if is_last and ends_in_zeros else (30, 7 if is_last or ends_in_zeros else 3)
        usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        return {**event, "usage": usage, "x_groq": {"usage": usage}}

    return Odd(change, "One ", "two ", "three.")


def tokens_in(used):
    return [(each["input_tokens"], each["output_tokens"], each["estimated"]) for each in used]


@pytest.mark.parametrize("ends_in_zeros", [False, True])
@pytest.mark.parametrize(
    "model",
    [
        "ollama/qwen3",
        "openrouter/qwen/qwen3-coder",
        "groq/openai/gpt-oss-120b",
        MISTRAL,
        "openai-chat:gpt-6-luna",
        lambda: FallbackModel("openai-chat:gpt-6-luna", "test"),
    ],
)
def test_in_a_step(model, ends_in_zeros, provider, endpoint):
    used = []
    provider.will(repeating(ends_in_zeros=ends_in_zeros))

    response = post(endpoint(model=model, on_usage=used.append))

    assert tokens_in(used) == [(30, 7, False)]
    assert frames(response)[-1]["messageMetadata"]["usage"]["totalTokens"] == 37


def test_in_a_summary(llm, talk):
    used = []
    llm.summaries = [repeating()]

    talk(model="openai-chat:gpt-6-luna", limits=Limits(context_tokens=1_500), on_usage=used.append).until_summarized()

    calls = 1 + len(llm.asked_for_summaries)
    assert tokens_in(used)[-1] == (30 * calls, 7 * calls, False)


def test_in_an_agent_that_a_tool_runs_on_the_same_model(provider, endpoint):
    async def ask(ctx: RunContext) -> str:
        async with Agent(ctx.model).run_stream("Count.", usage=ctx.usage) as result:
            return await result.get_output()

    used = []
    provider.will(Answer(Call("ask")), repeating(), "Done.")

    post(endpoint(agent=Agent(tools=[ask]), on_usage=used.append))

    assert tokens_in(used) == [(90, 21, False)]
