"""Tells a small model why its reply did nothing. The model answers again, so nothing runs that it did not call."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic_ai import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolDefinition,
    UserPromptPart,
)
from pydantic_ai.messages import CompactionPart
from pydantic_ai.models import ModelRequestContext

from ...models.choice import unwrap
from ...models.compat.errors import asks_for_output
from ...models.compat.ollama import is_ollama
from ...skills import Selection

_WRITTEN_CALL = re.compile(r'"name"\s*:\s*"([^"]+)"\s*,\s*"(?:arguments|parameters)"')
_CLAIM = re.compile(r"\bI(?: have|['’]ve) (?:now |successfully )?(?:\w+ed|set|put|made|sent|done)\b")
_NOTHING_RAN = (
    "Nothing has changed, because you called no tool. "
    "If the user asked for a change, call the tool now. Otherwise answer in plain words."
)
_NO_SUCH_TOOL = "Your reply was lost, because it called a tool that does not exist. These are the only tools: {names}."
_ANSWER_IN_WORDS = "If none of them fits, answer in plain words."


@dataclass
class Corrections:
    """The history keeps no correction, and no reply that was rejected."""

    skills: Selection | None
    rejected: str | None = None
    """This is the text of the last reply, if the model must answer again."""

    def review(self, response: ModelResponse, request: ModelRequestContext) -> None:
        """No two replies in a row are rejected."""
        is_second_try, self.rejected = self.rejected is not None, None
        tools = {tool.name for tool in request.model_request_parameters.function_tools}
        if is_second_try or response.tool_calls or not (tools and is_ollama(unwrap(request.model))):
            return
        text = response.text or ""
        # After an earlier call the claim may be true, and the model would make that call again.
        is_false_claim = _CLAIM.search(text) and not any(map(_has_calls, request.messages))
        if is_false_claim or tools.intersection(_WRITTEN_CALL.findall(text)):
            self.rejected = text

    def added_to(self, messages: Sequence[ModelMessage], tools: Sequence[ToolDefinition]) -> list[ModelMessage]:
        if self.rejected is not None:
            return [*messages, ModelResponse([TextPart(self.rejected)]), ModelRequest.user_text_prompt(_NOTHING_RAN)]
        *earlier, last = messages
        if not (tools and isinstance(last, ModelRequest) and asks_for_output(last.parts[-1])):
            return list(messages)
        # Ollama drops a call of a tool that it was not offered, which leaves an empty reply.
        note = _NO_SUCH_TOOL.format(names=", ".join(tool.name for tool in tools))
        return [*earlier, replace(last, parts=[*last.parts[:-1], UserPromptPart(f"{note}\n{self._what_to_do()}")])]

    def _what_to_do(self) -> str:
        """The made-up tool is often the chat's skill, whose steps the model follows once it has just read them."""
        if not (self.skills and self.skills.names):
            return _ANSWER_IN_WORDS
        return next(part.text for part in reversed(self.skills.parts) if part.name == self.skills.names[-1])


def _has_calls(message: ModelMessage) -> bool:
    """A summary may stand for any number of them."""
    return any(isinstance(part, ToolCallPart | CompactionPart) for part in message.parts)
