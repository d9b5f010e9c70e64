"""What a provider needs back with its own output: signatures, item ids and a few details."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic_ai import ModelResponse, ThinkingPart
from pydantic_ai.models import Model

from ..json_values import as_object
from .messages import Reasoning

# Anything else could name a file, container or stored response in the server's account with the provider.
_DETAILS = {"phase": str, "tool_plan": bool, "type": str, "format": str, "index": int, "thought_signature": str}
# These "ids" say in which field reasoning arrived, and point at nothing.
_FIELDS = ("reasoning", "reasoning_content")
_REDACTED = ("redacted_thinking", "redacted_content")
_TAKE_UNSIGNED = ("google", "mistral", "openrouter")


@dataclass(frozen=True, slots=True)
class Origin:
    provider: str | None = None
    id: str | None = None
    signature: str | None = None
    tool_kind: str | None = None
    details: dict[str, Any] | None = None


_UNKNOWN = Origin()


def origin_of(metadata: object) -> Origin:
    ours = as_object(as_object(metadata).get("pydantic_ai"))
    if not ours:
        return _UNKNOWN
    given = as_object(ours.get("provider_details"))
    details = {key: value for key, value in given.items() if type(value) is _DETAILS.get(key)}
    # Gemini's signature, when it comes through an OpenAI-compatible API.
    if signature := _text(as_object(as_object(given.get("extra_content")).get("google")), "thought_signature"):
        details["extra_content"] = {"google": {"thought_signature": signature}}
    provider, item, signature, kind = (_text(ours, key) for key in ("provider_name", "id", "signature", "tool_kind"))
    return Origin(provider, item, signature, kind, details or None)


def thinking_from(reasoning: Reasoning, model: Model) -> ThinkingPart | None:
    """None for reasoning that this model would refuse, or that pydantic-ai would send to it as `<think>` text."""
    origin = origin_of(reasoning.metadata)
    if reasoning.state == "streaming" or not (reasoning.text or origin.signature):
        return None
    part = ThinkingPart(
        reasoning.text,
        # With no signature to prove it, an id could name another chat's stored item.
        id=origin.id if origin.signature or origin.id in (*_FIELDS, *_REDACTED) else None,
        signature=origin.signature,
        provider_name=origin.provider,
        provider_details=origin.details,
    )
    if not model.accepts_stateless_artifacts(ModelResponse([part]), part):
        return None
    return part if part.signature or model.system.startswith(_TAKE_UNSIGNED) or _has_a_field(part, model) else None


def _has_a_field(part: ThinkingPart, model: Model) -> bool:
    speaks_chat_completions = any(base.__name__ == "OpenAIChatModel" for base in type(model).__mro__)
    way = model.profile.get("openai_chat_send_back_thinking_parts", "auto")
    return speaks_chat_completions and (way == "field" or (way == "auto" and part.id in _FIELDS))


def _text(metadata: Mapping[str, Any], key: str) -> str | None:
    value = metadata.get(key)
    return value if isinstance(value, str) and value else None
