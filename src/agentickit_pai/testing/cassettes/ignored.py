"""What `ignore=` matches: masked where requests are compared, and paired with what the recording had in its place."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast
from urllib.parse import quote_plus, unquote, unquote_plus

from .exchanges import Request

Pair = tuple[str, str]
"""A recorded value, and the one that this run has in its place."""

_MASK = "<ignored>"
# Each of these says whose text follows. A call keeps its id in a replay, unless pydantic-ai made that up.
_OWNERS = ("tool_call_id", "tool_use_id", "call_id", "name", "role")
# An upgrade may move a text from one of these to another.
_WRAPPERS = ("content", "text", "output", "result", "return_value")
_URL_PART = re.compile(r"[^/?&=]*[%+][^/?&=]*")
_FORM = re.compile(r"[\w.%+~-]+=[\w.%+~=&-]*")
_LABEL = re.compile(r"(\w+)\W*$")


@dataclass(frozen=True)
class _Value:
    text: str
    path: tuple[object, ...]
    """Its exact place in the request."""
    line: tuple[object, ...]
    """Its owner, and the line around it."""
    label: tuple[object, ...]
    """Its owner, and the word before it."""


class Ignored:
    def __init__(self, patterns: Sequence[re.Pattern[str]]) -> None:
        self.patterns = tuple(patterns)

    def mask(self, text: str) -> str:
        for pattern in self.patterns:
            text = pattern.sub(_MASK, text)
        return text

    def mask_number(self, name: str, number: float) -> object:
        """Some providers take a call's arguments as text and others as data, and one pattern serves both."""
        text = _with_name(name, number)
        return number if self.mask(text) == text else _MASK

    def mask_escaped(self, text: str) -> str:
        """For a path or a form. A pattern may be written for a value as it reads, or as it is escaped."""
        return self.mask(_URL_PART.sub(self._mask_url_part, text))

    def _mask_url_part(self, part: re.Match[str]) -> str:
        plain = unquote_plus(part[0])
        return part[0] if (masked := self.mask(plain)) == plain else quote_plus(masked, safe="<>")

    def find(self, text: str) -> list[str]:
        return [match[0] for _, match in self._matches(text)]

    def pairs(self, recorded: Request, sent: Request, *, is_exact: bool) -> list[Pair]:
        """Values are paired only where their places agree. Any that are left over stay unpaired."""
        if not self.patterns:
            return []
        old, new = list(self._values(recorded)), list(self._values(sent))
        if is_exact:
            return list(_paired(old, new, lambda value: value.path))
        pairs = list(_paired(old, new, lambda value: value.line))
        old_paired, new_paired = {was for was, _ in pairs}, {now for _, now in pairs}
        old = [value for value in old if value.text not in old_paired]
        new = [value for value in new if value.text not in new_paired]
        return [*pairs, *_paired(old, new, lambda value: value.label, must_be_alone=True)]

    def rest_of(self, request: Request) -> str:
        """All the text in a request that no pattern matches. A path and a form are masked whole, as in matching."""
        escaped, body = (
            ([request.path, request.body], None) if is_form(request.body) else ([request.path], request.body)
        )
        texts = (self.mask(text) for _, _, text in _texts_in({"body": body}, (), ""))
        return "\n".join([*(unquote_plus(self.mask_escaped(text)) for text in escaped), *texts])

    def _matches(self, text: str) -> Iterator[tuple[int, re.Match[str]]]:
        for number, pattern in enumerate(self.patterns):
            yield from ((number, match) for match in pattern.finditer(text) if match[0] and _MASK not in match[0])
            text = pattern.sub(_MASK, text)

    def _values(self, request: Request) -> Iterator[_Value]:
        for path, owner, text in _texts_of(request):
            name = next((step for step in reversed(path) if isinstance(step, str)), "")
            name = "" if name in _WRAPPERS else name
            for number, match in self._matches(text):
                before = self.mask(match.string[max(match.start() - 2_000, 0) : match.start()].rpartition("\n")[2])
                after = self.mask(match.string[match.end() : match.end() + 2_000].partition("\n")[0])
                label = word[1] if (word := _LABEL.search(before[-40:])) else name
                line = (number, owner, name, before[-200:], after[:200])
                yield _Value(match[0], (number, *path), line, (number, owner, label))


def is_form(body: object) -> bool:
    return isinstance(body, str) and bool(_FORM.fullmatch(body))


def _paired(
    old: Iterable[_Value], new: Iterable[_Value], place_of: Callable[[_Value], Hashable], *, must_be_alone: bool = False
) -> Iterator[Pair]:
    places: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, values in enumerate((old, new)):
        for value in values:
            places[place_of(value)][side].append(value.text)
    for was, now in places.values():
        if len(was) == len(now) and (len(was) == 1 or not must_be_alone):
            yield from zip(was, now, strict=True)


def _texts_of(request: Request) -> Iterator[tuple[tuple[object, ...], str, str]]:
    path, _, query = request.path.partition("?")
    body = _fields_of(request.body) if is_form(request.body) else request.body
    return _texts_in({"path": [unquote(path), *_fields_of(query)], "body": body}, (), "")


def _fields_of(query: str) -> list[str]:
    return [unquote_plus(field) for field in query.split("&")]


def _texts_in(value: Any, path: tuple[object, ...], owner: str) -> Iterator[tuple[tuple[object, ...], str, str]]:
    if isinstance(value, dict):
        members = cast(dict[Any, Any], value)
        names = (members[name] for name in _OWNERS if isinstance(members.get(name), str))
        owner = next((name for name in names if not name.startswith("pyd_ai_")), owner)
        for name in sorted(members, key=str):
            yield from _texts_in(members[name], (*path, str(name)), owner)
    elif isinstance(value, list):
        for index, item in enumerate(cast(list[Any], value)):
            yield from _texts_in(item, (*path, index), owner)
    elif isinstance(value, str):
        yield path, owner, value
    elif type(value) in (int, float):
        yield path, owner, _with_name(next(step for step in reversed(path) if isinstance(step, str)), value)


def _with_name(name: str, number: float) -> str:
    return f'"{name}":{json.dumps(number)}'
