"""What a model replied, by the prompt and the tool results that it was replying to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from pydantic import BaseModel
from pydantic_ai import ModelMessage, ModelRequest, ModelRequestPart, ToolReturnPart, UserPromptPart

# The endpoint appends the page's state to a prompt or a result, under this label.
_STATE = "\n\nCurrent UI state"


class Call(BaseModel):
    tool: str
    input: dict[str, Any]


class Cue(BaseModel):
    """A turn so far, less the model's own part in it."""

    prompt: str
    results: list[str]

    @classmethod
    def of(cls, turn: Sequence[ModelMessage]) -> Self:
        parts = [part for message in turn for part in message.parts]
        # A message with a file is a list, and is not what was recorded, whatever its words.
        prompt = next(str(part.content) for part in parts if isinstance(part, UserPromptPart))
        results = [part.model_response_str() for part in parts if isinstance(part, ToolReturnPart)]
        return cls(prompt=prompt, results=results)


class Step(BaseModel):
    cue: Cue
    reply: list[str | Call]


class Recording(BaseModel):
    model: str
    steps: list[Step] = []

    def reply_to(self, cue: Cue) -> list[str | Call] | None:
        return next((step.reply for step in self.steps if step.cue == cue), None)


def newest_turn(messages: Sequence[ModelMessage]) -> list[ModelMessage]:
    """The chat from the user's newest message on, without the page's state: the same in any order of prompts."""
    turn: list[ModelMessage] = []
    for message in messages:
        if not isinstance(message, ModelRequest):
            turn.append(message)
        elif prompts := [part for part in message.parts if isinstance(part, UserPromptPart)]:
            turn = [ModelRequest([_without_state(prompts[-1])])]
        else:
            turn.append(ModelRequest([_without_state(part) for part in message.parts]))
    return turn


def _without_state(part: ModelRequestPart) -> ModelRequestPart:
    if isinstance(part, UserPromptPart | ToolReturnPart) and isinstance(part.content, str):
        return replace(part, content=part.content.partition(_STATE)[0])
    return part
