"""What the model said, put together from the pieces of its stream."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .exchanges import Response


def summarise(response: Response) -> list[str]:
    """For the person who reviews a cassette. Replay never reads it."""
    lines: list[str] = []
    for line in response.body.split("\n") if isinstance(response.body, str) else ():
        for label, piece in _pieces_in(line):
            if label == "call":
                lines.append(f"calls: {piece} ")
            elif label == "text" and piece and not (lines and lines[-1].startswith("says: ")):
                lines.append(f"says: {piece}")
            elif lines:
                lines[-1] += piece
    return ["".join(char if char.isprintable() else ascii(char)[1:-1] for char in line).rstrip() for line in lines]


def _pieces_in(line: str) -> list[tuple[str, str]]:
    # A stream of another shape only goes without a summary.
    with suppress(ValueError, TypeError, AttributeError):
        if line.startswith("data:"):
            return [(label, piece) for label, piece in _pieces(json.loads(line[5:])) if isinstance(piece, str)]
    return []


def _pieces(event: Any) -> Iterator[tuple[str, object]]:
    match event:
        case {"choices": [{"delta": {**delta}}]}:
            yield from _chat_completions(delta)
        case {"candidates": [{"content": {"parts": [*parts]}}]}:
            yield from _google(parts)
        case {"type": "response.output_text.delta", "delta": str(text)} | {"delta": {"text": str(text)}}:
            yield "text", text
        case {"type": "response.output_item.added", "item": {"name": str(name)}} | {
            "content_block": {"name": str(name)}
        }:
            yield "call", name
        case {"type": "response.function_call_arguments.delta", "delta": str(text)} | {
            "delta": {"partial_json": str(text)}
        }:
            yield "arguments", text
        case _:
            pass


def _chat_completions(delta: Any) -> Iterator[tuple[str, str]]:
    if isinstance(delta.get("content"), str):
        yield "text", delta["content"]
    for call in delta.get("tool_calls") or ():
        function: Any = call.get("function") or {}
        if function.get("name"):
            yield "call", function["name"]
        yield "arguments", function.get("arguments") or ""


def _google(parts: Any) -> Iterator[tuple[str, str]]:
    for part in parts:
        if call := part.get("functionCall"):
            yield "call", call.get("name")
            yield "arguments", json.dumps(call.get("args", {}), ensure_ascii=False)
        elif not part.get("thought"):
            yield "text", part.get("text", "")
