"""What a server tool gives the model beside its result, as `ToolReturn(content=…)`.

The protocol has no place for it, so in a chat that the page holds it travels in a data part, as a user's parts.
"""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError
from pydantic_ai import ModelRequest, UserContent, UserPromptPart
from pydantic_ai.ui.vercel_ai import VercelAIAdapter

from .messages import Message, read_message

ENCLOSURE_PART = "data-pilot-enclosure"


def enclose(content: str | Sequence[UserContent]) -> list[dict[str, Any]]:
    messages = VercelAIAdapter.dump_messages([ModelRequest([UserPromptPart(content)])])
    parts = [part for message in messages for part in message.parts]
    return [
        part.model_dump(mode="json", by_alias=True, include={"type", "text", "url", "media_type"}) for part in parts
    ]


def enclosed_in(data: object) -> Message:
    try:
        return read_message({"role": "user", "parts": data})
    except ValidationError:
        return Message("user", ())
