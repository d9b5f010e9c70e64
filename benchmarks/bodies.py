"""What a page with a list of tasks posts."""

import json
from typing import Any

Json = dict[str, Any]


def question(text: str) -> Json:
    return {"id": "q", "role": "user", "parts": [{"type": "text", "text": text}]}


def exchange(number: int) -> list[Json]:
    """An earlier turn, with one call."""
    call = {"type": "dynamic-tool", "toolName": "tool_0", "toolCallId": f"c{number}", "state": "output-available"}
    values = {"input": {"title": f"Task {number}", "rank": 1}, "output": {"ok": True, "id": number}}
    words = {"type": "text", "state": "done", "text": f"Task {number} is on the list now, at the very top of it. " * 4}
    parts = [{"type": "step-start"}, call | values, {"type": "step-start"}, words]
    return [question(f"Put task {number} on the list."), {"id": f"a{number}", "role": "assistant", "parts": parts}]


def tools(count: int, edition: str = "") -> Json:
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "type": "object",
        "properties": {
            "title": {"type": "string", "description": f"What to do.{edition}"},
            "rank": {"type": "integer"},
        },
        "required": ["title", "rank"],
        "additionalProperties": False,
    }
    return {f"tool_{n}": {"description": f"Does job {n} to a task.", "inputSchema": schema} for n in range(count)}


def state(revision: int) -> Json:
    tasks = [{"id": n, "title": f"Task {n}", "done": n == revision % 10} for n in range(10)]
    return {"tasks": {"description": "The tasks in view.", "value": tasks}}


def body(text: str, *, tool_count: int = 20, turns: int = 5, revision: int = 0, **changes: object) -> bytes:
    messages = [*(message for number in range(turns) for message in exchange(number)), question(text)]
    page = {"messages": messages, "tools": tools(tool_count), "context": state(revision)}
    return json.dumps({"id": "chat", "trigger": "submit-message", **page, **changes}).encode()
