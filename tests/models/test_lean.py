"""A model that is named by a string takes shortcuts. Neither the provider nor the page can tell."""

import json

import pytest
from pydantic_ai import Agent
from pydantic_ai.capabilities import PrepareTools

from tests.support.providers import KEYS, Answer, Call
from tests.support.wire import ADD_TODO, post

PAIRS = [
    ("openai/gpt-6-luna", "openai:gpt-6-luna"),
    ("groq/openai/gpt-oss-120b", "groq:openai/gpt-oss-120b"),
    ("openrouter/anthropic/claude-haiku-4.5", "openrouter:anthropic/claude-haiku-4.5"),
    ("anthropic/claude-haiku-4-5", "anthropic:claude-haiku-4-5"),
]
PICTURE = {"type": "file", "mediaType": "image/png", "url": "data:image/png;base64,AAAA"}


@pytest.fixture(autouse=True)
def keys(provider, monkeypatch):
    for variable in KEYS.values():
        monkeypatch.setenv(variable, "key")


@pytest.mark.parametrize(("ours", "plain"), PAIRS)
def test_requests_and_chat_are_those_of_pydantic_ais_own_class(ours, plain, provider, endpoint, page):
    def run(model):
        provider.received.clear()
        provider.will(Answer(*"On it.", Call("add_todo", {"text": "a"}, "c1"), thinks="Hm."), Answer(*"Added." * 50))
        tools = {"add_todo": ADD_TODO, "update_tags": {"inputSchema": {"type": "array", "items": {"type": "string"}}}}
        chat = page(endpoint(model=model, system="Be brief."), tools=tools, results={"add_todo": 1})
        chat.say("Add", [PICTURE])
        parts = [{key: value for key, value in part.items() if key != "id"} for part in chat.parts]
        return [asked.body for asked in provider.received], parts, chat.messages[-1]["metadata"]["usage"]

    assert run(ours) == run(plain)


def test_think_tags_are_still_read_as_reasoning(provider, endpoint, page):
    provider.will(Answer("<think>", "Let me", " see.", "</think>", "Hello", "."))

    chat = page(endpoint(model="ollama/qwen3")).say("Hi")

    assert [(part["type"], part["text"]) for part in chat.parts[1:]] == [
        ("reasoning", "Let me see."),
        ("text", "Hello."),
    ]


def test_a_tool_that_changes_or_is_edited_for_one_request_is_not_remembered(provider, endpoint):
    def mark(ctx, tools):
        for tool in tools:
            tool.description += " Marked."
        return tools

    url = endpoint(agent=Agent(capabilities=[PrepareTools(mark)]))
    provider.will("One.", "Two.", "Three.")
    post(url, tools={"add_todo": ADD_TODO})
    post(url, tools={"add_todo": ADD_TODO})
    post(url, tools={"add_todo": json.loads(json.dumps(ADD_TODO).replace('"text"', '"title"'))})

    shown = [asked.body["tools"][0]["function"] for asked in provider.received]
    assert {tool["description"] for tool in shown} == {"Add a todo. Marked."}
    assert [tool["parameters"]["required"] for tool in shown] == [["text"], ["text"], ["title"]]
