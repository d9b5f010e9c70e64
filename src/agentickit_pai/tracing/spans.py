"""A span that is written once and read twice: by the app's tracer, and by the log."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from opentelemetry import trace
from opentelemetry.util.types import AttributeValue

from ..redaction import Redactor
from . import excerpts
from .scrubbing import OwnAttribute

Fields = Mapping[str, Any]
Moment = Literal[
    "received",
    "answer",
    "reasoning",
    "text",
    "tool call",
    "step",
    "summary",
    "tool result",
    "rating",
    "refused",
    "exception",
    "request",
]
"""The name of a span's event, or of the span that ends."""
Watcher = Callable[[Moment, int, Fields], None]
# The first that the log hears of a span, and so where it learns what the span started with.
_OPENINGS = ("received", "answer")

# What the user, the model or a tool wrote. An app can keep these out.
_CONTENT = frozenset({"text", "input", "output", "comment", "explanation", "error_message", "page_stack"})
# Always written as JSON, since a page's bare number may be larger than an attribute can hold.
_TOOL_JSON = ("input", "output")
# A field that OpenTelemetry's or Logfire's conventions name goes by that name. The others are `pilot.<field>`.
_CONVENTIONAL = {
    "chat_id": "gen_ai.conversation.id",
    "user": "user.id",
    "tool": "gen_ai.tool.name",
    "call_id": "gen_ai.tool.call.id",
    "input": "gen_ai.tool.call.arguments",
    "output": "gen_ai.tool.call.result",
    "rating": "rating",
    "comment": "logfire.feedback.comment",
    "error_type": "exception.type",
    "error_message": "exception.message",
    "stack": "exception.stacktrace",
    "page_stack": "exception.stacktrace",
    "evaluation": "gen_ai.evaluation.name",
    "label": "gen_ai.evaluation.score.label",
    "score": "gen_ai.evaluation.score.value",
    "explanation": "gen_ai.evaluation.explanation",
}


@dataclass
class SpanWriter:
    """Where one request's spans go, and what may be on them."""

    tracer: trace.Tracer | None
    watcher: Watcher | None
    redactor: Redactor
    has_content: bool
    identity: Fields
    """On every span and every log event."""
    leaves_current_trace: bool
    """A span with no parent of its own starts a new trace, and only links to the current span."""

    def start(
        self,
        name: str,
        fields: Fields,
        *,
        at: int,
        parent: trace.SpanContext | None = None,
        links: Sequence[trace.SpanContext] = (),
    ) -> "Span":
        fields = self.admit(fields)
        if self.tracer is None:
            return Span(self, trace.INVALID_SPAN, fields)
        if parent is None and self.leaves_current_trace:
            parent, links = trace.INVALID_SPAN_CONTEXT, [*links, trace.get_current_span().get_span_context()]
        exported = self.tracer.start_span(
            name,
            context=trace.set_span_in_context(trace.NonRecordingSpan(parent)) if parent else None,
            attributes=_attributes({**self.identity, **fields}),
            links=[trace.Link(link) for link in links],
            start_time=at,
        )
        return Span(self, exported, fields)

    def admit(self, fields: Fields) -> dict[str, Any]:
        return {
            name: value if name == "stack" else excerpts.value(self.redactor, value)
            for name, value in fields.items()
            if value is not None and (self.has_content or name not in _CONTENT)
        }

    def show(self, moment: Moment, at: int, opening: Fields, fields: Fields) -> None:
        if self.watcher:
            self.watcher(moment, at, {**self.identity, **(opening if moment in _OPENINGS else {}), **fields})


@dataclass
class Span:
    writer: SpanWriter
    exported: trace.Span
    fields: Fields

    def add_event(self, moment: Moment, fields: Fields) -> None:
        at, fields = time.time_ns(), self.writer.admit(fields)
        if self.exported.is_recording():
            self.exported.add_event(moment, _attributes(fields), at)
        self.writer.show(moment, at, self.fields, fields)

    def add_unlogged_event(self, name: str, fields: Fields, *, at: int) -> None:
        """It repeats, in the words of OpenTelemetry's conventions, what the log has from the span's end."""
        if self.exported.is_recording():
            self.exported.add_event(name, _attributes(self.writer.admit(fields)), at)

    def fail(self, error_type: str, message: str | None = None) -> None:
        if self.exported.is_recording():
            error = self.writer.admit({"error_type": error_type, "error_message": message or None})
            self.exported.set_attribute(OwnAttribute("error.type"), error["error_type"])
            self.exported.set_status(trace.StatusCode.ERROR, ": ".join(error.values()))

    def end(self, moment: Moment, fields: Fields, *, at: int) -> None:
        ending = self.writer.admit(fields)
        fields = {**self.fields, **ending}
        if self.exported.is_recording():
            # Logfire shows an attribute as JSON, not as a string, only if a schema says so.
            shapes = {_name(name): {"type": "object"} for name, value in fields.items() if _is_nested(value)}
            schema = json.dumps({"type": "object", "properties": shapes})
            self.exported.set_attributes({**_attributes(fields), "logfire.json_schema": schema})
        self.exported.end(at)
        self.writer.show(moment, time.time_ns(), self.fields, ending)


def _attributes(fields: Fields) -> dict[str, AttributeValue]:
    return {
        _name(name): json.dumps(value, ensure_ascii=False) if _is_nested(value) or name in _TOOL_JSON else value
        for name, value in fields.items()
    }


def _name(field: str) -> str:
    return OwnAttribute(_CONVENTIONAL.get(field) or f"pilot.{field}")


def _is_nested(value: object) -> bool:
    return isinstance(value, dict | list)
