"""A rating, as a span in the trace of the reply that it is about."""

import time

from opentelemetry import trace

from ..wire.ratings import Rating
from .spans import SpanWriter

# What Logfire's own `record_feedback` writes, so that Logfire shows it on the reply's span.
_AS_FEEDBACK = {"logfire.span_type": "annotation", "logfire.feedback.name": "rating"}


def record_rating(
    writer: SpanWriter, rating: Rating, *, parent: trace.SpanContext | None, link: trace.SpanContext | None
) -> None:
    now, value = time.time_ns(), rating.value or "none"
    span = writer.start("feedback: rating", {}, at=now, parent=parent, links=[link] if link else [])
    if parent:
        span.exported.set_attributes({**_AS_FEEDBACK, "logfire.msg": f"feedback: rating = {value!r}"})
    span.end("rating", {"rating": value, "comment": rating.comment or None, "message_id": rating.message_id}, at=now)
