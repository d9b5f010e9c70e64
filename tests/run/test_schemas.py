"""Schemas that JSON Schema cannot state exactly, which the page checks itself."""

from tests.support.providers import Call
from tests.support.wire import post, user


def tools(schema):
    return {"tools": {"t": {"description": "Does it.", "inputSchema": schema}}}


def shown_to(provider):
    return provider.last["tools"][0]["function"]["parameters"]


def test_the_model_reads_the_shown_schema_and_the_other_decides_its_calls(provider, endpoint, page):
    shown = {"type": "object", "properties": {"n": {"type": "number"}}}
    provider.will(Call("t", {"m": 1}), Call("t", {"n": "5"}), "Done.")

    chat = page(endpoint(), **tools({"required": ["n"], "x-shown": shown}), results={"t": 1}).say("Go")

    assert chat.ran == [["t", {"n": "5"}]]
    assert shown_to(provider)["properties"] == shown["properties"]
    assert "x-shown" not in shown_to(provider)


def test_a_shown_schema_must_be_valid_too(endpoint):
    for shown in ({"type": "text"}, {"$ref": "#/nothing"}, 5):
        response = post(endpoint(), messages=[user("Hi")], **tools({"x-shown": shown}))

        assert (response.status_code, "tools.t.inputSchema" in response.text) == (400, True)


def test_a_pattern_that_only_javascript_reads_costs_no_other_check(provider, endpoint, page):
    properties = {"a": {"type": "string", "pattern": r"^[\w-.]+$"}, "b": {"type": "string", "pattern": "^b$"}}
    provider.will(Call("t", {"a": "a-.", "b": "x"}), Call("t", {"a": "a-.", "b": "b"}), "Done.")

    chat = page(endpoint(), **tools({"type": "object", "properties": properties}), results={"t": 1}).say("Go")

    assert chat.ran == [["t", {"a": "a-.", "b": "b"}]]
    assert shown_to(provider)["properties"] == {**properties, "a": {"type": "string"}}
