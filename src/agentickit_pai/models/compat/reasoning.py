"""Decides which of a chat's earlier reasoning a model is given back."""

from pydantic_ai import ModelResponse, ThinkingPart
from pydantic_ai.models import Model

from ..choice import is_a

# These "ids" say in which field reasoning arrived, and point at nothing.
REASONING_FIELDS = ("reasoning", "reasoning_content")
_TAKE_UNSIGNED = ("google", "mistral", "openrouter")


def accepts_reasoning(model: Model, part: ThinkingPart) -> bool:
    """It is false for reasoning that this model would refuse, or that pydantic-ai would send as `<think>` text."""
    if not model.accepts_stateless_artifacts(ModelResponse([part]), part):
        return False
    return bool(part.signature) or model.system.startswith(_TAKE_UNSIGNED) or _has_a_field(part, model)


def _has_a_field(part: ThinkingPart, model: Model) -> bool:
    way = model.profile.get("openai_chat_send_back_thinking_parts", "auto")
    return is_a(model, "OpenAIChatModel") and (way == "field" or (way == "auto" and part.id in REASONING_FIELDS))
