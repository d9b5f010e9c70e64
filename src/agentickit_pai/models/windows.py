"""A model's context window. pydantic-ai knows none for a name that a gateway or a proxy has prefixed."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from pydantic_ai import ModelResponse
from pydantic_ai.models import Model

from .compat.ollama import is_ollama

_REMEMBERED_NAMES = 256


def window_of(model: Model) -> int | None:
    """`model` is a provider's own. Ollama's window is a setting of the server, whatever the model could take."""
    return model.context_window or (None if is_ollama(model) else _listed_window(model.model_name))


@lru_cache(_REMEMBERED_NAMES)
def _listed_window(name: str) -> int | None:
    for provider, listed in _listings(name):
        with suppress(LookupError, ValueError):
            if window := ModelResponse([], model_name=listed, provider_name=provider).cost().model.context_window:
                return window
    return None


def _listings(name: str) -> Iterator[tuple[str | None, str]]:
    """A name may be `route/maker/name:variant`. One with no prefix is the app's own, and could be any model's."""
    *prefixes, bare = name.split("/")
    if prefixes:
        bare = bare.partition(":")[0]
        yield prefixes[-1], bare
        yield "openrouter", f"{prefixes[-1]}/{bare}"
        yield None, bare
