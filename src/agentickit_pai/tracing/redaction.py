"""Making a value fit to record: no keys, a bounded size, and nothing that JSON or UTF-8 would refuse."""

import math
import os
import re
import traceback
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, cast

from pydantic_core import to_jsonable_python

_REDACTED = "[redacted]"
_CUT = "…"

_LONGEST_TEXT = 2_000
_LONGEST_STACK = 30_000
_VALUE_CHARACTERS = 6_000
_DEEPEST = 8
# Read past a cut, so that a key which straddles it is still recognised.
_OVERLAP = 500
# A shorter value, such as "true" or "none", would be found in ordinary words.
_SHORTEST_KEY = 8

_SECRET_NAME = (
    r"(?:(?:api|access|private|secret)[_-]?key|secret|passw(?:or)?d|passphrase|token|authorization|credentials?|cookie)"
)
_IS_SECRET_NAME = re.compile(rf"{_SECRET_NAME}$", re.IGNORECASE).search
_IS_SECRET_VARIABLE = re.compile(r"(?:^|_)(?:KEY|APIKEY|SECRET|TOKEN|PASSWORD)$", re.IGNORECASE).search
_KEY_SHAPES = re.compile(
    r"\b(?:sk-|gsk_|vck_|AIza|pylf_|gh[pousr]_|[sr]k_live_|xox[abp]-)[\w*-]{8,}"
    r"|(?<![\w-])eyJ[\w-]{8,}\.[\w.-]{8,}"
    r"|(?<=\b[Bb]earer )[\w.~+/=-]{12,}"
    r"|(?<=://)[^\s/:@]*:[^\s/@]+(?=@)",
    re.ASCII,
)
# Most text has none, and this is much the quicker search.
_MAY_NAME_A_VALUE = re.compile(r"""=|: ?["']""").search
_NAMED_SECRET = re.compile(
    rf"""({_SECRET_NAME}(?:["']?: ?| ?= ?)(?=["'])|{_SECRET_NAME}=)(?:"[^"\n]*"?|'[^'\n]*'?|[^\s&,;)]+)""",
    re.IGNORECASE,
)


class Redactor:
    """Knows the environment's keys and the given ones by value, and others by their shape or their name."""

    def __init__(self, keys: Iterable[object]) -> None:
        known = {value for name, value in os.environ.items() if _IS_SECRET_VARIABLE(name)}
        known.update(key for key in keys if isinstance(key, str))
        self._keys = sorted((key for key in known if len(key) >= _SHORTEST_KEY), key=len, reverse=True)

    def text(self, text: str, longest: int = _LONGEST_TEXT) -> str:
        clean = text[: longest + _OVERLAP]
        for key in self._keys:
            clean = clean.replace(key, _REDACTED)
        clean = _KEY_SHAPES.sub(_REDACTED, clean)
        if _MAY_NAME_A_VALUE(clean):
            clean = _NAMED_SECRET.sub(rf"\1{_REDACTED}", clean)
        if len(text) > longest + _OVERLAP:
            clean = clean[:-_OVERLAP][:longest] + _CUT
        elif len(clean) > longest:
            clean = clean[:longest] + _CUT
        return clean.encode(errors="replace").decode()

    def value(self, value: object) -> Any:
        """A copy as plain JSON. The work is bounded too, since it is done on the event loop."""
        try:
            return _Copy(self).of(value, 0)
        except Exception as error:  # An app's own serialiser may raise anything, and a reply must not fail for its log.
            return f"[not recorded: {type(error).__name__}]"

    def stack(self, error: BaseException, *, with_messages: bool = True) -> str:
        """Without its messages, which may quote the chat, a stack still shows what was raised and where."""
        pieces = traceback.format_exception(error) if with_messages else _frames_only(error)
        stack = "".join(self.text(piece).removesuffix("\n") + "\n" for piece in pieces).rstrip()
        half = _LONGEST_STACK // 2
        return stack if len(stack) <= _LONGEST_STACK else f"{stack[:half]}\n{_CUT}\n{stack[-half:]}"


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
            return self._redactor.text(str(value))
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
            yield name, self.of(_REDACTED if _IS_SECRET_NAME(name) else value, depth)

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
