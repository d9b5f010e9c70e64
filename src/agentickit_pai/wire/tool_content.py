"""A server tool can give the model content beside its result, as `ToolReturn(content=…)`.

The protocol has no place for it, so in a chat that the page holds it travels in a data part, as a user's parts.
"""

from collections.abc import Sequence
from typing import Any, cast

from pydantic import ValidationError
from pydantic_ai import ModelRequest, UserContent, UserPromptPart
from pydantic_ai.ui.vercel_ai import VercelAIAdapter

from ..json_values import as_object
from .messages import Data, Message, read_message

TOOL_CONTENT_PART = "data-pilot-enclosure"
ENQUEUED_PART = "data-enqueued-messages"
"""This is pydantic-ai's own part, for `ctx.enqueue`."""


def dump_tool_content(content: str | Sequence[UserContent]) -> list[dict[str, Any]]:
    messages = VercelAIAdapter.dump_messages([ModelRequest([UserPromptPart(content)])])
    parts = [part for message in messages for part in message.parts]
    return [
        part.model_dump(mode="json", by_alias=True, include={"type", "text", "url", "media_type"}) for part in parts
    ]


def tool_content_in(part: Data) -> list[Message]:
    """Reads only messages with the user's role, since a page can write these parts."""
    if part.type == TOOL_CONTENT_PART:
        return [_from_the_user(part.data)]
    messages = as_object(part.data).get("messages")
    objects = map(as_object, cast(list[object], messages) if isinstance(messages, list) else ())
    return [_from_the_user(message.get("parts")) for message in objects if message.get("role") == "user"]


def _from_the_user(parts: object) -> Message:
    try:
        return read_message({"role": "user", "parts": parts})
    except ValidationError:
        return Message("user", ())
