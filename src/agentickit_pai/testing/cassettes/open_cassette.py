"""One cassette in use: what plays, what is recorded, and what has gone wrong."""

import json
import os
import re
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from . import files
from .exchanges import Cassette, Exchange, Request, Response
from .matching import Matcher
from .privacy import Received, Sent, Traffic, clean_cassette, clean_request, stand_ins_for
from .stand_ins import HOST, SECRET
from .wording.comparison import Comparer
from .wording.templates import Wording

# An SDK would retry an exception, with pauses. It gives up at once on a 400.
_REFUSAL = Response(
    400, {"content-type": "application/json"}, json.dumps({"error": {"message": "The cassette has no such request."}})
)


class OpenCassette:
    """Give it to `intercept`."""

    def __init__(
        self,
        path: Path,
        mode: str,
        wording: Callable[[], Wording],
        *,
        ignore: Sequence[re.Pattern[str]] = (),
        ignore_hosts: Collection[str] = (),
    ) -> None:
        """`wording` gives this release's. It is slow, so a replay in which each request matches never asks."""
        self._path = path
        self._is_loaded = mode not in ("all", "rewrite") and path.exists()
        self.recorded = files.read(path) if self._is_loaded else Cassette({}, [])
        self.may_record = mode != "none" and not (mode == "once" and self._is_loaded)
        self.in_teardown = False
        self.problem: str | None = None
        """The first. Any later one is likely to be its effect."""
        self._comparer = cache(lambda: Comparer(self.recorded.wording, wording()))
        self._matcher = Matcher(self.recorded.exchanges, ignore, self._comparer)
        self._reworded: dict[int, Exchange] = {}
        """The exchanges that matched only apart from their wording, by their place in the traffic."""
        self._ignored_hosts = ignore_hosts
        self._outside_the_test = dict(os.environ)
        self._traffic: list[Traffic] = []
        self._lock = threading.Lock()

    @property
    def has_old_wording(self) -> bool:
        return bool(self._reworded)

    def ignores(self, sent: Sent) -> bool:
        return urlsplit(sent.url).hostname in self._ignored_hosts

    def will_answer(self, sent: Sent) -> bool:
        return not self.may_record or _uses_a_stand_in(sent) or bool(self._matcher.find(clean_request(sent)))

    def answer(self, sent: Sent) -> Response:
        request = clean_request(sent)
        with self._lock:
            match = self._matcher.play(request)
            if match is None:
                self.problem = self.problem or self._explain(request)
                return _REFUSAL
            if not match.is_exact:
                self._reworded[len(self._traffic)] = match.exchange
            response = match.response
            headers = {name: [value] for name, value in response.headers.items()}
            received = Received(response.status, headers, response.content)
            self._traffic.append(Traffic(sent, received, self.recorded.environment, self.in_teardown))
            return response

    def record(self, sent: Sent, received: Received) -> None:
        environment = stand_ins_for(sent, self._outside_the_test)
        with self._lock:
            self._traffic.append(Traffic(sent, received, environment, self.in_teardown))

    def check_the_end(self) -> None:
        left = [each for each in self._matcher.unplayed if self.in_teardown or not each.in_teardown]
        if left and not self.may_record and not self.problem:
            count = len(self.recorded.exchanges)
            self.problem = (
                f"The cassette was not played to its end: the test made {len(self._traffic)} of its {count} requests. "
                f"The first one left is number {self._number(left[0].request)}, {_title(left[0].request)}."
            )

    def save(self) -> None:
        """What this run played or recorded, and nothing that it left out."""
        if self.may_record and self._traffic:
            cassette = clean_cassette(self._traffic)
            # An answer stays with the request that the model really saw.
            exchanges = [self._reworded.get(index, each) for index, each in enumerate(cassette.exchanges)]
            bodies = [each.request.body for each in exchanges]
            wording = self._comparer().to_note(bodies, keeps_old_requests=self.has_old_wording)
            files.write(self._path, replace(cassette, exchanges=exchanges, wording=wording))
        elif self.may_record:
            self._path.unlink(missing_ok=True)

    def _number(self, request: Request) -> int:
        return next(number for number, each in enumerate(self.recorded.exchanges, 1) if each.request is request)

    def _explain(self, request: Request) -> str:
        if self.may_record:
            return (
                f"{_title(request)} cannot be recorded with the stand-in key or address that replay uses. "
                "Set the real one in the environment, or record with --record-mode=rewrite, which has no stand-ins."
            )
        if not self._is_loaded:
            return f"There is no cassette yet, and the test sent {_title(request)}."
        number = len(self._traffic) + 1
        if difference := self._matcher.difference(request):
            return f"Request {number}, {_title(request)}, is not what was recorded:\n\n{difference}"
        return f"Request {number}, {_title(request)}, comes after the end of the cassette."


def _uses_a_stand_in(sent: Sent) -> bool:
    return urlsplit(sent.url).hostname == HOST or any(SECRET in text for text in (sent.url, *sent.headers.values()))


def _title(request: Request) -> str:
    return f"{request.method} {request.path}"
