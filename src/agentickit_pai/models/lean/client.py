"""The provider's own SDK client, with a cheaper `create`."""

from functools import cached_property, partial
from typing import Any, cast

from .deltas import DeltaMerger, FindDelta, delta_of_chunk, delta_of_event
from .sdk import create, is_sdk_stream


class LeanClientMixin:
    @cached_property
    def client(self) -> Any:
        client = cast(Any, super()).client
        overrides: dict[str, object] = {}
        if completions := getattr(getattr(client, "chat", None), "completions", None):
            lean_completions = Proxy(completions, create=partial(_create, completions, delta_of_chunk))
            overrides["chat"] = Proxy(client.chat, completions=lean_completions)
        if responses := getattr(client, "responses", None):
            overrides["responses"] = Proxy(responses, create=partial(_create, responses, delta_of_event))
        return Proxy(client, **overrides)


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


async def _create(resource: Any, find_delta: FindDelta, /, **arguments: Any) -> Any:
    response = await create(resource, arguments)
    return DeltaMerger(response, find_delta) if is_sdk_stream(response) else response
