"""One cassette in use: what plays, what is recorded, and what has gone wrong."""

import json
import os
import re
import threading
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from . import files
from .differences import difference
from .exchanges import Cassette, Request, Response
from .matching import Comparison, Matcher
from .privacy import (
    Received,
    Sent,
    Traffic,
    clean_cassette,
    clean_request,
    is_to_a_model,
    stand_ins_for,
    with_clean_requests,
)
from .stand_ins import HOST, SECRET
from .versions import changes_since, versions_behind

# An SDK would retry an exception, with pauses. It gives up at once on a 400.
_REFUSAL = Response(
    400, {"content-type": "application/json"}, json.dumps({"error": {"message": "The cassette has no such request."}})
)


class OpenCassette:
    """Give it to `intercept`, and its `add_user_input` to `watch_user_input`."""

    def __init__(
        self,
        path: Path,
        mode: str,
        *,
        ignore: Sequence[re.Pattern[str]] = (),
        ignore_hosts: Collection[str] = (),
    ) -> None:
        self._path = path
        self._is_loaded = mode not in ("all", "rewrite") and path.exists()
        self.recorded = with_clean_requests(files.read(path)) if self._is_loaded else Cassette({}, [])
        self.may_record = mode != "none" and not (mode == "once" and self._is_loaded)
        self.in_teardown = False
        self.problem: str | None = None
        """The first. Any later one is likely to be its effect."""
        self._changed_versions = changes_since(self.recorded.versions)
        self._matcher = Matcher(self.recorded.exchanges, ignore, is_strict=not self._changed_versions)
        self._inexact: dict[int, Comparison] = {}
        """The requests that were replayed although they differ, by their place in the traffic."""
        self._user_input: tuple[str, ...] | None = None
        self._ignored_hosts = ignore_hosts
        self._outside_the_test = dict(os.environ)
        self._traffic: list[Traffic] = []
        self._lock = threading.Lock()

    @property
    def warning(self) -> str | None:
        if self.problem or not self._inexact:
            return None
        return (
            f"The cassette was recorded when other versions were installed ({'; '.join(self._changed_versions)}). "
            "The user's messages and the calls are the same, so it was replayed. "
            "To record it again, run the test with: pytest --record-mode=rewrite\n"
            f"{difference(match.requests for match in self._inexact.values())}"
        )

    def add_user_input(self, texts: Sequence[str]) -> None:
        with self._lock:
            self._user_input = tuple(dict.fromkeys([*(self._user_input or ()), *texts]))

    def ignores(self, sent: Sent) -> bool:
        return urlsplit(sent.url).hostname in self._ignored_hosts

    def will_answer(self, sent: Sent) -> bool:
        return not self.may_record or _uses_a_stand_in(sent) or self._has_answer(sent)

    def answer(self, sent: Sent) -> Response:
        request = clean_request(sent)
        with self._lock:
            match = self._matcher.play(request, self._user_input)
            if match is None:
                self.problem = self.problem or self._explain(request)
                return _REFUSAL
            if not match.is_exact:
                self._inexact[len(self._traffic)] = match
            response = match.exchange.response
            headers = {name: [value] for name, value in response.headers.items()}
            received = Received(response.status, headers, response.content)
            self._keep(sent, received, self.recorded.environment)
            return response

    def record(self, sent: Sent, received: Received) -> None:
        environment = stand_ins_for(sent, self._outside_the_test)
        with self._lock:
            self._keep(sent, received, environment)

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
            exchanges = list(cassette.exchanges)
            for index, match in self._inexact.items():
                exchanges[index] = match.exchange
            # No one set of versions made such a mixture of old and new requests.
            versions = {} if self._inexact else versions_behind(each.sent for each in self._traffic)
            files.write(self._path, replace(cassette, exchanges=exchanges, versions=versions))
        elif self.may_record:
            self._path.unlink(missing_ok=True)

    def _has_answer(self, sent: Sent) -> bool:
        return self._matcher.find(clean_request(sent), self._user_input) is not None

    def _keep(self, sent: Sent, received: Received, environment: Mapping[str, str]) -> None:
        self._traffic.append(Traffic(sent, received, environment, self.in_teardown, self._user_input or ()))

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
        if explanation := self._matcher.explain(request, self._user_input):
            return f"Request {number}, {_title(request)}, is not what was recorded:\n\n{explanation}"
        return f"Request {number}, {_title(request)}, comes after the end of the cassette."


def _uses_a_stand_in(sent: Sent) -> bool:
    if urlsplit(sent.url).hostname == HOST or any(SECRET in text for text in (sent.url, *sent.headers.values())):
        return True
    # A prompt may quote a replayed result, which signs in nowhere.
    return SECRET.encode() in sent.body and not is_to_a_model(sent)


def _title(request: Request) -> str:
    return f"{request.method} {request.path}"
