"""Hiding the secrets in a text or a JSON value, and changing nothing else in it."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, cast

from .patterns import SHORTEST_KEY, Place, is_description, is_distinctive, is_secret_name, secrets_in

# Each one costs a search of every text, and a page can send any number.
_MOST_FOUND = 64
_DEEPEST_JSON_IN_JSON = 5
_LONGEST_CACHED = 100_000
# A smaller number under a secret's name is a count.
_SMALLEST_PIN = 1_000
_IS_FILE = re.compile(r"(?:data:[\w/.+-]+;base64,)?[A-Za-z0-9+/_-]{2048,}+={0,2}").fullmatch
_JSON_SCALAR = re.compile(r'("(?:[^"\\]++|\\.)*+"|[\w.+-]+)')
_SCHEMA_TYPES = ("string", "integer", "number", "boolean", "object", "array")


class Redactor:
    """Knows the given keys by value, and others by their name or shape. Those are then known by value too.

    It remembers what it has read, so make one for each request.
    """

    def __init__(self, keys: Iterable[object] = (), *, mask: str = "[redacted]") -> None:
        self.found: tuple[str, ...] = ()
        self._keys = [key for key in keys if isinstance(key, str) and len(key) >= SHORTEST_KEY]
        self._mask = mask
        # Each step of a run records the whole chat again.
        self._texts: dict[str, str] = {}
        self._names: dict[str, bool] = {}

    def text(self, text: str) -> str:
        """JSON stays valid and keeps its layout, also where it is nested in a string."""
        return self.value(text)

    def value(self, value: object) -> Any:
        """A copy of the same shape."""
        found = self.found
        clean = self._value(value, 0)
        # A secret may appear without its name before it appears with it.
        return clean if self.found is found else self._value(value, 0)

    def hide(self, secret: str) -> str:
        """The mask, for a value that the caller knows to be a secret."""
        secret = secret.removeprefix("Bearer ")
        is_new = len(self.found) < _MOST_FOUND and secret not in self.found and self._mask not in secret
        if is_new and is_distinctive(secret):
            self.found += (secret,)
            self._texts.clear()
        return self._mask

    def _value(self, value: object, depth: int, *, is_secret: bool = False) -> Any:
        if isinstance(value, str):
            return self.hide(value) if is_secret and value else self._string(value, depth)
        if isinstance(value, dict):
            return self._object(cast(dict[str, object], value), depth, is_secret=is_secret)
        if isinstance(value, list | tuple):
            return [self._value(each, depth, is_secret=is_secret) for each in cast(Iterable[object], value)]
        return value

    def _object(self, members: Mapping[str, object], depth: int, *, is_secret: bool) -> dict[str, Any]:
        is_secret = is_secret and not _is_schema(members)
        clean: dict[str, Any] = {}
        for key, value in members.items():
            name = str(key)
            is_named = self._is_secret(_subject(members, name) if name in ("value", "input") else name)
            if is_named and type(value) is int and value >= _SMALLEST_PIN:
                value = str(value)
            is_hidden = is_named or (is_secret and not is_description(name))
            clean[self._string(name, depth)] = self._value(value, depth, is_secret=is_hidden)
        return clean

    def _is_secret(self, name: str) -> bool:
        if (verdict := self._names.get(name)) is None:
            verdict = self._names[name] = is_secret_name(name)
        return verdict

    def _string(self, text: str, depth: int) -> str:
        if (clean := self._texts.get(text)) is None:
            clean = self._json(text, depth) or (text if _IS_FILE(text) else self._prose(text))
            if len(text) <= _LONGEST_CACHED:
                self._texts[text] = clean
        return clean

    def _json(self, text: str, depth: int) -> str | None:
        if depth < _DEEPEST_JSON_IN_JSON and text.lstrip().startswith(("{", "[")):
            with suppress(ValueError, RecursionError):
                value = json.loads(text)
                clean = self._value(value, depth + 1)
                return text if clean == value else _rewritten(text, value, clean)
        return None

    def _is_mask(self, text: str, start: int, end: int) -> bool:
        return text.startswith(self._mask, start) and end - start <= len(self._mask)

    def _prose(self, text: str) -> str:
        # A text may pass through twice, as a stack does on its way to the logger.
        places = [(start, end) for start, end in secrets_in(text) if not self._is_mask(text, start, end)]
        for start, end in places:
            self.hide(text[start:end])
        for key in (*self._keys, *self.found):
            if key in text:
                places += _places_of(key, text)
        pieces: list[str] = []
        at = 0
        for start, end in sorted(places):
            if at <= start < end:
                pieces += [text[at:start], self._mask]
                at = end
            elif start < at:
                at = max(at, end)
        return "".join([*pieces, text[at:]])


def _places_of(key: str, text: str) -> Iterator[Place]:
    end = 0
    while (start := text.find(key, end)) >= 0:
        yield start, (end := start + len(key))


def _is_schema(members: Mapping[str, object]) -> bool:
    kind = members.get("type")
    has_type = kind in _SCHEMA_TYPES or isinstance(kind, list)
    return (has_type and "value" not in members) or any(key in members for key in ("$ref", "anyOf", "oneOf", "allOf"))


def _subject(members: Mapping[str, Any], name: str) -> str:
    """What a member is the value of, in a list of headers or fields, or in one of pydantic's errors."""
    match name, members:
        case "value", {"name": str(subject)} | {"key": str(subject)} | {"label": str(subject)}:
            return subject
        case "input", {"loc": [*_, str(subject)], "type": kind} if kind != "missing":
            return subject
        case _:
            return name


def _rewritten(text: str, old: object, new: object) -> str:
    """A tool may pass a response's text on to the model, and a cassette must then replay the same layout."""
    pieces, before, after = _JSON_SCALAR.split(text), list(_scalars(old)), list(_scalars(new))
    if not len(pieces) // 2 == len(before) == len(after):  # An object has one key twice.
        return json.dumps(new)
    for index, (was, now) in enumerate(zip(before, after, strict=True)):
        if was != now:
            pieces[2 * index + 1] = json.dumps(now, ensure_ascii=pieces[2 * index + 1].isascii())
    return "".join(pieces)


def _scalars(value: object) -> Iterator[object]:
    if isinstance(value, dict):
        for key, member in cast(dict[str, object], value).items():
            yield key
            yield from _scalars(member)
    elif isinstance(value, list):
        for member in cast(list[object], value):
            yield from _scalars(member)
    else:
        yield value
