"""Tells a small model why its reply did nothing. The model answers again, so nothing runs that it did not call."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic_ai import ModelMessage, ModelRequest, ModelResponse, TextPart, ToolDefinition, UserPromptPart

from ...models.compat.errors import asks_for_output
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
    _rejected: str | None = None

    def rejects(
        self, response: ModelResponse, history: Sequence[ModelMessage], tools: Sequence[ToolDefinition]
    ) -> bool:
        """Returns whether to ask again, which is never twice in a row."""
        text, names = response.text or "", {tool.name for tool in tools}
        may_reject, self._rejected = tools and not response.tool_calls and self._rejected is None, None
        # After an earlier call the claim may be true, and the model would make that call again.
        is_false_claim = _CLAIM.search(text) and not any(
            isinstance(each, ModelResponse) and each.tool_calls for each in history
        )
        if may_reject and (is_false_claim or names.intersection(_WRITTEN_CALL.findall(text))):
            self._rejected = text
        return self._rejected is not None

    def added_to(self, messages: Sequence[ModelMessage], tools: Sequence[ToolDefinition]) -> list[ModelMessage]:
        if self._rejected is not None:
            return [*messages, ModelResponse([TextPart(self._rejected)]), ModelRequest.user_text_prompt(_NOTHING_RAN)]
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
