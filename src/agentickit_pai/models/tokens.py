"""How many tokens a text takes, estimated, and cutting one down to a number of them."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, cast

from pydantic_ai import (
    BinaryContent,
    ModelRequestPart,
    ModelResponsePart,
    TextContent,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_core import to_json

Part = ModelRequestPart | ModelResponsePart

# Tokenizers split at these, so JSON and numbers take nearly twice the tokens that prose of their length does.
_DENSE = b"0123456789{}[]()<>,.:;\"'=/\\_-+*#|@\n"
_BYTES_PER_TOKEN = 4.5
_DENSE_TOKENS = 0.4
_PICTURE_TOKENS = 1_600


def tokens_in(text: str) -> int:
    data = text.encode(errors="surrogatepass")
    dense = len(data) - len(data.translate(None, _DENSE))
    return int(len(data) / _BYTES_PER_TOKEN + dense * _DENSE_TOKENS) + bool(data)


def tokens_in_parts(parts: Iterable[Part]) -> int:
    return sum(tokens_in(text_of(part)) for part in parts)


def tokens_in_offer(parameters: ModelRequestParameters) -> int:
    """The instructions and the tools."""
    tools = [
        (tool.name, tool.description, tool.parameters_json_schema)
        for tool in parameters.function_tools
        if not tool.defer_loading
    ]
    instructions = sum(tokens_in(part.content) for part in parameters.instruction_parts or ())
    return instructions + tokens_in(to_json(tools, fallback=str).decode())


def text_of(part: Part) -> str:
    """Without its files, whose tokens only the provider can count."""
    if isinstance(part, ToolReturnPart):
        return part.model_response_str(wrap_if_error=False)
    if isinstance(part, ToolCallPart):
        return f"{part.tool_name} {part.args_as_json_str()}"
    content: object = getattr(part, "content", None)
    if isinstance(part, UserPromptPart) and not isinstance(content, str):
        items = (item.content if isinstance(item, TextContent) else item for item in cast(Sequence[Any], content))
        return "\n".join(item for item in items if isinstance(item, str))
    return content if isinstance(content, str) else ""


def most_tokens_in_files(part: Part) -> float:
    """Providers scale a picture down, but a PDF or a recording can take any number."""
    if isinstance(part, ToolReturnPart):
        items: Sequence[Any] = part.files
    else:
        items = part.content if isinstance(part, UserPromptPart) and not isinstance(part.content, str) else ()
    return sum(_PICTURE_TOKENS if item.is_image else math.inf for item in items if isinstance(item, BinaryContent))


def most_characters_in(tokens: float) -> int:
    return math.ceil(tokens * _BYTES_PER_TOKEN)


def characters_for(tokens: float, text: str) -> int:
    """How many of this text's characters take that many tokens."""
    return int(len(text) * tokens / max(tokens_in(text), 1))


def shortened(text: str, tokens: float) -> str:
    """Its start and its end, and a note of its size between them."""
    kept = characters_for(tokens, text)
    if kept >= len(text):
        return text
    end = kept // 5
    note = f"[Cut here to fit. The whole has {len(text)} characters. Ask for less to see the rest.]"
    return f"{text[: kept - end]}\n{note}\n{text[len(text) - end :]}"
