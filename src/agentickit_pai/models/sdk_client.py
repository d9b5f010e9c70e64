"""A view of a provider's SDK client, in which the method that opens a stream is replaced."""

from collections.abc import Callable, Sequence
from typing import Any

# This is the path to that method, by pydantic-ai's model class.
_STREAMING_METHODS = {
    "AnthropicModel": ("beta", "messages", "create"),
    "GroqModel": ("chat", "completions", "create"),
    "MistralModel": ("chat", "stream_async"),
    "OpenAIChatModel": ("chat", "completions", "create"),
    "OpenAIResponsesModel": ("responses", "create"),
}


def streaming_method(model_class: type) -> Sequence[str] | None:
    return next(filter(None, (_STREAMING_METHODS.get(base.__name__) for base in model_class.__mro__)), None)


def with_method(target: Any, path: Sequence[str], replacement: Callable[[Any], object]) -> Any:
    """`replacement` is given the object that has the method."""
    name, *rest = path
    value = with_method(getattr(target, name, None), rest, replacement) if rest else replacement(target)
    return Proxy(target, **{name: value})


class Proxy:
    """An object as it is, except for these attributes."""

    def __init__(self, target: object, **overrides: object) -> None:
        vars(self).update(overrides, _target=target)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._target, name)

    def __setattr__(self, name: str, value: object) -> None:
        # An app's new key or timeout must reach the client that sends.
        setattr(self._target, name, value)

    @property
    def __class__(self) -> type:  # pyright: ignore[reportIncompatibleMethodOverride]
        # pydantic-ai tells Azure's client from OpenAI's with `isinstance`.
        return self._target.__class__
