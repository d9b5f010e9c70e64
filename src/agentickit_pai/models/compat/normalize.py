"""Makes a model's response fit to act on and to send back, since providers write things that they refuse to read."""

import re
from dataclasses import replace
from typing import Any

from pydantic_ai import ModelResponse, ModelResponsePart, TextPart, ThinkingPart, ToolCallPart
from pydantic_ai.messages import CompactionPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_core import from_json, to_json

from ...json_values import whole_characters
from .unfinished import was_cut_off


def normalize_response(response: ModelResponse, offered: ModelRequestParameters) -> ModelResponse:
    parts = [part for part in response.parts if not (isinstance(part, CompactionPart) and is_empty_summary(part))]
    if parts and isinstance(parts[-1], CompactionPart) and was_cut_off(response):
        # It would take the place of the chat.
        parts.pop()
    return replace(response, parts=[_normalize_part(part, offered) for part in parts])


def is_empty_summary(part: CompactionPart) -> bool:
    """Anthropic sends one when it has failed to write a summary."""
    return not ((part.content or "").strip() or part.encrypted_content)


def plain_name(name: str) -> str:
    """A model can make up any name, and providers refuse a history that holds an odd one."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64] or "unnamed"


def _normalize_part(part: ModelResponsePart, offered: ModelRequestParameters) -> ModelResponsePart:
    if isinstance(part, TextPart | ThinkingPart):
        return replace(part, content=whole_characters(part.content))
    if not isinstance(part, ToolCallPart):
        return part
    name = part.tool_name
    if name != plain_name(name) and all(tool.name != name for tool in offered.function_tools):
        name = plain_name(f"unknown_{name}")
    return replace(part, tool_name=name, args=_arguments(part.args))


def _arguments(written: object) -> Any:
    """JSON has no NaN or Infinity. As strings, they fail a schema that wants a number."""
    if not isinstance(written, str):
        return written and from_json(to_json(written, inf_nan_mode="strings"))
    text = whole_characters(written)
    if text.strip() in ("", "null"):
        return "{}"
    try:
        return to_json(from_json(text), inf_nan_mode="strings").decode()
    except ValueError:
        return text
