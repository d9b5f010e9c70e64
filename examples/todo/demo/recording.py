"""What a model replied to each suggestion, and to each way in which its call can end."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel
from pydantic_ai import ModelMessage, ToolReturnPart, UserPromptPart

from agentickit_pai.calls import Outcome

Status = Literal["done", "failed", "declined"]


class Call(BaseModel):
    tool: str
    input: dict[str, Any]


class Ending(BaseModel):
    """One way for a call to end."""

    status: Status
    contains: str = ""
    """What the real result must hold. These are the app's own words, so that the package may change its."""
    told: str
    """What the model was given as the result. It says only what is true of every result that fits."""

    def fits(self, result: ToolReturnPart) -> bool:
        return self.status == _status_of(result) and self.contains in result.model_response_str()


class Reply(BaseModel):
    after: Ending
    text: str


class Turn(BaseModel):
    prompt: str
    first: str | Call
    replies: list[Reply] = []


class Recording(BaseModel):
    model: str
    instructions: str
    turns: list[Turn]

    def turn_for(self, prompt: object) -> Turn | None:
        return next((turn for turn in self.turns if turn.prompt == prompt), None)


def newest_turn(messages: Sequence[ModelMessage]) -> tuple[object, ToolReturnPart | None]:
    """The user's newest message, and the result that has followed it. A message with a file is a list."""
    prompt, result = None, None
    for part in (part for message in messages for part in message.parts):
        if isinstance(part, UserPromptPart):
            prompt, result = part.content, None
        elif isinstance(part, ToolReturnPart):
            result = part
    return prompt, result


def _status_of(result: ToolReturnPart) -> Status | None:
    """`None` for a call that threw or was interrupted, since nobody knows what it did."""
    output = result.model_response_object()
    if result.outcome == "denied" or output.get("reason") in (Outcome.DECLINED.sentence, Outcome.CANCELLED.sentence):
        return "declined"
    if result.outcome != "success":
        return None
    return "failed" if output.get("ok") is False or output.get("success") is False else "done"
