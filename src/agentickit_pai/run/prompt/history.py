"""Builds a history that every provider accepts from prompts and steps, wherever they were kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, cast

from pydantic_ai import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
    UserContent,
    UserPromptPart,
)
from pydantic_ai.messages import CompactionPart
from pydantic_core import to_json

from ...json_values import Json
from ..compaction.summary import Summary
from .page_state import Position, StateChange, position_of


@dataclass(frozen=True)
class History:
    messages: Sequence[ModelMessage]
    """They start with the user, answer every call, and end in a request, or in calls that are approved to run."""
    state_changes: Mapping[str, StateChange]
    """It has the last change of each state entry, by the entry's name."""
    turns: frozenset[datetime]
    """These are the timestamps of the user's own messages, by which a run knows them."""
    summary: Summary | None
    """The messages begin with it."""


def with_arguments(call: ToolCallPart, arguments: Json) -> ToolCallPart:
    """The arguments are text if the model's were, since a strict tool takes a date only from JSON."""
    return replace(call, args=to_json(arguments).decode() if isinstance(call.args, str) else arguments)


class HistoryBuilder:
    def __init__(self, summary: Summary | None = None) -> None:
        """With a summary, add the chat from the first turn that it keeps."""
        self._summary = summary
        self._messages: list[ModelMessage] = []
        self._state_changes: dict[str, StateChange] = {}
        self._newest: Position | None = None
        self._turns: list[UserPromptPart] = []
        self._clock = datetime.now(UTC) - timedelta(seconds=1)
        self._open()

    def add_prompt(self, content: str | Sequence[UserContent]) -> None:
        self._turns.append(self._add_user_prompt(content))

    def add_step(self, response_parts: Sequence[ModelResponsePart], tool_results: Sequence[ModelRequestPart]) -> None:
        """`tool_results` has the results of the step's calls, and then whatever came with them."""
        # Providers refuse a message that holds only reasoning.
        if all(isinstance(part, ThinkingPart) for part in response_parts):
            return
        if self._ends_the_summary(response_parts):
            self._open()
            return
        if not self._messages:
            self._add_user_prompt("(the user opened the chat)")
        self._append(ModelResponse(list(response_parts)))
        if tool_results:
            self._append(ModelRequest(list(tool_results)))
            if results := [part for part in tool_results if isinstance(part, ToolReturnPart)]:
                self._newest = position_of(results[-1])

    def add_notes(self, notes: Sequence[ModelRequestPart]) -> None:
        """Adds what the app told the model between two steps. It starts no turn."""
        if notes:
            self._append(ModelRequest(list(notes)))

    def add_state_changes(self, digests: Mapping[str, object]) -> None:
        """These state entries changed at this point."""
        self._state_changes |= {name: StateChange(digest, self._newest) for name, digest in digests.items()}

    def build(self, *, ends_in_calls: bool) -> History:
        if not self._messages or (isinstance(self._messages[-1], ModelResponse) and not ends_in_calls):
            self._add_user_prompt("Continue.")
        return History(
            self._messages, self._state_changes, frozenset(turn.timestamp for turn in self._turns), self._summary
        )

    def _open(self) -> None:
        """Starts afresh from the summary, with the user's message if one has been added."""
        self._messages, self._state_changes = [], {}
        if summary := self._summary:
            if summary.opaque:
                self._add_user_prompt("(the user opened the chat)")
                self._append(ModelResponse([summary.opaque]))
            if summary.text:
                # After a provider's summary it is a prompt, since a second compaction part would hide the first.
                part = UserPromptPart(summary.text) if summary.opaque else CompactionPart(summary.text)
                self._append(ModelRequest([part]))
        for prompt in self._turns:
            self._append(ModelRequest([prompt]))
            self._newest = position_of(prompt)

    def _ends_the_summary(self, response_parts: Sequence[ModelResponsePart]) -> bool:
        last = self._summary and len(self._turns) <= 1 and self._summary.after_call
        return bool(last) and any(
            isinstance(part, ToolCallPart) and part.tool_call_id == last for part in response_parts
        )

    def _add_user_prompt(self, content: str | Sequence[UserContent]) -> UserPromptPart:
        # The system's clock may give two of them the same time.
        self._clock += timedelta(microseconds=1)
        prompt = UserPromptPart(content, timestamp=self._clock)
        self._append(ModelRequest([prompt]))
        self._newest = position_of(prompt)
        return prompt

    def _append(self, message: ModelMessage) -> None:
        # pydantic-ai would join two messages of a kind as well, but it copies all their parts for each that it adds.
        if self._messages and self._messages[-1].kind == message.kind:
            cast(list[Any], self._messages[-1].parts).extend(message.parts)
        else:
            self._messages.append(message)
