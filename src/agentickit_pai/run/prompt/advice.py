"""Sentences that tell a small model what to do next.

Only models on Ollama get them: they were measured there, and would cost a larger model tokens and shorten its answers.
Each stays when the chat goes on, since a provider's cache ends at the first change.
"""

from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import datetime

from pydantic_ai import ModelMessage, ModelRequest, ToolReturnPart, UserPromptPart
from pydantic_ai.messages import RetryFeedbackPart

from ...calls import Outcome
from ...json_values import as_object
from ...skills import Selection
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


def with_the_skill_again(messages: Sequence[ModelMessage], skills: Selection | None) -> list[ModelMessage]:
    """Puts the text of the newest skill ahead of a request to try again after an empty reply.

    A small model often calls the chat's skill as if it were a tool, and Ollama drops that call. The model follows the
    steps once it has just read them.
    """
    *earlier, last = messages
    asks_again = any(isinstance(part, RetryFeedbackPart) and part.retry.cause == "no_output" for part in last.parts)
    if not (asks_again and skills and skills.names and isinstance(last, ModelRequest)):
        return list(messages)
    text = next(part.text for part in reversed(skills.parts) if part.name == skills.names[-1])
    *before, feedback = last.parts
    return [*earlier, replace(last, parts=[*before, UserPromptPart(text), feedback])]
