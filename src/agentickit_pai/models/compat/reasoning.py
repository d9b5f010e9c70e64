"""Decides which of a chat's earlier reasoning a model is given back."""

from dataclasses import replace

from pydantic_ai import ModelMessage, ModelResponse, ThinkingPart
from pydantic_ai.models import Model

from ..choice import is_a, models_in

# These "ids" say in which field reasoning arrived, and point at nothing.
REASONING_FIELDS = ("reasoning", "reasoning_content")
_TAKE_UNSIGNED = ("google", "mistral", "openrouter")


def accepts_reasoning(model: Model, part: ThinkingPart) -> bool:
    """Any model of a fallback may get the request."""
    return any(_accepts(each, part) for each in models_in(model))


def without_foreign_reasoning(messages: list[ModelMessage], model: Model) -> list[ModelMessage]:
    """Leaves out what another model of a fallback has written."""
    return [_own_reasoning(message, model) if isinstance(message, ModelResponse) else message for message in messages]


def _own_reasoning(response: ModelResponse, model: Model) -> ModelResponse:
    kept = [
        part
        for part in response.parts
        if not (isinstance(part, ThinkingPart) and part.provider_name)
        or model.accepts_stateless_artifacts(response, part)
    ]
    return response if len(kept) == len(response.parts) else replace(response, parts=kept)


def _accepts(model: Model, part: ThinkingPart) -> bool:
    """It is false for reasoning that this model would refuse, or that pydantic-ai would send as `<think>` text."""
    if not model.accepts_stateless_artifacts(ModelResponse([part]), part):
        return False
    return bool(part.signature) or model.system.startswith(_TAKE_UNSIGNED) or _has_a_field(part, model)


def _has_a_field(part: ThinkingPart, model: Model) -> bool:
    way = model.profile.get("openai_chat_send_back_thinking_parts", "auto")
    return is_a(model, "OpenAIChatModel") and (way == "field" or (way == "auto" and part.id in REASONING_FIELDS))
