"""Finds the recorded answer to a request, or says how the request differs from the recording."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from .conversations import Conversation, lines_in
from .differences import difference
from .exchanges import Exchange, Request
from .ignored import Pair, is_form
from .new_values import NewValues
from .stand_ins import SECRET

# pydantic-ai makes one up for each call that the provider gave no id.
_MADE_UP_ID = re.compile(r"pyd_ai_[0-9a-f]{32}")


@dataclass(frozen=True)
class Comparison:
    exchange: Exchange
    recorded: Request
    sent: Request
    """Like `recorded`, it has its keys in order, and a mask over whatever may change from run to run."""
    user_lines: frozenset[str]
    """What the user had written by then, in this run or in the recorded one."""

    @property
    def is_exact(self) -> bool:
        return _is_same(*self.requests)

    @property
    def requests(self) -> tuple[object, object]:
        return vars(self.recorded), vars(self.sent)

    def outlines(self, *, with_every_line: bool) -> tuple[object, object] | None:
        """The user's messages and the calls. None unless both requests ask a model, at the same path."""
        old, new = Conversation.of(self.recorded), Conversation.of(self.sent)
        if not (old and new and _target(self.recorded) == _target(self.sent)):
            return None
        lines = self.user_lines.union(old.user_lines, new.user_lines) if with_every_line else self.user_lines
        return old.outline(lines), new.outline(lines)

    def agrees(self, *, with_every_line: bool) -> bool:
        outlines = self.outlines(with_every_line=with_every_line)
        return outlines is not None and _is_same(*outlines)


class Matcher:
    """Each exchange plays once. Order matters only among requests that match alike, since tools may run side by side.

    `user_input` is what the test's user has written so far, or None if nothing has been posted to an endpoint.
    """

    def __init__(self, exchanges: Sequence[Exchange], values: NewValues, *, is_strict: bool) -> None:
        self._values = values
        self._ignored = values.ignored
        self._is_strict = is_strict
        self._left = [(self._comparable(exchange.request), exchange) for exchange in exchanges]

    @property
    def unplayed(self) -> list[Exchange]:
        return [exchange for _, exchange in self._left]

    def find(self, request: Request, user_input: Sequence[str] | None) -> Comparison | None:
        rules: list[Callable[[Comparison], bool]] = [lambda each: each.is_exact]
        if not self._is_strict:
            rules.append(lambda each: each.agrees(with_every_line=True))
            # Only the endpoint puts other text into the user's messages.
            if user_input is not None:
                rules.append(lambda each: each.agrees(with_every_line=False))
        comparisons = self._compare(request, user_input)
        matches = next(filter(None, (list(filter(rule, comparisons)) for rule in rules)), None)
        if matches and len(matches) > 1:
            # Requests that differ only in an ignored id may come in another order.
            return max(matches, key=lambda each: self._values.agreement(self.pairs(each, request)))
        return matches[0] if matches else None

    def pairs(self, match: Comparison, request: Request) -> list[Pair]:
        return self._ignored.pairs(match.exchange.request, request, is_exact=match.is_exact)

    def play(self, request: Request, user_input: Sequence[str] | None) -> Comparison | None:
        if match := self.find(request, user_input):
            del self._left[next(index for index, (_, each) in enumerate(self._left) if each is match.exchange)]
        return match

    def explain(self, request: Request, user_input: Sequence[str] | None) -> str | None:
        """How it differs from the next request in the recording, if one is left: the next to its path, by choice."""
        if not (comparisons := self._compare(request, user_input)):
            return None
        closest = next((each for each in comparisons if _target(each.recorded) == _target(each.sent)), comparisons[0])
        # Among all that an upgrade has changed, the cause of the failure would be hard to find.
        outlines = None if self._is_strict else closest.outlines(with_every_line=user_input is None)
        return difference([outlines or closest.requests])

    def _compare(self, request: Request, user_input: Sequence[str] | None) -> list[Comparison]:
        if self._ignored is not self._values.ignored:
            self._ignored = self._values.ignored
            self._left = [(self._comparable(exchange.request), exchange) for exchange in self.unplayed]
        mask = self._ignored.mask
        sent, written = self._comparable(request), frozenset(lines_in(map(mask, user_input or ())))
        return [
            Comparison(exchange, recorded, sent, written.union(lines_in(map(mask, exchange.user_lines))))
            for recorded, exchange in self._left
        ]

    def _comparable(self, request: Request) -> Request:
        ids: dict[str, str] = {}

        def mask(name: str, value: str | float) -> object:
            if not isinstance(value, str):
                return self._ignored.mask_number(name, value)
            text = self._ignored.mask(value)
            return _MADE_UP_ID.sub(lambda match: ids.setdefault(match[0], f"<id {len(ids) + 1}>"), text)

        body = self._ignored.mask_escaped(request.body) if is_form(request.body) else request.body
        return Request(request.method, self._ignored.mask_escaped(request.path), _canonical("body", body, mask))


def _target(request: Request) -> tuple[str, str]:
    """An SDK may change the query, but another path answers in another format."""
    return request.method, request.path.partition("?")[0]


def _is_same(one: object, other: object) -> bool:
    match one, other:
        case dict(), dict():
            these, those = cast(dict[str, object], one), cast(dict[str, object], other)
            return these.keys() == those.keys() and all(_is_same(these[key], those[key]) for key in these)
        case list(), list():
            these, those = cast(list[object], one), cast(list[object], other)
            return len(these) == len(those) and all(map(_is_same, these, those))
        case str(), str():
            return one == other or _stands_for(one, other) or _stands_for(other, one)
        case _:
            # To Python, `True` equals `1`.
            return json.dumps(one) == json.dumps(other)


def _stands_for(hidden: str, text: str) -> bool:
    """A recording hides a secret in every request, but a replay knows it only once a request has named it."""
    if SECRET not in hidden:
        return False
    first, *middle, last = map(re.escape, hidden.split(SECRET))
    secret = f"(?:{SECRET}|(?:(?!{SECRET}).)+?)"
    return bool(re.fullmatch(first + "".join(f"(?>{secret}{part})" for part in middle) + secret + last, text))


def _canonical(name: str, value: Any, mask: Callable[[str, str | float], object]) -> Any:
    if isinstance(value, dict):
        members = cast(dict[Any, Any], value)
        return {str(key): _canonical(str(key), members[key], mask) for key in sorted(members, key=str)}
    if isinstance(value, list):
        return [_canonical(name, item, mask) for item in cast(list[Any], value)]
    if isinstance(value, bool | None):
        return value
    if isinstance(value, float) and value.is_integer():
        return mask(name, int(value))
    # A cassette that was edited by hand may hold a YAML date where there was text.
    return mask(name, value if isinstance(value, int | float) else str(value))
