"""What a provider needs back with its own output: signatures, item ids and a few details."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic_ai import ThinkingPart
from pydantic_ai.models import Model

from ..json_values import as_object
from ..models.compat.reasoning import REASONING_FIELDS, accepts_reasoning
from .messages import Reasoning

# Anything else could name a file, container or stored response in the server's account with the provider.
_DETAILS = {"phase": str, "tool_plan": bool, "type": str, "format": str, "index": int, "thought_signature": str}
_REDACTED = ("redacted_thinking", "redacted_content")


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
    origin = origin_of(reasoning.metadata)
    if reasoning.state == "streaming" or not (reasoning.text or origin.signature):
        return None
    part = ThinkingPart(
        reasoning.text,
        # With no signature to prove it, an id could name another chat's stored item.
        id=origin.id if origin.signature or origin.id in (*REASONING_FIELDS, *_REDACTED) else None,
        signature=origin.signature,
        provider_name=origin.provider,
        provider_details=origin.details,
    )
    return part if accepts_reasoning(model, part) else None


def _text(metadata: Mapping[str, Any], key: str) -> str | None:
    value = metadata.get(key)
    return value if isinstance(value, str) and value else None
