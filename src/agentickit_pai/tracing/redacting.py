"""Redaction of what others write during a request: pydantic-ai's spans, and the records of our logger."""

import logging
import sys
import traceback
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Self, cast

from opentelemetry import trace
from opentelemetry.util.types import Attributes, AttributeValue
from pydantic import ValidationError
from pydantic_ai import InstrumentationSettings

from ..redaction import Redactor, keys_in_environment
from . import excerpts
from .failures import real_error, type_of
from .transcript import indented

_current = ContextVar[Redactor | None]("redactor", default=None)


def install() -> None:
    """Outside a request, pydantic-ai traces as it did."""
    logging.getLogger("agentickit_pai").addFilter(_redact_record)
    # Each of pydantic-ai's spans comes from the tracer of some settings, and those of a sub-agent are out of a
    # capability's reach. A span processor would be too late, since Logfire exports a span as it starts.
    InstrumentationSettings.tracer = cast(trace.Tracer, property(_get_tracer, _set_tracer))


@contextmanager
def using(redactor: Redactor) -> Generator[None]:
    """It holds in the tasks and threads that are started inside it, too."""
    token = _current.set(redactor)
    try:
        yield
    finally:
        _current.reset(token)


def _redact_record(record: logging.LogRecord) -> bool:
    redactor = _current.get() or Redactor(keys_in_environment())
    message = record.getMessage()
    clean = redactor.text(message)
    # An error tracker wants the exception itself, so it stays unless it gives a secret away.
    if record.exc_info and (error := record.exc_info[1]) and (stack := _redacted_stack(redactor, error)):
        clean, record.exc_info = f"{clean}\n{indented(stack.rstrip(), '  ')}", None
    if clean != message:
        record.msg, record.args = clean, ()
    return True


def _redacted_stack(redactor: Redactor, error: BaseException) -> str | None:
    """None if the error holds no secret."""
    texts = ["".join(traceback.format_exception(error))]
    if isinstance(error, ValidationError):  # Logfire records its whole input, which its message cuts short.
        texts.append(error.json(include_url=False, include_context=False))
    clean = redactor.value(texts)
    return None if clean == texts else clean[0]


def _get_tracer(settings: InstrumentationSettings) -> trace.Tracer:
    tracer, redactor = vars(settings)["tracer"], _current.get()
    return tracer if redactor is None or isinstance(tracer, trace.NoOpTracer) else _RedactingTracer(tracer, redactor)


def _set_tracer(settings: InstrumentationSettings, tracer: trace.Tracer) -> None:
    vars(settings)["tracer"] = tracer


@dataclass(frozen=True)
class _RedactingTracer(trace.Tracer):
    tracer: trace.Tracer
    redactor: Redactor

    def start_span(self, name: str, *args: Any, attributes: Attributes = None, **options: Any) -> trace.Span:  # pyright: ignore[reportIncompatibleMethodOverride]
        span = self.tracer.start_span(name, *args, attributes=_redacted(self.redactor, attributes), **options)
        return cast(trace.Span, _RedactingSpan(span, self.redactor)) if span.is_recording() else span

    @contextmanager
    def start_as_current_span(  # pyright: ignore[reportIncompatibleMethodOverride]
        self, name: str, *args: Any, end_on_exit: bool = True, **options: Any
    ) -> Generator[trace.Span]:
        on_error = {key: options.get(key, True) for key in ("record_exception", "set_status_on_exception")}
        with trace.use_span(self.start_span(name, *args, **options), end_on_exit, **on_error) as span:
            yield span


class _RedactingSpan:
    def __init__(self, span: trace.Span, redactor: Redactor) -> None:
        self._span = span
        self._redactor = redactor
        self._error_type = "_OTHER"

    def __getattr__(self, name: str) -> Any:
        return getattr(self._span, name)

    @property
    def __class__(self) -> type:  # pyright: ignore[reportIncompatibleMethodOverride]
        """Logfire adds up tokens and costs only on a span of its own class."""
        return self._span.__class__

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, Exception):
            self.record_exception(error, escaped=True)
            self.set_status(trace.StatusCode.ERROR, f"{type(error).__name__}: {error}")
        self._span.end()

    def set_attribute(self, key: str, value: AttributeValue) -> None:
        self.set_attributes({key: value})

    def set_attributes(self, attributes: Mapping[str, AttributeValue]) -> None:
        self._span.set_attributes(_redacted(self._redactor, attributes))

    def add_event(self, name: str, attributes: Attributes = None, timestamp: int | None = None) -> None:
        attributes, handled = dict(attributes or {}), sys.exception()
        # Without content, pydantic-ai gives only the type of the exception that it is handling.
        if name == "exception" and handled and attributes.get("exception.type") == type_of(handled):
            error = real_error(handled)
            frames = excerpts.stack(self._redactor, error, with_messages=False)
            attributes = {"exception.stacktrace": frames, **attributes, "exception.type": type_of(error)}
            self._error_type = type_of(error)
        self._span.add_event(name, _redacted(self._redactor, attributes), timestamp)

    def set_status(self, status: trace.Status | trace.StatusCode, description: str | None = None) -> None:
        if isinstance(status, trace.Status):
            status, description = status.status_code, status.description
        if status is trace.StatusCode.ERROR:
            # The GenAI conventions require it, and pydantic-ai does not write it.
            self._span.set_attribute("error.type", self._error_type)
        self._span.set_status(trace.Status(status, description and self._redactor.text(description)))

    def record_exception(
        self,
        exception: BaseException,
        attributes: Attributes = None,
        timestamp: int | None = None,
        escaped: bool = False,
    ) -> None:
        error = real_error(exception)
        self._error_type, message = type_of(error), excerpts.message_of(error)
        stack = _redacted_stack(self._redactor, error)
        if message and not stack:
            self._span.record_exception(error, _redacted(self._redactor, attributes), timestamp, escaped)
            return
        # The span would format the exception by itself, so this is the event that it would have added.
        event = {
            "exception.type": self._error_type,
            "exception.message": message,
            "exception.stacktrace": stack or excerpts.stack(self._redactor, error),
            "exception.escaped": str(escaped),
        }
        self._span.add_event("exception", _redacted(self._redactor, {**event, **(attributes or {})}), timestamp)


def _redacted(redactor: Redactor, attributes: Attributes) -> dict[str, AttributeValue]:
    return redactor.value(dict(attributes or {}))
