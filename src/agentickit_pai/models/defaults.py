"""Settings that a copilot needs from each provider, unless the app has chosen for itself."""

from collections.abc import Mapping
from typing import Any

from pydantic_ai.models import Model


def with_defaults(settings: Mapping[str, Any], model: Model, *, first_event_seconds: float) -> dict[str, Any]:
    chosen: dict[str, Any] = {**(model.settings or {}), **settings}
    added: dict[str, Any] = {}
    if "first_event_timeout" not in chosen:
        added["first_event_timeout"] = first_event_seconds
    if model.profile.get("supports_cache") and not any("cache" in name for name in chosen):
        added["cache"] = True
    if model.profile.get("anthropic_binds_thinking_blocks") and (thinking := _adaptive_thinking(chosen, model)):
        # Such a model refuses a thinking block once anything before it has changed, and page state does move.
        added["anthropic_thinking"] = {"block_binding": {"prefix_mismatch_behavior": "drop_block"}, **thinking}
    return {**settings, **added}


def _adaptive_thinking(chosen: Mapping[str, Any], model: Model) -> dict[str, Any] | None:
    if thinking := chosen.get("anthropic_thinking"):
        return thinking if thinking.get("type") == "adaptive" else None
    is_on = chosen.get("thinking", model.profile.get("thinking_enabled_by_default"))
    return {"type": "adaptive"} if is_on or model.profile.get("thinking_always_enabled") else None
