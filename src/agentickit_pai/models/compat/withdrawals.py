"""From 2.84, pydantic-ai tells the model of each tool that it once used and no longer has.

A page's tools come and go with each route. The note would put a page's words in the system's voice and move with
each request, so the list of tools is left to say what there is.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic_ai import ModelMessage, ModelRequest, ModelRequestPart, ToolAvailabilityDeltaPart


def without_withdrawals(messages: Sequence[ModelMessage], *, listed: Container[str] = ()) -> list[ModelMessage]:
    """A tool that is still `listed` keeps its note, since nothing else says that it is gone."""
    kept: list[ModelMessage] = []
    for message in messages:
        if not (isinstance(message, ModelRequest) and any(map(_withdrawn_by, message.parts))):
            kept.append(message)
        elif parts := list(_other_parts(message, listed)):
            kept.append(replace(message, parts=parts))
    return kept


def _other_parts(request: ModelRequest, listed: Container[str]) -> Iterator[ModelRequestPart]:
    for part in request.parts:
        if not (isinstance(part, ToolAvailabilityDeltaPart) and (withdrawn := _withdrawn_by(part))):
            yield part
        elif (still_listed := [name for name in withdrawn if name in listed]) or part.tools_added:
            change: dict[str, Any] = {"tools_removed": still_listed}
            yield replace(part, **change)


def _withdrawn_by(part: ModelRequestPart) -> Sequence[str]:
    return getattr(part, "tools_removed", ())
