"""Making a value fit to record: no keys, a bounded size, and nothing that JSON or UTF-8 would refuse."""

import math
import traceback
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, cast

from pydantic_core import to_jsonable_python

from ..redaction import Redactor

_CUT = "…"

_LONGEST_TEXT = 2_000
_LONGEST_STACK = 30_000
_VALUE_CHARACTERS = 6_000
_DEEPEST = 8
# Read past a cut, so that a key which straddles it is still recognised.
_OVERLAP = 500


def text(redactor: Redactor, whole: str, longest: int = _LONGEST_TEXT) -> str:
    clean = redactor.text(whole[: longest + _OVERLAP])
    if len(whole) > longest + _OVERLAP:
        clean = clean[:-_OVERLAP][:longest] + _CUT
    elif len(clean) > longest:
        clean = clean[:longest] + _CUT
    return clean.encode(errors="replace").decode()


def value(redactor: Redactor, whole: object) -> Any:
    """A copy as plain JSON. The work is bounded too, since it is done on the event loop."""
    try:
        return redactor.value(_Copy(redactor).of(whole, 0))
    except Exception as error:  # An app's own serialiser may raise anything, and a reply must not fail for its log.
        return f"[not recorded: {type(error).__name__}]"


def message_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:  # An app's own `__str__` may raise, and a reply must not fail for its log.
        return ""


def stack(redactor: Redactor, error: BaseException, *, with_messages: bool = True) -> str:
    """Without its messages, which may quote the chat, a stack still shows what was raised and where."""
    pieces = traceback.format_exception(error) if with_messages else _frames_only(error)
    lines = "".join(text(redactor, piece).removesuffix("\n") + "\n" for piece in pieces).rstrip()
    half = _LONGEST_STACK // 2
    return lines if len(lines) <= _LONGEST_STACK else f"{lines[:half]}\n{_CUT}\n{lines[-half:]}"


class _Copy:
    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._left = _VALUE_CHARACTERS

    def of(self, value: object, depth: int) -> Any:
        self._left -= 4
        if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
            return value
        if isinstance(value, str | float):
            self._left -= min(len(str(value)), _LONGEST_TEXT)
            return text(self._redactor, str(value))
        if depth >= _DEEPEST:
            return _CUT
        if isinstance(value, Mapping):
            return dict(self._entries(cast(Mapping[object, object], value), depth + 1))
        if isinstance(value, list | tuple):
            return list(self._members(cast(Iterable[object], value), depth + 1))
        return self.of(to_jsonable_python(value, bytes_mode="base64", serialize_unknown=True), depth + 1)

    def _entries(self, mapping: Mapping[object, object], depth: int) -> Iterator[tuple[str, Any]]:
        for key, value in mapping.items():
            if self._left <= 0:
                yield _CUT, _CUT
                return
            name = self.of(str(key), depth)
            yield name, self.of(value, depth)

    def _members(self, values: Iterable[object], depth: int) -> Iterator[Any]:
        for value in values:
            if self._left <= 0:
                yield _CUT
                return
            yield self.of(value, depth)


def _frames_only(error: BaseException) -> Iterator[str]:
    chain = [error]
    while (cause := chain[0].__cause__ or chain[0].__context__) and cause not in chain:
        chain.insert(0, cause)
    for link in chain:
        yield "Traceback (most recent call last):"
        yield from traceback.format_tb(link.__traceback__)
        yield type(link).__name__
