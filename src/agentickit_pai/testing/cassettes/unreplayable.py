"""What would keep a recording from replaying. It is found in the one run, so that no test runs twice."""

import os
import re
import tempfile
from base64 import urlsafe_b64encode
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from random import SystemRandom
from unittest import mock

from .conversations import Conversation
from .exchanges import Exchange, Response
from .ignored import Ignored
from .privacy import Received, Sent, Traffic, as_received
from .stand_ins import SECRET
from .streams import summarise

# Fewer characters of a random value could be in a request by chance.
_TELLING = 8
_SOURCES = ((os, "urandom", os.name), (SystemRandom, "randbytes", "random"))
_UUID = r"[0-9a-f]{8}-[0-9a-f-]{27}"
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?P<seconds>:\d\d[.\d]*)?(?P<zone>Z|[+-]\d\d:\d\d)?")
_TIME_IN_ANY_NOTATION = re.compile(r"\d\d:\d\d|\b1\d{9}")
_ANY_TIME = r"\d{4}-\d\d-\d\d[T ][\d:.]+"


class FreshValues:
    """The random bytes that a test draws, as `uuid4` and `secrets` do, and the time at which it runs."""

    def __init__(self) -> None:
        self._drawn: list[bytes] = []
        self._start = _real_time()

    @contextmanager
    def watch(self) -> Generator[None]:
        def watched(draw: Callable[..., bytes]) -> Callable[..., bytes]:
            def draw_and_keep(*arguments: object) -> bytes:
                self._drawn.append(drawn := draw(*arguments))
                return drawn

            return draw_and_keep

        with ExitStack() as stack:
            for owner, name, module in _SOURCES:
                # A suite that has put in a function of its own draws the same bytes in each run.
                if getattr(draw := getattr(owner, name), "__module__", None) == module:
                    stack.enter_context(mock.patch.object(owner, name, watched(draw)))
            yield

    def problem_in(self, exchanges: Sequence[Exchange], ignored: Ignored) -> str | None:
        """A value that an earlier response gave will be given again. Any other must be ignored."""
        received, has_been_told_a_time, end = "", False, _real_time()
        for number, exchange in enumerate(exchanges, 1):
            request, response = exchange.request, exchange.response
            # Matching allows for the ids that pydantic-ai makes up.
            text = re.sub(r"pyd_ai_[0-9a-f]{32}", "", ignored.rest_of(request))
            # A tool may pass on a server's time in another notation or zone.
            times = () if has_been_told_a_time else self._times_in(text, end)
            for mark, value, kind, pattern in (*self._random_in(text), *times):
                if mark not in received:
                    return (
                        f"Request {number}, {request.title}, holds {value!r}, which is {kind}. A replay would send "
                        f'another. Make it the same in each run, or give the marker ignore=[r"{pattern}"].'
                    )
            received += "\n".join([str(response.body), *response.headers.values(), *summarise(response)])
            if not Conversation.of(request) and _TIME_IN_ANY_NOTATION.search(str(response.body)):
                has_been_told_a_time = True
        return None

    def _random_in(self, text: str) -> Iterator[tuple[str, str, str, str]]:
        for drawn in tuple(self._drawn):
            for mark in (drawn[:4].hex(), drawn[-4:].hex(), urlsafe_b64encode(drawn[:6]).decode().rstrip("=")):
                if len(mark) == _TELLING and mark in text:
                    value = re.findall(rf"[\w-]{{0,60}}{re.escape(mark)}[\w-]*", text)[0]
                    yield mark, value, "random", _pattern_for(value, mark)

    def _times_in(self, text: str, end: float) -> Iterator[tuple[str, str, str, str]]:
        for match in _TIME.finditer(text):
            with suppress(ValueError, OverflowError, OSError):
                time = datetime.fromisoformat(match[0].rstrip("."))
                readings = [time] if match["zone"] else [time, time.replace(tzinfo=UTC)]
                start = self._start - (1 if match["seconds"] else 60)
                if any(start <= reading.timestamp() <= end + 1 for reading in readings):
                    yield match[0][11:16], match[0], "the time of this run", _ANY_TIME


def problem_with(expected: Collection[str], traffic: Sequence[Traffic], exchanges: Sequence[Exchange]) -> str | None:
    """A test cannot expect a text that only a server could have given it, and that the cassette hides."""
    real = [_text_of(each.received) for each in traffic]
    replayed = [_text_of(as_received(kept.response, each.sent)) for kept, each in zip(exchanges, traffic, strict=True)]
    for text in expected:
        number = next((number for number, response in enumerate(real, 1) if text in response), None)
        if not number or len(text) < _TELLING or any(text in response for response in replayed):
            continue
        # An app that sent the text has its own copy, which a replay leaves alone.
        if not any(text in _text_sent(each.sent) for each in traffic[:number]):
            return (
                f"The test asserts on a text in response {number}, to {exchanges[number - 1].request.title}. "
                f'A cassette does not keep it: a replay gets "{SECRET}" for a secret. Assert on something else.'
            )
    return None


def _text_sent(sent: Sent) -> str:
    return "\n".join([sent.url, *sent.headers.values(), sent.body.decode(errors="ignore")])


def _text_of(received: Received) -> str:
    body = received.body.decode(errors="ignore")
    values = (value for values in received.headers.values() for value in values)
    return "\n".join([body, *values, *summarise(Response(received.status, {}, body))])


def _pattern_for(value: str, mark: str) -> str:
    if re.search(_UUID, value):
        return _UUID
    prefix, found, rest = value.partition(mark)
    if digits := re.match(r"[0-9a-f]{8,}", found + rest):
        return (prefix or r"\b") + rf"[0-9a-f]{{{len(digits[0])}}}\b"
    return rf"{prefix}[\w-]{{{len(found + rest)}}}"


def _real_time() -> float:
    """A test that freezes Python's clock sends the same time in each run. It cannot freeze the file system's."""
    with tempfile.TemporaryFile() as file:
        return os.fstat(file.fileno()).st_mtime
