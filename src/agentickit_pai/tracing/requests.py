"""One request's span, from its arrival to the end of its reply."""

import logging
import secrets
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from opentelemetry import trace
from pydantic_ai.capabilities import AbstractCapability

from ..calls import ToolCrashed
from ..errors import explain, root_cause
from ..redaction import Redactor
from ..run.events import (
    CutShort,
    Failed,
    Paused,
    RestartedWithoutFiles,
    RunEvent,
    RunStarted,
    Stopped,
    SummaryFailed,
)
from ..usage import Meter
from ..wire import PageRequest
from ..wire.messages import File
from ..wire.ratings import Rating
from . import excerpts
from .answers import record_answers, record_rating
from .failures import FailedCalls, type_of
from .instrumentation import Choice
from .span_recorder import SpanRecorder
from .spans import Span, SpanWriter, Watcher
from .transcript import indented
from .turns import Earlier, TraceSigner, metadata_for

logger = logging.getLogger("agentickit_pai")

_NAME = "pilot request"
_LONGEST_ID = 200


class RequestTrace:
    """What a request reports. With no tracer and no sink, only a failure's stack goes anywhere."""

    def __init__(self, redactor: Redactor) -> None:
        self.request_id = secrets.token_hex(8)
        self.capabilities: Sequence[AbstractCapability[Any]] = ()
        self._redactor = redactor

    @property
    def metadata(self) -> dict[str, object]:
        """For the page to hand back with the turn's next request."""
        return {}

    def signed_in(self, user: str, meter: Meter) -> None:
        pass

    def chat_of(self, owner: str, *, is_stored: bool) -> None:
        """It says whose trace the chat's metadata may continue, and whether a page could have changed that."""

    def received(self, page: PageRequest, skills: Sequence[str]) -> None:
        pass

    def operation(self, name: str, chat_id: str | None) -> None:
        """The request starts no run."""

    def rated(self, rating: Rating, reply_metadata: object) -> None:
        pass

    def record(self, event: RunEvent) -> None:
        if isinstance(event, ToolCrashed):
            self._keep_stack(event.error, "A tool crashed in request")
        elif isinstance(event, SummaryFailed):
            self._keep_stack(event.error, "Could not summarise the chat in request")
        elif isinstance(event, Failed):
            self.failed(event.error)

    def failed(self, error: BaseException) -> None:
        if explain(error).status >= 500:
            self._keep_stack(error, "Could not answer request")

    def stopped(self) -> None:
        pass

    def close(self) -> None:
        pass

    def _keep_stack(self, error: BaseException, what: str) -> None:
        # Not as `exc_info`, since a provider's error may quote its key.
        logger.error("%s %s.\n%s", what, self.request_id, indented(excerpts.stack(self._redactor, error), "  "))


class RecordedRequest(RequestTrace):
    def __init__(
        self,
        redactor: Redactor,
        choice: Choice,
        watcher: Watcher | None,
        signer: TraceSigner,
        *,
        one_trace_per_turn: bool,
        leaves_current_trace: bool,
        prints_stacks: bool,
    ) -> None:
        super().__init__(redactor)
        self._choice = choice
        self._signer = signer
        self._one_trace_per_turn = one_trace_per_turn
        self._prints_stacks = prints_stacks
        has_content = choice.has_content and choice.is_final
        identity = {"request_id": self.request_id}
        self._writer = SpanWriter(choice.tracer, watcher, redactor, has_content, identity, leaves_current_trace)
        self._arrived_at = time.time_ns()
        self._turn_id = self.request_id
        self._signed_first: str | None = None
        self._span: Span | None = None
        self._recorder: SpanRecorder | None = None
        self._pending_events: list[partial[None]] = []
        self._outcome: Literal["finished", "waiting", "stopped", "refused", "failed"] = "finished"
        self._notice: str | None = None
        self._context = ExitStack()
        self._meter = Meter()

    @property
    def metadata(self) -> dict[str, object]:
        if self._span is None:
            return {}
        last = self._signer.for_rating(self._turn_id).sign(self._span.exported)
        return metadata_for(self._turn_id, self._span.exported, first=self._signed_first, last=last)

    def signed_in(self, user: str, meter: Meter) -> None:
        self._meter = meter
        if user:
            self._identify(user=excerpts.text(self._redactor, user, _LONGEST_ID))

    def chat_of(self, owner: str, *, is_stored: bool) -> None:
        self._signer = replace(self._signer, owner=owner, is_from_the_store=is_stored)

    def received(self, page: PageRequest, skills: Sequence[str]) -> None:
        # The span starts only now, back-dated, because its parent and its links are in the body.
        earlier = Earlier.of(page.messages[-1].metadata if page.turn_so_far else None, now=self._arrived_at)
        self._turn_id = earlier.turn_id or self.request_id
        self._identify(turn_id=self._turn_id, **self._chat_field(page.chat_id))
        signer = self._signer.for_turn(page) if self._one_trace_per_turn else None
        parent = signer and signer.verify(earlier.signed_first)
        # Moved into the turn's trace, the span would otherwise lose the HTTP request that it belongs to.
        links = [earlier.previous, trace.get_current_span().get_span_context() if parent else None]
        # The model may repeat a secret that it reads in page state, without its name.
        excerpts.value(self._redactor, {name: entry.value for name, entry in page.state.items()})
        in_play = {"tools": list(page.tools), "skills": list(skills), "state": list(page.state)}
        self._span = span = self._writer.start(
            _NAME,
            in_play,
            at=self._arrived_at,
            parent=parent,
            links=[link for link in links if link and link.is_valid],
        )
        if self._choice.tracer:
            self._context.enter_context(trace.use_span(span.exported, record_exception=False))
            self.capabilities = [*self._choice.capabilities, FailedCalls()]
        if signer:
            self._signed_first = earlier.signed_first if parent else signer.sign(span.exported)
        self._recorder = SpanRecorder(span, self._meter)

        newest = page.messages[-1]
        files = [part.media_type or "file" for part in newest.parts if isinstance(part, File)]
        content = {"text": newest.text, "files": files or None} if newest.role == "user" else {}
        self._pending_events = [
            partial(span.add_event, "received", {"role": newest.role, **content, "messages": len(page.messages)}),
            partial(record_answers, span, page, earlier, arrived_at=self._arrived_at),
        ]
        if self._choice.is_final:
            self._flush()

    def operation(self, name: str, chat_id: str | None) -> None:
        self._identify(**self._chat_field(chat_id), op=name)

    def rated(self, rating: Rating, reply_metadata: object) -> None:
        earlier = Earlier.of(reply_metadata, now=self._arrived_at)
        if earlier.turn_id:
            self._identify(turn_id=earlier.turn_id)
        parent = self._signer.for_rating(earlier.turn_id).verify(earlier.signed_previous)
        record_rating(self._writer, rating, parent=parent, link=None if parent else earlier.previous)

    def record(self, event: RunEvent) -> None:
        match event:
            case RunStarted(hides_content):
                self._writer.has_content = self._choice.has_content and not hides_content
                self._flush()
            case RestartedWithoutFiles(error):
                self._record_error(error, "The provider refused the chat, so it is sent again with fewer files.")
            case ToolCrashed(error):
                self._record_error(error, "A server tool crashed.")
            case SummaryFailed(error):
                self._record_error(error, "The chat could not be summarised. The next request tries again.")
            case CutShort(notice):
                self._notice = notice.value
            case Paused():
                self._outcome = "waiting"
            case Stopped():
                self.stopped()
            case _:
                if self._recorder:
                    self._recorder.record(event)
        super().record(event)

    def failed(self, error: BaseException) -> None:
        failure = explain(error)
        if failure.status >= 500:
            self._outcome = "failed"
            self._record_error(error, failure.message if failure.kind == "provider" else "The request failed.")
            self._opened().fail(type_of(root_cause(error)))
        else:
            self._outcome = "refused"
            stack = excerpts.stack(self._redactor, error, with_messages=self._writer.has_content)
            self._opened().add_event("refused", {"status": failure.status, "reason": failure.message, "stack": stack})
        super().failed(error)

    def stopped(self) -> None:
        if self._outcome in ("finished", "waiting"):
            self._outcome = "stopped"

    def close(self) -> None:
        span, recorder, now = self._opened(), self._recorder, time.time_ns()
        self._context.close()
        ending = {"outcome": self._outcome, "notice": self._notice, "ms": round((now - self._arrived_at) / 10**6)}
        span.end("request", {**ending, **(recorder.totals if recorder else {})}, at=now)

    def _identify(self, **fields: str) -> None:
        self._writer.identity = {**self._writer.identity, **fields}

    def _chat_field(self, chat_id: str | None) -> dict[str, str]:
        return {"chat_id": excerpts.text(self._redactor, chat_id, _LONGEST_ID)} if chat_id else {}

    def _flush(self) -> None:
        """What the request brought waits until it is known whether its content may be recorded."""
        while self._pending_events:
            self._pending_events.pop(0)()

    def _opened(self) -> Span:
        self._span = self._span or self._writer.start(_NAME, {}, at=self._arrived_at)
        self._flush()
        return self._span

    def _record_error(self, error: BaseException, reason: str) -> None:
        cause = root_cause(error)
        stack = excerpts.stack(self._redactor, error, with_messages=self._writer.has_content)
        fields = {"error_type": type(cause).__name__, "error_message": excerpts.message_of(cause), "stack": stack}
        self._opened().add_event("exception", {"reason": reason, **fields})

    def _keep_stack(self, error: BaseException, what: str) -> None:
        if not (self._prints_stacks and self._writer.has_content):
            super()._keep_stack(error, what)
