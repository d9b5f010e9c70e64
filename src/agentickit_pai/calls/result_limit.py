"""The limit on what a tool returns. It is checked without reading, or writing as JSON, what lies beyond it."""

from collections.abc import Collection, Iterable, Mapping, Sized
from dataclasses import fields, is_dataclass, replace
from itertools import chain, islice
from typing import Any, cast

from pydantic import BaseModel
from pydantic_ai import ToolReturn
from pydantic_ai.messages import is_multi_modal_content
from pydantic_core import to_json

from ..limits import Limits
from ..redaction.masking import with_objects_masked
from .states import Outcome

# Each value takes time at every stage between the tool and the page, however short it is.
_LEAST_CHARACTERS_OF_A_VALUE = 40
_PREVIEW_CHARACTERS = 16_000
_DEEPEST_PREVIEW = 16


def within_limit(result: Any, characters: int) -> Any:
    """Returns the result itself, or a text with its start and its size."""
    if isinstance(result, ToolReturn):
        whole = cast(ToolReturn[Any], result)
        value, content = (within_limit(each, characters) for each in (whole.return_value, whole.content))
        is_whole = value is whole.return_value and content is whole.content
        return whole if is_whole else replace(whole, return_value=value, content=content)
    if _Allowance(characters).take(result):
        return result
    start = with_objects_masked(_Allowance(min(_PREVIEW_CHARACTERS, characters)).start_of(result))
    shown = start if isinstance(start, str) else to_json(start, by_alias=True, fallback=lambda _: "…").decode()
    text = f"{shown}\n[Cut here: the result is too large, at {_size_of(result)}. Ask for less.]"
    return in_place_of(result, text)


def check_loaded(value: object) -> None:
    """Raises if it holds a database row that has lost its values, as `within_limit` does."""
    _Allowance(Limits.result_characters).take(value)


def in_place_of(output: object, text: str) -> Any:
    """An output that says that its tool failed must still say so once a text has replaced it."""
    return {"ok": False, "reason": text} if Outcome.of_output(output) is Outcome.FAILED else text


class _Allowance:
    def __init__(self, characters: int) -> None:
        self._left = characters

    def take(self, value: object) -> bool:
        """Returns whether there was enough left for all of it."""
        pending = [iter((value,))]
        while pending and self._left >= 0:
            for item in pending[-1]:
                self._left -= max(len(item) if isinstance(item, str | bytes) else 0, _LEAST_CHARACTERS_OF_A_VALUE)
                if self._left < 0:
                    break
                if type(item) not in (str, int, float) and (inner := _values_in(item)) is not None:
                    pending.append(iter(inner))
                    break
            else:
                pending.pop()
        return self._left >= 0

    def start_of(self, value: object, depth: int = _DEEPEST_PREVIEW) -> object:
        """An object of a class is whole or left out, since only its serializer knows which fields may be shown."""
        left = self._left
        if self.take(value):
            return value
        self._left = left - _LEAST_CHARACTERS_OF_A_VALUE
        if depth and isinstance(value, Mapping):
            items = cast(Mapping[object, object], value).items()
            return {str(key): self.start_of(item, depth - 1) for key, item in self._while_any_is_left(items)}
        if depth and isinstance(value, list | tuple | set):
            return [self.start_of(item, depth - 1) for item in self._while_any_is_left(cast(Iterable[object], value))]
        self._left = 0
        return value[:left] if isinstance(value, str) else "…"

    def _while_any_is_left(self, items: Iterable[Any]) -> Iterable[Any]:
        for item in items:
            if self._left <= 0:
                return
            yield item


def _values_in(value: object) -> Iterable[object] | None:
    if isinstance(value, Mapping):
        mapping = cast(Mapping[object, object], value)
        long_keys = (key for key in mapping if isinstance(key, str) and len(key) > _LEAST_CHARACTERS_OF_A_VALUE)
        return chain(mapping.values(), long_keys)
    if isinstance(value, str | bytes) or is_multi_modal_content(value):
        return None
    if isinstance(value, BaseModel):
        # SQLModel empties a row when its session commits, and pydantic would write it as `{}`.
        if type(value).model_fields and value.__dict__.keys().isdisjoint(type(value).model_fields):
            raise TypeError(
                f"This {type(value).__name__} has lost its values, as a row does when its session commits. "
                "Make the session with expire_on_commit=False, or return plain values."
            )
        excluded = {name for name, field in type(value).model_fields.items() if field.exclude}
        return (item for name, item in value if name not in excluded)
    if is_dataclass(value):
        return (getattr(value, field.name, None) for field in fields(value))
    return cast(Collection[object], value) if isinstance(value, Collection) else None


def _size_of(value: object) -> str:
    """Measures the longest among the value and its first members, since a result often only wraps its rows."""
    parts = [each for each in (value, *islice(_values_in(value) or (), 100)) if isinstance(each, Sized)]
    longest = max(parts, key=len, default=())
    return f"{len(longest)} {'characters' if isinstance(longest, str) else 'items'}"
