"""A chat as every provider takes it, put together from prompts and steps, wherever they were kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from pydantic_ai import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    ThinkingPart,
    ToolReturnPart,
    UserContent,
    UserPromptPart,
)

from .page_state import Mark, Position


@dataclass(frozen=True)
class History:
    messages: Sequence[ModelMessage]
    """Starts with the user, answers every call, and ends in a request, or in calls that are approved to run."""
    marks: Mapping[str, Mark]
    """Where each state entry last changed."""


class HistoryBuilder:
    def __init__(self) -> None:
        self._messages: list[ModelMessage] = []
        self._marks: dict[str, Mark] = {}
        self._newest: Position | None = None

    def add_prompt(self, content: str | Sequence[UserContent]) -> None:
        self._newest = self._append(ModelRequest([UserPromptPart(content)]))

    def add_step(self, said: Sequence[ModelResponsePart], heard: Sequence[ModelRequestPart]) -> None:
        """`heard` is the results of the step's calls, and then whatever came with them."""
        # Providers refuse a message that holds only reasoning.
        if all(isinstance(part, ThinkingPart) for part in said):
            return
        if not self._messages:
            self.add_prompt("(the user opened the chat)")
        self._append(ModelResponse(list(said)))
        if heard:
            at, first = self._append(ModelRequest(list(heard)))
            if results := sum(isinstance(part, ToolReturnPart) for part in heard):
                self._newest = (at, first + results - 1)

    def mark(self, digests: Mapping[str, object]) -> None:
        """These state entries changed at this point."""
        self._marks |= {name: Mark(digest, self._newest) for name, digest in digests.items()}

    def build(self, *, ends_in_calls: bool) -> History:
        if not self._messages or (isinstance(self._messages[-1], ModelResponse) and not ends_in_calls):
            self.add_prompt("Continue.")
        return History(self._messages, self._marks)

    def _append(self, message: ModelMessage) -> Position:
        # pydantic-ai would join two messages of a kind as well, but it copies all their parts for each that it adds.
        if self._messages and self._messages[-1].kind == message.kind:
            cast(list[Any], self._messages[-1].parts).extend(message.parts)
        else:
            self._messages.append(message)
        return len(self._messages) - 1, len(self._messages[-1].parts) - len(message.parts)
