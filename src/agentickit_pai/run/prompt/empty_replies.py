"""Ollama drops a call to a tool that does not exist, which leaves an empty reply.

A small model often calls the chat's skill as if it were a tool. It follows the steps once it has just read them.
"""

from collections.abc import Sequence
from dataclasses import replace

from pydantic_ai import ModelMessage, ModelRequest, UserPromptPart
from pydantic_ai.messages import RetryFeedbackPart

from ...skills import Selection


def with_the_skill_again(messages: Sequence[ModelMessage], skills: Selection | None) -> list[ModelMessage]:
    """Puts the text of the newest skill ahead of a request to try again."""
    *earlier, last = messages
    asks_again = any(isinstance(part, RetryFeedbackPart) and part.retry.cause == "no_output" for part in last.parts)
    if not (asks_again and skills and skills.names and isinstance(last, ModelRequest)):
        return list(messages)
    text = next(part.text for part in reversed(skills.parts) if part.name == skills.names[-1])
    *before, feedback = last.parts
    return [*earlier, replace(last, parts=[*before, UserPromptPart(text), feedback])]
