"""pydantic-ai sends a result of `[]` as no text at all, so a model cannot tell "none found" from "no answer"."""

from dataclasses import replace

from pydantic_ai import ModelMessage, ModelRequest, ToolReturnPart


def with_empty_lists_written(messages: list[ModelMessage]) -> list[ModelMessage]:
    return [
        replace(message, parts=[replace(part, content="[]") if _is_empty(part) else part for part in message.parts])
        if isinstance(message, ModelRequest) and any(map(_is_empty, message.parts))
        else message
        for message in messages
    ]


def _is_empty(part: object) -> bool:
    return isinstance(part, ToolReturnPart) and type(part.content) in (list, tuple) and not part.content
