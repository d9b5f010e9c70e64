"""What `get_provider_options` returns, as pydantic-ai's settings. Left alone, it ignores an unknown name."""

import sys
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any, cast

from pydantic.alias_generators import to_camel, to_snake
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings

from ..errors import Failure
from . import gateway
from .choice import NamedModel, models_in

_ALIASES = {"max_output_tokens": "max_tokens", "parallel_tool_use": "parallel_tool_calls"}
# The keys inside these are the provider's. Those inside others, such as `extra_body`, may be the app's own.
_WITH_PROVIDERS_KEYS = (
    "anthropic_",
    "google_thinking_config",
    "openai_context_management",
    "openrouter_provider",
    "openrouter_reasoning",
)


class ProviderOptions:
    """Each model gets its own provider's entry, whether it is a fallback's or one that a capability picks."""

    def __init__(self, options: object = None, model: NamedModel | None = None) -> None:
        """It fails at once over an option that none of the models of its entry takes."""
        self._entries = _as_mapping(options)
        self._model = model
        models = models_in(model.model) if model and self._entries else []
        read = [(self._provider_of(each), *self._read(each)) for each in models]
        for provider, _, problems in read:
            for name, problem in problems.items():
                if all(name in others for each, _, others in read if each == provider):
                    raise _invalid_options(f'has the option "{name}", which this {provider} model {problem}')
        self.names = list(dict.fromkeys(name for _, settings, _ in read for name in settings))

    def for_model(self, model: Model) -> dict[str, Any]:
        return self._read(model)[0] if self._entries else {}

    def _provider_of(self, model: Model) -> str:
        return self._model.provider if self._model and model is self._model.first else model.system

    def _read(self, model: Model) -> tuple[dict[str, Any], dict[str, str]]:
        """Returns the model's settings, and what is wrong with each option that it cannot take."""
        known = _known_settings(type(model))
        is_gateway = model.system == gateway.GATEWAY
        settings: dict[str, Any] = {}
        unknown: dict[str, Any] = {}
        problems: dict[str, str] = {}
        for name, value in _entry_for(self._provider_of(model), self._entries).items():
            setting = _setting_for(name, value, known)
            if setting in model.unsupported_settings:
                problems[name] = "would ignore. Leave it out."
            elif setting:
                settings[setting] = _in_case(to_snake, setting, value)
            elif is_gateway:
                unknown[name] = value
            else:
                problems[name] = f"does not know. {_advice(name, known)}"
        if is_gateway:
            # Only the gateway knows the options of every provider behind it.
            passed_on = {model.model_name.partition("/")[0]: unknown, "gateway": _entry_for("gateway", self._entries)}
            if spelled := {name: _for_the_gateway(name, entry) for name, entry in passed_on.items() if entry}:
                settings[gateway.OPTIONS] = spelled
        return settings, problems


def _for_the_gateway(provider: str, entry: Mapping[str, Any]) -> dict[str, Any]:
    bare = {name.removeprefix(f"{provider}_"): value for name, value in entry.items()}
    return {to_camel(name): _in_case(to_camel, f"{provider}_{to_snake(name)}", value) for name, value in bare.items()}


def _in_case(spell: Callable[[str], str], setting: str, value: Any) -> Any:
    if not setting.startswith(_WITH_PROVIDERS_KEYS):
        return value
    if isinstance(value, Mapping):
        return {spell(key): _in_case(spell, setting, item) for key, item in cast(Mapping[str, Any], value).items()}
    return [_in_case(spell, setting, item) for item in cast(list[Any], value)] if isinstance(value, list) else value


def _entry_for(provider: str, options: Mapping[str, Any]) -> Mapping[str, Any]:
    entries = {name: _as_mapping(entry) for name, entry in options.items()}
    if provider not in entries:
        for name in entries:
            if get_close_matches(name.lower(), [provider], cutoff=0.8):
                raise _invalid_options(f'has an entry "{name}". Did you mean "{provider}"?')
    return entries.get(provider, {})


def _setting_for(name: str, value: object, known: Mapping[str, str]) -> str | None:
    if name == "thinking" and isinstance(value, Mapping):
        # The portable setting of this name takes a level. Only Anthropic's takes an object.
        return known.get("anthropic_thinking")
    return known.get(name) or known.get(_ALIASES.get(to_snake(name), to_snake(name)))


@cache
def _known_settings(model_class: type) -> dict[str, str]:
    """Each setting, by its own name and by that name without the provider's prefix."""
    own: list[str] = []
    # pydantic-ai keeps `GroqModelSettings` beside `GroqModel`, and so on.
    for base in reversed(model_class.__mro__):
        settings = getattr(sys.modules[base.__module__], f"{base.__name__}Settings", None)
        own += [name for name in getattr(settings, "__annotations__", ()) if name not in ModelSettings.__annotations__]
    bare = {name.partition("_")[2]: name for name in own}
    return bare | {name: name for name in (*own, *ModelSettings.__annotations__)}


def _advice(name: str, known: Mapping[str, str]) -> str:
    if name == "thinking":
        return 'Give it a level, such as "low".'
    if close := get_close_matches(to_snake(name), list(known), n=1):
        return f'Did you mean "{known[close[0]]}"?'
    return 'Use one of pydantic-ai\'s model settings, or send it as it is inside "extra_body".'


def _as_mapping(value: object) -> Mapping[str, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise _invalid_options("must return {provider: {option: value}}.")
    return cast(Mapping[str, Any], value or {})


def _invalid_options(what: str) -> Failure:
    return Failure(500, "internal", f"The server's get_provider_options {what}")
