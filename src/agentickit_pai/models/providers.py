"""From a string such as `groq/openai/gpt-oss-120b` to a model. Each provider's SDK is imported only when it is used."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, infer_model
from pydantic_ai.providers import infer_provider_class

from .gateway import GATEWAY, gateway_name, makers_name
from .lean import lean
from .windows import window_of

_GATEWAY_KEY = "AI_GATEWAY_API_KEY"
_GATEWAY_DEFAULT = "anthropic/claude-haiku-5.5"
_OLLAMA_URL = "http://localhost:11434/v1"


@dataclass(frozen=True)
class _Provider:
    keys: tuple[str, ...]
    default: str
    """A current model that is quick, cheap and good with tools."""

    @property
    def key(self) -> str | None:
        return next(filter(None, map(_env, self.keys)), None)


# With no model given, keys are tried in this order.
_PROVIDERS = {
    "groq": _Provider(("GROQ_API_KEY",), "openai/gpt-oss-120b"),
    "openrouter": _Provider(("OPENROUTER_API_KEY",), "anthropic/claude-haiku-4.5"),
    "anthropic": _Provider(("ANTHROPIC_API_KEY",), "claude-haiku-5-5"),
    "openai": _Provider(("OPENAI_API_KEY",), "gpt-6-luna"),
    "google": _Provider(("GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY", "GEMINI_API_KEY"), "gemini-3.8-flash"),
    "mistral": _Provider(("MISTRAL_API_KEY",), "mistral-small-latest"),
}
_PREFIXES = ", ".join(f"{prefix}/" for prefix in (*_PROVIDERS, "ollama"))


def first_model_with_a_key() -> str:
    for prefix, provider in _PROVIDERS.items():
        if provider.key:
            return f"{prefix}/{provider.default}"
    if _env(_GATEWAY_KEY):
        return _GATEWAY_DEFAULT
    keys = ", ".join(provider.keys[0] for provider in _PROVIDERS.values())
    raise ValueError(
        f"No model, and no key to choose one by. Set one of {keys} or {_GATEWAY_KEY}, "
        'or name a local model, such as "ollama/qwen3".'
    )


def build_model(model_string: str) -> tuple[Model, str]:
    """The model, and the name of its provider."""
    match = re.fullmatch(r"(gateway/[\w-]+(?=:)|[\w-]+)([/:])(\S+)", model_string.strip())
    if not match:
        raise ValueError(f'The model "{model_string}" must be written provider/name, with one of {_PREFIXES}.')
    prefix, separator, name = match.groups()
    try:
        model = _from_prefix(prefix, name) if separator == "/" else _from_pydantic_ai(prefix, name)
    except ImportError as error:
        extra = f"agentickit-pai[{prefix}]" if prefix in _PROVIDERS else "pydantic-ai-slim, for that provider"
        raise ImportError(f'"{model_string}" needs its provider\'s SDK. Install the extra: {extra}.') from error
    except UserError as error:
        raise ValueError(f'The model "{model_string}" cannot be used. {error}') from error
    return model, prefix if separator == "/" else model.system


def _from_prefix(prefix: str, name: str) -> Model:
    provider = _PROVIDERS.get(prefix)
    if prefix == "ollama":
        return _build(prefix, name, base_url=_ollama_url())
    if prefix == "openai" and _env_url("OPENAI_BASE_URL") and (_env("OPENAI_API_KEY") or not _env(_GATEWAY_KEY)):
        return _compatible(name)
    if provider and provider.key:
        return _build(prefix, name, api_key=provider.key)
    if _env(_GATEWAY_KEY):
        return _build(GATEWAY, gateway_name(f"{prefix}/{name}"), api_key=_env(_GATEWAY_KEY))
    if provider:
        raise ValueError(f'No key for "{prefix}/{name}". Set {provider.keys[0]}, or {_GATEWAY_KEY} to use the gateway.')
    raise ValueError(
        f'"{prefix}/{name}" has an unknown prefix. Use one of {_PREFIXES}; or pydantic-ai\'s own spelling, '
        f'"{prefix}:{name}"; or set {_GATEWAY_KEY} to use the gateway.'
    )


def _from_pydantic_ai(prefix: str, name: str) -> Model:
    if prefix == "openai-chat" and _env_url("OPENAI_BASE_URL"):
        return _compatible(name)
    if prefix == "ollama" or (prefix == "google" and _PROVIDERS[prefix].key):
        return _from_prefix(prefix, name)
    if prefix not in _PROVIDERS and re.fullmatch(r"latest|[\d.]+b(-\S+)?", name):
        raise ValueError(f'"{prefix}:{name}" looks like one of Ollama\'s models. Write "ollama/{prefix}:{name}".')
    return infer_model(f"{prefix}:{name}")


def _build(provider: str, name: str, **arguments: Any) -> Model:
    provider_class: Callable[..., Any] = infer_provider_class(provider)
    instance = provider_class(**arguments)
    plain = infer_model(f"{provider}:{name}", lambda _: instance)
    makers = instance.model_profile(makers_name(name)) if provider == GATEWAY else None
    return lean(type(plain))(name, provider=instance, profile={**(makers or {}), **_profile_for(plain)})


def _compatible(name: str) -> Model:
    """vLLM, llama.cpp and LM Studio take Chat Completions with one leading system message, and no cache marks."""
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    profile = OpenAIModelProfile(
        openai_chat_supports_multiple_system_messages=False,
        # pydantic-ai infers this from the line above only since 2.82.
        supports_inline_system_prompts=False,
        supports_cache=False,
    )
    provider = OpenAIProvider()
    plain = OpenAIChatModel(name, provider=provider)
    return lean(OpenAIChatModel)(name, provider=provider, profile={**profile, **_profile_for(plain)})


def _profile_for(model: Model) -> dict[str, Any]:
    """A run finds these out for itself. But an agent's own compaction, or a tool, may use the model directly."""
    return {"context_window": window_of(model), "openai_chat_streaming_repeats_usage_totals": True}


def _ollama_url() -> str:
    """Ollama's own tools give its URL without the `/v1` that this API is under."""
    url = (_env_url("OLLAMA_BASE_URL") or _OLLAMA_URL).rstrip("/")
    return url if url.count("/") > 2 else f"{url}/v1"


def _env_url(name: str) -> str | None:
    url = _env(name)
    if url and not url.lower().startswith(("http://", "https://")):
        raise ValueError(f"{name} must begin with http:// or https://.")
    return url


def _env(name: str) -> str | None:
    # A key that was pasted, or read from a file saved on Windows, often ends in white space.
    return os.environ.get(name, "").strip() or None
