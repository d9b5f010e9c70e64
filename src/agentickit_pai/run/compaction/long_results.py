"""Cuts tools' results down to what the model can take. The page and the store still get them whole."""

from collections.abc import Container
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from pydantic_ai import ModelMessage, ModelRequest, ModelRequestPart, RunContext, ToolReturnPart, UserPromptPart
from pydantic_ai.messages import is_multi_modal_content
from pydantic_ai.models import Model, ModelRequestContext

from ...capability import Capability
from ...models.tokens import shortened, text_of
from .window import Window

# The results of one step get this share of the window. It depends on nothing else, so a cut result stays cached.
_SHARE = 0.5


@dataclass
class ResultCutter(Capability):
    window: Window
    turns: Container[datetime]

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        room = self._room(request_context.model)
        request_context.messages = [self._cut(message, room) for message in request_context.messages]
        return request_context

    def would_cut_more(self, model: Model) -> bool:
        room = self._room(model)
        return any(sum(self._sizes(message).values()) > room for message in self.window.sent)

    def _room(self, model: Model) -> float:
        return self.window.tokens(model) * _SHARE

    def _sizes(self, message: ModelMessage) -> dict[int, int]:
        """Counts the tokens of the message's results, and of what came with them, by their index."""
        return {
            index: self.window.count(part)
            for index, part in enumerate(message.parts)
            # pydantic-ai reads a result that has a kind by its shape.
            if (isinstance(part, ToolReturnPart) and not part.tool_kind)
            or (isinstance(part, UserPromptPart) and part.timestamp not in self.turns)
        }

    def _cut(self, message: ModelMessage, room: float) -> ModelMessage:
        sizes = self._sizes(message)
        if sum(sizes.values()) <= room or not isinstance(message, ModelRequest):
            return message
        parts = list(message.parts)
        # Small results stay whole, and the large ones share what is left.
        for done, (index, size) in enumerate(sorted(sizes.items(), key=lambda item: item[1])):
            share = min(size, room / (len(sizes) - done))
            parts[index] = parts[index] if size <= share else _shortened(parts[index], share)
            room -= share
        return replace(message, parts=parts)


def _shortened(part: ModelRequestPart, tokens: float) -> ModelRequestPart:
    text = shortened(text_of(part), tokens)
    if isinstance(part, ToolReturnPart):
        return replace(part, content=[text, *part.files] if part.files else text)
    assert isinstance(part, UserPromptPart)
    files = [] if isinstance(part.content, str) else list(filter(is_multi_modal_content, part.content))
    return replace(part, content=[text, *files] if files else text)
