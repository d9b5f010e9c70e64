"""What the strictest providers demand of a chat, and each provider of its tools and settings."""

import json
import re

import pytest
from jsonschema import Draft202012Validator


def check_chat_completions(body):
    messages = body["messages"]
    roles = [message["role"] for message in messages if message["role"] != "system"]
    assert all(message["role"] != "system" for message in messages[1:])
    assert (roles[0], roles[-1] in ("user", "tool")) == ("user", True)
    assert "<think>" not in json.dumps(body, ensure_ascii=False).encode().decode()
    unanswered = []
    for message in messages:
        if message["role"] == "tool":
            unanswered.remove(message["tool_call_id"])
            continue
        assert unanswered == []
        assert message.get("content") or message.get("tool_calls")
        for call in message.get("tool_calls", ()):
            assert call["id"] not in unanswered
            assert re.fullmatch(r"[\w-]{1,64}", call["function"]["name"], re.ASCII)
            assert isinstance(json.loads(call["function"]["arguments"], parse_constant=pytest.fail), dict)
            unanswered.append(call["id"])
    assert unanswered == []


def check_anthropic(body):
    messages = body["messages"]
    assert (messages[0]["role"], messages[-1]["role"]) == ("user", "user")
    assert json.dumps(body).count("cache_control") <= 4
    asked, every_id = [], []
    for message in messages:
        blocks = message["content"]
        assert any(block["type"] != "thinking" for block in blocks)
        assert sorted(block.get("tool_use_id", "") for block in blocks[: len(asked)]) == sorted(asked)
        assert all(block["type"] != "tool_result" for block in blocks[len(asked) :])
        assert all(block["text"].strip() for block in blocks if block["type"] == "text")
        assert all(block["signature"] for block in blocks if block["type"] == "thinking")
        asked = [block["id"] for block in blocks if block["type"] == "tool_use"]
        every_id += asked
    assert all(re.fullmatch(r"[\w-]+", call_id, re.ASCII) for call_id in every_id)
    assert len(set(every_id)) == len(every_id)


def refusal_of(asked):
    """Why the model's provider would answer 400 to this request's tools or settings, if it would."""
    model = asked.body.get("model", asked.path)
    try:
        _check_storage(asked)
        if "claude" in model:
            _check_claude(asked)
        if "gemini" in model:
            _check_names(asked.body, r"[A-Za-z_][\w.:-]{0,127}")
        if "groq" in asked.host:
            _check_names(asked.body, r"[\w-]{1,64}")
            assert len(tools_in(asked.body)) <= 128, "'tools' : maximum number of items is 128"
        elif re.search(r"gpt-\d", model):
            _check_openai(asked)
    except AssertionError as error:
        return str(error)
    return None


def tools_in(body):
    """By name, in any provider's format: each with its `schema`, and `strict` if that was sent."""
    tools = [
        tool.get("function", tool)
        for entry in body.get("tools", ())
        for tool in entry.get("functionDeclarations", [entry])
        if not tool.get("type", "").startswith(("code_interpreter", "web_search"))
    ]
    names = ("parameters", "input_schema", "parameters_json_schema", "parametersJsonSchema")
    named = {tool["name"]: {**tool, "schema": next(filter(None, map(tool.get, names)), {})} for tool in tools}
    assert len(named) == len(tools), "Tool names must be unique."
    return named


def _objects_in(value):
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _objects_in(item)


def _check_storage(asked):
    body = asked.body
    if asked.path.endswith("/chat/completions"):
        assert "store" not in body or asked.host in ("api.openai.com", "ai-gateway.vercel.sh"), "Unknown name: store."
    if body.get("store") is not False or not asked.path.endswith("/responses"):
        return
    assert not any(map(body.get, ("previous_response_id", "conversation", "background"))), "That needs `store`."
    for item in body["input"]:
        is_looked_up = item.get("type") in ("reasoning", "item_reference", "image_generation_call")
        assert not is_looked_up or item.get("encrypted_content"), (
            f"Item with id '{item.get('id')}' not found. Items are not persisted when `store` is set to false."
        )


def _check_names(body, pattern):
    chat = body.get("messages") or body.get("input") or body["contents"]
    called = [found["name"] for found in _objects_in(chat) if found.keys() & {"arguments", "input", "args", "response"}]
    for name in (*tools_in(body), *called):
        assert re.fullmatch(pattern, name, re.ASCII), f"The name {name} does not match {pattern}."


def _check_schema(schema, not_at_the_top):
    assert schema.get("type") == "object", "The schema must have type 'object'."
    assert not schema.keys() & not_at_the_top, f"The schema must not have {not_at_the_top} at the top level."
    assert Draft202012Validator(Draft202012Validator.META_SCHEMA).is_valid(schema), "The schema is invalid."
    for found in _objects_in(schema):
        if isinstance(reference := found.get("$ref"), str):
            target = schema
            for key in reference.split("/")[1:]:
                target = target.get(key, {})
            assert target, f"{reference} points at nothing."


def _check_claude(asked):
    _check_names(asked.body, r"[\w-]{1,128}")
    for tool in tools_in(asked.body).values():
        _check_schema(tool["schema"], {"oneOf", "allOf", "anyOf"})
        for key in tool["schema"].get("properties", ()):
            assert re.fullmatch(r"[\w.-]{1,64}", key, re.ASCII), "Property keys should match pattern."
    if not asked.path.endswith("/messages"):
        assert not re.search(r"\d-\d$", asked.body["model"]), "Model not found."
        return
    assert asked.body.get("metadata", {}).keys() <= {"user_id"}, "metadata: Extra inputs are not permitted."
    thinking = asked.body.get("thinking", {})
    assert not re.search(r"[A-Z]", json.dumps(thinking)), "thinking: Extra inputs are not permitted."
    assert not (asked.body["model"].endswith("-5-5") and thinking.get("type") == "enabled"), "Use adaptive thinking."
    if "haiku-4-5" in asked.body["model"]:
        assert thinking.get("type") != "adaptive", "Adaptive thinking is not supported on this model."
        assert "effort" not in asked.body.get("output_config", {}), "This model does not support the effort parameter."


def _check_openai(asked):
    _check_names(asked.body, r"[\w-]{1,64}")
    tools = tools_in(asked.body)
    assert asked.path.endswith("/responses") or len(tools) <= 128, "Invalid 'tools': array too long."
    for tool in tools.values():
        schema = tool["schema"]
        _check_schema(schema, {"oneOf", "anyOf", "allOf", "enum", "not"})
        assert all("items" in found for found in _objects_in(schema) if found.get("type") == "array"), "Missing items."
        if tool.get("strict"):
            _check_strict_mode(schema)
            assert sum(len(found.get("enum", ())) for found in _objects_in(schema)) <= 1000, "Too many enum values."
            assert sum(len(found.get("properties", ())) for found in _objects_in(schema)) <= 5000, "Too many keys."
            if "ft:" in asked.body["model"]:
                bounds = {"minLength", "maxLength", "pattern", "format", "minimum", "maximum", "minItems", "maxItems"}
                assert not any(found.keys() & bounds for found in _objects_in(schema)), "Not for a fine-tuned model."


def _check_strict_mode(node, depth=0):
    assert isinstance(node, dict), "A schema must be an object."
    assert node.keys() & {"type", "anyOf", "$ref"}, "A schema must have a 'type' key."
    for keyword in ("allOf", "oneOf", "not", "if", "dependentRequired", "dependentSchemas", "propertyNames"):
        assert keyword not in node, f"'{keyword}' is not permitted."
    properties = node.get("properties", {})
    for literal in (*node.get("enum", ()), node.get("const"), *properties):
        assert not re.search(r'["\n]', str(literal)), "That character is not allowed in string literals."
    if "object" in node.get("type", ()):
        depth += 1
        assert depth <= 10, "Too many levels of nesting."
        assert node.get("additionalProperties") is False, "'additionalProperties' must be false."
        assert set(node.get("required", ())) == set(properties), "'required' must have every key in properties."
    items = [node["items"]] if "items" in node else []
    for child in (*properties.values(), *node.get("anyOf", ()), *node.get("$defs", {}).values(), *items):
        _check_strict_mode(child, depth)
