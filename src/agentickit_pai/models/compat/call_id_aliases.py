"""Gives a strict provider call ids that it accepts, in a chat that another model began. The page keeps its ids."""

import re
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import Any, cast

from pydantic_ai import ModelMessage, ToolCallPart, ToolReturnPart

_ACCEPTED = {"anthropic": re.compile(r"[A-Za-z0-9_-]+"), "mistral": re.compile(r"[A-Za-z0-9]{9}")}


def with_accepted_ids(messages: list[ModelMessage], provider: str) -> list[ModelMessage]:
    accepted = _ACCEPTED.get(provider)
    if not accepted:
        return messages
    used: set[str] = set()
    newest: dict[str, str] = {}

    def alias(parts: Sequence[Any]) -> list[Any]:
        aliased: list[Any] = []
        for part in parts:
            if isinstance(part, ToolCallPart):
                call_id = part.tool_call_id
                while call_id in used or not accepted.fullmatch(call_id):
                    # The alias is the same in each request, so that the provider's cache holds.
                    call_id = blake2b(f"{call_id} {len(used)}".encode()).hexdigest()[:9]
                used.add(call_id)
                newest[part.tool_call_id] = call_id
            old = part.tool_call_id if isinstance(part, ToolCallPart | ToolReturnPart) else ""
            is_kept = newest.get(old, old) == old
            aliased.append(part if is_kept else replace(cast(Any, part), tool_call_id=newest[old]))
        return aliased

    return [replace(message, parts=alias(message.parts)) for message in messages]
