"""A page finds a call by its id, and some providers number every response's calls from zero."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from pydantic_ai import (
    AgentStreamEvent,
    ModelMessage,
    ModelResponse,
    PartDeltaEvent,
    PartEndEvent,
    PartStartEvent,
    ToolCallPart,
    ToolCallPartDelta,
)

# With its number, a new id stays within OpenAI's 40 characters.
_KEPT_CHARACTERS = 32
_RANDOM = re.compile(r"[A-Za-z0-9-]{16}")


class CallIds:
    """Gives each new call an id that this chat has not used: the same one in the stream and in the response."""

    def __init__(self, history: Iterable[ModelMessage], summarized: int) -> None:
        """`summarized` counts the chat's calls that are no longer in its history."""
        self._has_unseen = summarized > 0
        self._used = {
            part.tool_call_id for message in history for part in message.parts if isinstance(part, ToolCallPart)
        }
        self._numbers = count(summarized + len(self._used) + 1)
        self._by_index: dict[int, str] = {}

    def begin_response(self) -> None:
        self._by_index.clear()

    def in_event(self, event: AgentStreamEvent) -> AgentStreamEvent:
        if isinstance(event, PartStartEvent | PartEndEvent) and isinstance(event.part, ToolCallPart):
            if event.index not in self._by_index:
                self._by_index[event.index] = self._claim(event.part.tool_call_id)
            return replace(event, part=replace(event.part, tool_call_id=self._by_index[event.index]))
        if isinstance(event, PartDeltaEvent) and isinstance(event.delta, ToolCallPartDelta):
            call_id = self._by_index.get(event.index, event.delta.tool_call_id)
            return replace(event, delta=replace(event.delta, tool_call_id=call_id))
        return event

    def in_response(self, response: ModelResponse) -> ModelResponse:
        streamed = (self._by_index[index] for index in sorted(self._by_index))
        parts = [
            replace(part, tool_call_id=next(streamed, None) or self._claim(part.tool_call_id))
            if isinstance(part, ToolCallPart)
            else part
            for part in response.parts
        ]
        return replace(response, parts=parts)

    def _claim(self, wanted: str) -> str:
        call_id = "" if self._has_unseen and not _RANDOM.search(wanted) else wanted
        while not call_id or call_id in self._used:
            call_id = f"{wanted[:_KEPT_CHARACTERS] or 'call'}_{next(self._numbers)}"
        self._used.add(call_id)
        return call_id
