"""One cassette in use: what plays, what is recorded, and what has gone wrong."""

import json
import os
import re
import threading
from collections.abc import Collection, Generator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from . import files
from .conversions import MADE_FROM, Conversions
from .differences import difference
from .exchanges import Cassette, Exchange, Request
from .ignored import Ignored
from .matching import Comparison, Matcher
from .new_values import NewValues, echoed_by
from .privacy import (
    Received,
    Sent,
    Traffic,
    as_received,
    clean_cassette,
    clean_request,
    is_to_a_model,
    stand_ins_for,
    with_clean_requests,
)
from .stand_ins import HOST, SECRET
from .unreplayable import FreshValues, problem_with
from .user_input import watch_user_input
from .versions import changes_since, versions_behind

# Exporters of traces send on a timer, and never the same bytes twice. Their host may be the model's, as on localhost.
_EXPORTER_USER_AGENTS = ("logfire/", "OTel-OTLP-Exporter-")

# An SDK would retry an exception, with pauses. It gives up at once on a 400.
_REFUSAL = Received(
    400,
    {"content-type": ["application/json"]},
    json.dumps({"error": {"message": "The cassette has no such request."}}).encode(),
)


class OpenCassette:
    """Give it to `intercept`, and run the test inside `watch`."""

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
        self._ignored = Ignored(ignore)
        self._values = NewValues(ignore)
        self._conversions = Conversions()
        self._names_pictures = not self._is_loaded or any(
            MADE_FROM in str(each.request) for each in self.recorded.exchanges
        )
        self._fresh = FreshValues() if self.may_record else None
        self._unanswered: set[str] = set()
        self._has_given_a_stand_in = False
        self._matcher = Matcher(self.recorded.exchanges, self._values, is_strict=not self._changed_versions)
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

    @property
    def notes(self) -> list[str]:
        """How the replay differed from the recording, which may be why the test fails."""
        stand_in = f'The cassette gave "{SECRET}" in place of a secret that a server had sent.'
        return [*self._values.doubts, *([stand_in] if self._has_given_a_stand_in else [])]

    @contextmanager
    def watch(self) -> Generator[None]:
        with ExitStack() as stack:
            stack.enter_context(watch_user_input(self._add_user_input))
            stack.enter_context(self._conversions.watch())
            if self._fresh:
                stack.enter_context(self._fresh.watch())
            yield

    def _add_user_input(self, texts: Sequence[str]) -> None:
        with self._lock:
            self._user_input = tuple(dict.fromkeys([*(self._user_input or ()), *texts]))

    def ignores(self, sent: Sent) -> bool:
        is_export = sent.headers.get("user-agent", "").startswith(_EXPORTER_USER_AGENTS)
        return is_export or urlsplit(sent.url).hostname in self._ignored_hosts

    def will_answer(self, sent: Sent) -> bool:
        if not self.may_record or _uses_a_stand_in(sent):
            return True
        with self._lock:
            return self._matcher.find(self._request_for(sent), self._user_input) is not None

    def await_response(self, sent: Sent) -> None:
        with self._lock:
            self._unanswered.add(clean_request(sent).title)

    def answer(self, sent: Sent) -> Received:
        with self._lock:
            request = self._request_for(sent)
            match = self._matcher.play(request, self._user_input)
            if match is None:
                self.problem = self.problem or self._explain(request)
                return _REFUSAL
            if not match.is_exact:
                self._inexact[len(self._traffic)] = match
            response = self._values.answer(match.exchange, self._matcher.pairs(match, request), request, sent)
            received = as_received(response, sent)
            self._has_given_a_stand_in |= SECRET in f"{response.headers}{response.body}"
            self._keep(sent, received, self.recorded.environment)
            return received

    def record(self, sent: Sent, received: Received) -> None:
        environment = stand_ins_for(sent, self._outside_the_test)
        with self._lock:
            self._unanswered.discard(clean_request(sent).title)
            self._keep(sent, received, environment)

    def check_the_end(self, expected: Collection[str]) -> None:
        """`expected` has the texts that the test asserts on."""
        if not self.problem and (reason := self._why_unreplayable(expected)):
            self.problem = f"The recording could not be replayed, so it was not saved. {reason}"
        left = [each for each in self._matcher.unplayed if self.in_teardown or not each.in_teardown]
        if left and not self.may_record and not self.problem:
            count = len(self.recorded.exchanges)
            self.problem = (
                f"The cassette was not played to its end: the test made {len(self._traffic)} of its {count} requests. "
                f"The first one left is number {self._number(left[0].request)}, {left[0].request.title}."
            )

    def save(self) -> None:
        """What this run played or recorded, and nothing that it left out."""
        if self.may_record and self._traffic:
            cassette = clean_cassette(self._traffic)
            exchanges = self._with_echoes(cassette)
            # An answer stays with the request that the model really saw.
            for index, match in self._inexact.items():
                exchanges[index] = match.exchange
            # No one set of versions made such a mixture of old and new requests.
            sent, has_read = (each.sent for each in self._traffic), self._conversions.has_read_a_document
            versions = {} if self._inexact else versions_behind(sent, has_read_a_document=has_read)
            files.write(self._path, replace(cassette, exchanges=exchanges, versions=versions))
        elif self.may_record:
            self._path.unlink(missing_ok=True)

    def _request_for(self, sent: Sent) -> Request:
        if self._names_pictures:
            return clean_request(self._conversions.named(sent))
        # An earlier release kept the digest of the converted picture, which another Pillow cannot make again.
        request = clean_request(sent)
        if self._changed_versions and not self._matcher.find(request, self._user_input):
            any_picture = clean_request(self._conversions.named(sent, SECRET))
            return any_picture if self._matcher.find(any_picture, self._user_input) else request
        return request

    def _keep(self, sent: Sent, received: Received, environment: Mapping[str, str]) -> None:
        sent = self._conversions.named(sent)
        self._traffic.append(Traffic(sent, received, environment, self.in_teardown, self._user_input or ()))

    def _with_echoes(self, cassette: Cassette) -> list[Exchange]:
        responses = "\n".join(str(each.response) for each in cassette.exchanges)
        return [
            replace(exchange, echoed=echoed_by(responses, traffic.sent, exchange.request, self._ignored))
            for exchange, traffic in zip(cassette.exchanges, self._traffic, strict=True)
        ]

    def _why_unreplayable(self, expected: Collection[str]) -> str | None:
        # A request in the background may be answered while a fixture ends.
        if self._unanswered and self.in_teardown:
            return (
                f"{min(self._unanswered)} got no response, and a cassette holds no failed connection or timeout. "
                "Have the server answer, or add its host to the marker's ignore_hosts."
            )
        if self._fresh is None:
            return None
        exchanges = clean_cassette(traffic := tuple(self._traffic)).exchanges
        return self._fresh.problem_in(exchanges, self._values.ignored) or problem_with(expected, traffic, exchanges)

    def _number(self, request: Request) -> int:
        return next(number for number, each in enumerate(self.recorded.exchanges, 1) if each.request is request)

    def _explain(self, request: Request) -> str:
        if self.may_record:
            return (
                f"{request.title} cannot be recorded with the stand-in key or address that replay uses. "
                "Set the real one in the environment, or record with --record-mode=rewrite, which has no stand-ins."
            )
        if not self._is_loaded:
            return f"There is no cassette yet, and the test sent {request.title}."
        number = len(self._traffic) + 1
        if explanation := self._matcher.explain(request, self._user_input):
            return f"Request {number}, {request.title}, is not what was recorded:\n\n{explanation}"
        return f"Request {number}, {request.title}, comes after the end of the cassette."


def _uses_a_stand_in(sent: Sent) -> bool:
    # A client sends back any cookie that a replay has set, although the server may have no need of it.
    headers = (value for name, value in sent.headers.items() if name != "cookie")
    if urlsplit(sent.url).hostname == HOST or any(SECRET in text for text in (sent.url, *headers)):
        return True
    # A prompt may quote a replayed result, which signs in nowhere.
    return SECRET.encode() in sent.body and not is_to_a_model(sent)
