"""What a test reads: the assistant's turn, as words and calls."""

from dataclasses import dataclass, field
from typing import Any, Self

from ...calls import Outcome
from .values import Json, as_json


@dataclass(frozen=True)
class Call:
    name: str
    input: Any
    output: Any = None
    """What the model was told. A call that the user turned down has `{"ok": False, "reason": …}`."""
    error: str | None = None
    """Why the call failed: the model's arguments were wrong, or the tool raised."""
    description: str | None = field(default=None, compare=False, repr=False)
    """The tool's, on the call that is `waiting`."""
    preview: Any = field(default=None, compare=False, repr=False)
    """What an action or a server tool with a `preview` says that it would do, on the call that is `waiting`."""
    changed: bool = field(default=False, compare=False, repr=False)
    """Whether it is `waiting` again, since what the user approved is no longer what would happen."""

    @classmethod
    def of(cls, part: Json) -> Self:
        approval = part.get("approval", {})
        is_declined = approval.get("approved") is False and "output" not in part
        output = _refusal(approval.get("reason")) if is_declined else part.get("output")
        return cls(name_of(part), as_json(part.get("input")), as_json(output), part.get("errorText"))


@dataclass(frozen=True)
class Reply:
    """The assistant's whole turn so far."""

    text: str
    """Its words, with a blank line between those that a call parted."""
    calls: list[Call]
    """The page's tools and the server's, in order."""
    waiting: Call | None
    """The call that the user is being asked about. The turn is over when there is none."""

    @classmethod
    def of(cls, message: Json, waiting: Call | None) -> Self:
        texts = [part["text"] for part in message["parts"] if part["type"] == "text" and part["text"].strip()]
        return cls("\n\n".join(texts), [Call.of(part) for part in calls_of(message)], waiting)


def _refusal(reason: str | None) -> Json:
    """A declined approval, in the shape of a declined action."""
    outcome = Outcome.of_sentence(reason, otherwise=Outcome.DECLINED)
    feedback = {"feedback": reason} if reason and reason != outcome.sentence else {}
    return {"ok": False, "reason": outcome.sentence, **feedback}


def calls_of(message: Json) -> list[Json]:
    return [part for part in message["parts"] if "toolCallId" in part]


def name_of(call: Json) -> str:
    return call.get("toolName") or call["type"].removeprefix("tool-")
