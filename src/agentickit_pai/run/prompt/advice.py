"""Sentences that tell a small model what to do next.

Only models on Ollama get them: they were measured there, and would cost a larger model tokens and shorten its answers.
Each stays when the chat goes on, since a provider's cache ends at the first change.
"""

from collections.abc import Sequence
from dataclasses import replace

from pydantic_ai import ModelMessage, ModelRequest, ToolReturnPart, UserPromptPart

from ...calls import Outcome
from ...json_values import as_object
from ...models.compat.errors import asks_for_output
from ...skills import Selection
from .page_state import Place

_AFTER_STATE = "Your tools can change it, and can look up what it does not show."
_GO_ON = (
    "If the request needs another call, make it. "
    "Otherwise answer it in the user's language. One sentence is usually enough."
)


def advice_at(place: Place) -> str | None:
    if isinstance(place.part, ToolReturnPart):
        return _GO_ON if place.is_last_in_message and _has_succeeded(place.part) else None
    return _AFTER_STATE if place.lines else None


def _has_succeeded(result: ToolReturnPart) -> bool:
    """Told to go on after a failure, the model says that the call worked, or repeats one that may have."""
    return result.outcome == "success" and Outcome.of_output(as_object(result.content)) is Outcome.DONE


def with_skill_after_an_empty_reply(messages: Sequence[ModelMessage], skills: Selection | None) -> list[ModelMessage]:
    """Ollama drops a call of a tool that it was not offered, which leaves an empty reply.

    The made-up tool is often the chat's skill, whose steps the model follows once it has just read them.
    """
    *earlier, last = messages
    if not (skills and skills.names and isinstance(last, ModelRequest) and any(map(asks_for_output, last.parts))):
        return list(messages)
    text = next(part.text for part in reversed(skills.parts) if part.name == skills.names[-1])
    *before, feedback = last.parts
    return [*earlier, replace(last, parts=[*before, UserPromptPart(text), feedback])]
