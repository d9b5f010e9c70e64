"""A run's chat is freed when it ends. A full garbage collection may be hundreds of requests away."""

import gc

import pytest
from pydantic_ai import Agent

from agentickit_pai.run import RunInput
from tests.support.providers import KEYS, Answer, Call
from tests.support.serving import until
from tests.support.wire import text_of


@pytest.fixture(autouse=True)
def keys_and_no_collector(provider, monkeypatch):
    for variable in KEYS.values():
        monkeypatch.setenv(variable, "key")
    gc.disable()
    yield
    gc.enable()


def is_kept(chat):
    """Every reference to a run leads to its input, which has the messages and their files."""
    return any(type(each) is RunInput and each.chat_id == chat.body["id"] for each in gc.get_objects())


@pytest.mark.parametrize(
    "model",
    [
        "openai/gpt-6-luna",
        "openai-chat:gpt-6-luna",
        "anthropic/claude-haiku-4-5",
        "google/gemini-3.5-flash-lite",
        "groq/openai/gpt-oss-120b",
    ],
)
def test_a_chat_is_freed_without_the_garbage_collector(model, talk, provider):
    provider.will(Answer("Noted", "."))
    chat = talk(model=model)

    assert text_of(chat.say("Hello.")) == "Noted."

    until(lambda: not is_kept(chat))


def test_so_is_one_with_a_tool_and_an_approval(talk, provider):
    agent = Agent()
    agent.tool_plain(name="look")(lambda: "Seen.")
    agent.tool_plain(name="refund", requires_approval=True)(lambda: "Refunded.")
    provider.will(Answer(Call("look")), Answer(Call("refund")), Answer("Done."))
    chat = talk(agent=agent)

    chat.say("Refund it.")
    assert text_of(chat.answer(None)) == "Done."

    until(lambda: not is_kept(chat))
