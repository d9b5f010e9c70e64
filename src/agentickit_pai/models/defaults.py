"""Settings that a copilot needs from each provider, unless the app has chosen for itself."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from pydantic_ai.models import Model
from pydantic_ai.profiles.anthropic import resolve_anthropic_thinking_display

from ..json_values import as_object
from .choice import is_a
from .compat.ollama import is_ollama
from .gateway import GATEWAY, with_gateway_options

# Such a model refuses a thinking block once anything before it has changed, and page state does move.
_DROP_BLOCK = {"block_binding": {"prefix_mismatch_behavior": "drop_block"}}
# Sent none, Ollama's /v1 samples at 1, whatever the model's own setting. At 0, Regenerate would give the same reply.
_OLLAMA_TEMPERATURE = 0.2
# A profile also says that a model lacks a feature when it is too new for pydantic-ai to know.
_OLDER_CLAUDE = re.compile(r"claude-([a-z]+-)?[34]\b")


def with_defaults(settings: Mapping[str, Any], model: Model, warn: Callable[[str], None]) -> dict[str, Any]:
    if is_a(model, "AnthropicModel") and _OLDER_CLAUDE.search(model.model_name):
        settings = _for_an_older_claude(settings, model, warn)
    chosen: dict[str, Any] = {**(model.settings or {}), **settings}
    added: dict[str, Any] = {}
    if model.profile.get("supports_cache") and not any("cache" in name for name in chosen):
        added["cache"] = True
    # OpenRouter does not enforce the binding, and the gateway is sent no signed thinking.
    if is_a(model, "AnthropicModel") and (thinking := _anthropic_thinking(chosen, model, warn)):
        added["anthropic_thinking"] = thinking
    if is_ollama(model) and "temperature" not in chosen:
        added["temperature"] = _OLLAMA_TEMPERATURE
    return with_gateway_options({**settings, **added}, chosen) if model.system == GATEWAY else {**settings, **added}


def _for_an_older_claude(settings: Mapping[str, Any], model: Model, warn: Callable[[str], None]) -> dict[str, Any]:
    """All Claude models share one entry of options, which may be written for a newer one."""
    kept = dict(settings)
    is_adaptive = as_object(kept.get("anthropic_thinking")).get("type") == "adaptive"
    if is_adaptive and not model.profile.get("anthropic_supports_adaptive_thinking"):
        warn(f"{model.model_name} cannot think adaptively, so that setting is left out for it.")
        del kept["anthropic_thinking"]
    if "anthropic_effort" in kept and not model.profile.get("anthropic_supports_effort"):
        warn(f"{model.model_name} takes no effort, so that setting is left out for it.")
        del kept["anthropic_effort"]
    return kept


def _anthropic_thinking(chosen: Mapping[str, Any], model: Model, warn: Callable[[str], None]) -> dict[str, Any] | None:
    """pydantic-ai sends this object as it is, so it must hold all that the other settings say about thinking."""
    profile = model.profile
    binds = profile.get("anthropic_binds_thinking_blocks")
    thinking: dict[str, Any] = chosen.get("anthropic_thinking") or {}
    display = _display(chosen)
    if thinking.get("type") == "enabled" and profile.get("anthropic_disallows_budget_thinking"):
        warn(f"{model.model_name} takes no thinking budget, so it thinks adaptively. Set an effort instead.")
        thinking, display = {"type": "adaptive"}, thinking.get("display") or display or "summarized"
    is_on = chosen.get("thinking", profile.get("thinking_enabled_by_default")) or profile.get("thinking_always_enabled")
    if binds and is_on and not thinking:
        thinking = {"type": "adaptive"}
    if thinking.get("type") not in ("adaptive", "enabled"):
        return None
    binding = _DROP_BLOCK if binds and thinking["type"] == "adaptive" else {}
    return {**binding, **({"display": display} if display else {}), **thinking}


def _display(chosen: Mapping[str, Any]) -> str | None:
    """Newer models return empty thinking unless they are asked for a summary, as a level of thinking does."""
    asked = resolve_anthropic_thinking_display(chosen.get("anthropic_thinking_display"), chosen.get("thinking_summary"))
    return asked or ("summarized" if chosen.get("thinking") else None)
