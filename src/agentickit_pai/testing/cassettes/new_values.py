"""Where a recorded answer uses a value that `ignore=` matches, a replay uses the one that this run has in its place."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from urllib.parse import quote, unquote

from .conversations import Conversation
from .edits import Edit, edit_answer, edit_events, edit_text
from .exchanges import Exchange, Request, Response
from .ignored import Ignored, Pair
from .privacy import Sent

# A shorter value, such as a row's number, may mean something else where no pattern matches it.
_SHORTEST_ID = 8
_WORD = re.compile(r"([\w-]+)")


class NewValues:
    def __init__(self, patterns: Sequence[re.Pattern[str]]) -> None:
        self._own = Ignored(patterns)
        self._known: dict[str, str] = {}
        self._constants: set[str] = set()
        """Recorded values that this run has sent too, where no pattern matches them."""
        self._unclear: dict[str, list[str]] = {}
        self._put_in: set[str] = set()
        self.ignored = self._own
        """It also has the ids that were put into an answer, which the next request may quote in another form."""
        self.doubts: list[str] = []
        """A sentence for each value that an answer kept, since it could have stood for several."""

    def agreement(self, pairs: Iterable[Pair]) -> int:
        return sum(self._known.get(was, was) == now for was, now in pairs)

    def answer(self, exchange: Exchange, pairs: Iterable[Pair], request: Request, sent: Sent) -> Response:
        """The recorded response, with this run's values."""
        if not self._own.patterns:
            return exchange.response
        is_from_a_model = Conversation.of(request) is not None
        found = self._decide([*pairs, *self._echoed_pairs(exchange, sent)])
        values = {**self._known, **found}
        # A model's request holds the whole chat. A tool's may have been matched with one that only looks the same.
        self._known = values if is_from_a_model else {**found, **self._known}
        rest = self._own.rest_of(request)
        self._constants |= {was for was in _ids_among(found) if was in rest and was not in self._put_in}
        return self._edited(exchange.response, values, is_from_a_model=is_from_a_model)

    def _decide(self, pairs: Iterable[Pair]) -> dict[str, str]:
        candidates: dict[str, set[str]] = defaultdict(set)
        for was, now in pairs:
            candidates[was].add(now)
        found: dict[str, str] = {}
        for was, nows in candidates.items():
            # A list of known ids may come in another order, which says nothing new of them.
            if self._known.get(was) in nows:
                nows -= set(self._known.values()) - {self._known[was]}
            if len(nows) == 1:
                found[was] = nows.pop()
                self._unclear.pop(was, None)
            else:
                self._unclear[was] = sorted(nows)
                self._known.pop(was, None)
        return found

    def _echoed_pairs(self, exchange: Exchange, sent: Sent) -> Iterator[Pair]:
        for name, recorded in exchange.echoed.items():
            if len(values := self._own.find(_parts_of(sent).get(name, ""))) == len(recorded):
                yield from ((was, now) for was, now in zip(recorded, values, strict=True) if was)

    def _edited(self, response: Response, values: Mapping[str, str], *, is_from_a_model: bool) -> Response:
        # A model spaces its JSON as it likes, and a pattern may take in the name before a value.
        matched = {_unspaced(was): now for was, now in values.items() if was != now}
        ids = {was: now for was, now in _ids_among(values).items() if was not in self._constants}
        ids |= {quote(was, safe=""): quote(now, safe="") for was, now in ids.items() if quote(was, safe="") != was}
        anywhere = [_whole_words(ids)] if ids else []
        put_in = set(self._put_in)

        def find(text: str) -> Iterator[Edit]:
            matches = [match for pattern in (*self._own.patterns, *anywhere) for match in pattern.finditer(text)]
            end = 0
            for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
                was = match[0]
                if match.start() < end:
                    continue
                if was in self._unclear:
                    self._doubt(was)
                elif now := matched.get(_unspaced(was)) or ids.get(was):
                    end = match.end()
                    put_in.update(word for pair in _ids_among({was: now}).items() for word in pair)
                    yield match.start(), end, now

        body = response.body
        if isinstance(body, str) and is_from_a_model:
            # Anthropic signs its thinking, which a request that is then recorded would send back.
            body = edit_answer(body, find, is_stream=response.is_stream, skip=["thinking"])
        elif isinstance(body, str):
            body = edit_events(body, find) if response.is_stream else edit_text(body, find)
        headers = {name: edit_text(value, find) for name, value in response.headers.items() if not _is_framing(name)}
        if put_in != self._put_in:
            self._put_in, self.ignored = put_in, Ignored([*self._own.patterns, _whole_words(put_in)])
        return replace(response, headers={**response.headers, **({} if is_from_a_model else headers)}, body=body)

    def _doubt(self, was: str) -> None:
        sentence = (
            f"The cassette replayed {was!r} as it was recorded, since this run has several values in its place: "
            f"{', '.join(map(repr, self._unclear[was]))}. Record it with values that differ."
        )
        if sentence not in self.doubts:
            self.doubts.append(sentence)


def echoed_by(responses: str, sent: Sent, request: Request, ignored: Ignored) -> dict[str, list[str]]:
    """The ignored values that `request` no longer has. Only those that a kept response has are given."""
    echoed: dict[str, list[str]] = {}
    for name, text in _parts_of(sent).items():
        kept = ignored.find(unquote(request.path)) if name == "url" else []
        values = [
            value if len(value) >= _SHORTEST_ID and value in responses and value not in kept else ""
            for value in ignored.find(text)
        ]
        if any(values):
            echoed[name] = values
    return echoed


def _parts_of(sent: Sent) -> dict[str, str]:
    headers = {name: value for name, value in sent.headers.items() if name not in ("host", "cookie")}
    return {**headers, "url": unquote(sent.url.split("/", 3)[-1])}


def _ids_among(values: Mapping[str, str]) -> dict[str, str]:
    """The changed values that are long enough to be known anywhere, also without the words that a pattern took in."""
    pairs: list[Pair] = []
    for was, now in values.items():
        old, new = _WORD.split(was), _WORD.split(now)
        changed = [pair for pair in zip(old, new, strict=False) if pair[0] != pair[1]]
        pairs += changed if len(old) == len(new) and len(changed) == 1 and _is_long(changed[0]) else []
        pairs += [(was, now)] if was != now and _is_long((was, now)) else []
    nows: dict[str, set[str]] = defaultdict(set)
    for was, now in pairs:
        nows[was].add(now)
    return {was: now for was, now in pairs if len(nows[was]) == 1}


def _is_long(pair: Pair) -> bool:
    return min(map(len, pair)) >= _SHORTEST_ID


def _whole_words(words: Collection[str]) -> re.Pattern[str]:
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    # In JSON and in a URL, a word may come straight after the last character of an escape.
    return re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{{2}}))(?:{choices})(?![A-Za-z0-9])")


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _is_framing(name: str) -> bool:
    return name in ("content-type", "content-encoding", "content-length")
