"""The provider's own SDK client, called in a cheaper way."""

from functools import cached_property, partial
from typing import Any, cast

from pydantic import BaseModel

from .gathering import FindWords, Gathering, Words

_TEXT_FIELDS = ("content", "reasoning", "reasoning_content")
_IN_EVERY_CHUNK = ("id", "object", "created", "model", "obfuscation", "provider", "service_tier", "system_fingerprint")
_TEXT_EVENTS = ("response.output_text.delta", "response.reasoning_summary_text.delta")


class TakesShortcuts:
    @cached_property
    def client(self) -> Any:
        return _shortened(cast(Any, super()).client)


def _shortened(client: Any) -> "_Except":
    chat = client.chat
    completions = _Except(chat.completions, create=partial(_create, chat.completions, "messages", _words_of_chunk))
    own = {"chat": _Except(chat, completions=completions)}
    if responses := getattr(client, "responses", None):
        own["responses"] = _Except(responses, create=partial(_create, responses, "input", _words_of_event))
    return _Except(client, **own)


class _Except:
    """An object as it is, except for these attributes."""

    def __init__(self, inner: object, **own: object) -> None:
        vars(self).update(own, _inner=inner)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)


async def _create(resource: Any, chat: str, words_of: FindWords, /, **arguments: Any) -> Any:
    # The SDK walks every message and tool against its type hints, to change nothing. It sends `extra_body` as it is.
    bulk = {name: arguments[name] for name in (chat, "tools") if isinstance(arguments.get(name), list)}
    arguments |= dict.fromkeys(bulk, ()) | {"extra_body": bulk | dict(arguments.get("extra_body") or {})}
    response = await resource.create(**arguments)
    return Gathering(response, words_of) if arguments.get("stream") is True else response


def _words_of_chunk(chunk: Any) -> Words | None:
    if _filled(chunk, but=_IN_EVERY_CHUNK) != ["choices"] or len(chunk.choices) != 1:
        return None
    choice = chunk.choices[0]
    fields = _filled(choice.delta, but=("role",)) if _filled(choice) == ["delta"] else []
    return Words(choice.delta, fields[0], fields[0]) if len(fields) == 1 and fields[0] in _TEXT_FIELDS else None


def _words_of_event(event: Any) -> Words | None:
    if getattr(event, "type", None) not in _TEXT_EVENTS or getattr(event, "logprobs", None):
        return None
    return Words(event, "delta", [getattr(event, name, None) for name in ("item_id", "content_index", "summary_index")])


def _filled(value: object, *, but: tuple[str, ...] = ()) -> list[str]:
    """An SDK does not validate what it streams, so any part of a chunk may be of another shape."""
    return [name for name, item in value if item and name not in but] if isinstance(value, BaseModel) else []
