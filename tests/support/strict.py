"""What the strictest providers demand of a chat."""

import json
import re

import pytest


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
