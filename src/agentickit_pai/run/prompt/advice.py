"""Sentences that tell a small model what to do next.

Only models on Ollama get them: they were measured there, and would cost a larger model tokens and shorten its answers.
Each stays when the chat goes on, since a provider's cache ends at the first change.
"""

from collections.abc import Container, Sequence
from datetime import datetime

from pydantic_ai import ToolReturnPart

from ...calls import Outcome
from ...json_values import as_object
from .page_state import Place

_AFTER_STATE = "Your tools can change it, and can look up what it does not show."
# Without it, the model copies its last reply, and says that it did what it has not.
_REMINDER = "Only a tool call changes the page."
_GO_ON = (
    "If the request needs another call, make it. "
    "Otherwise answer it in the user's language. One sentence is usually enough."
)
_REFUSED = "Do not call it again unless asked to. Tell the user in one sentence that it was not done."


def advice_for(places: Sequence[Place], turns: Container[datetime]) -> list[str | None]:
    def at(index: int) -> str | None:
        part, entries, is_last = places[index]
        if isinstance(part, ToolReturnPart):
            return _after(part, is_last=is_last)
        if entries:
            return _AFTER_STATE
        return _REMINDER if index and part.timestamp in turns else None

    return list(map(at, range(len(places))))


def _after(result: ToolReturnPart, *, is_last: bool) -> str | None:
    """Told to go on after a failure, the model says that the call worked, or repeats one that may have."""
    content = as_object(result.content)
    if result.outcome == "denied" or content.get("reason") in (Outcome.DECLINED.sentence, Outcome.CANCELLED.sentence):
        return _REFUSED
    has_failed = result.outcome != "success" or Outcome.of_output(content) is Outcome.FAILED
    return _GO_ON if is_last and not has_failed else None
