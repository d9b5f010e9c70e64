"""Records what happened in the page between two requests: its browser tools, its approvals, and a rating."""

import time

from opentelemetry import trace

from ..calls import Outcome, State
from ..json_values import as_object
from ..wire import PageRequest
from ..wire.marks import marks_in
from ..wire.messages import MISSING, Call
from ..wire.ratings import Rating
from ..wire.results import in_order, name_of
from .failures import FAILED_RESULT
from .spans import Span, SpanWriter
from .turns import Earlier

# The page writes the history, and could fill it with calls that no model made.
_MOST_ANSWERS = 64
_UNUSABLE = (Outcome.APPROVAL_INVALID, Outcome.APPROVAL_EXPIRED)
# Logfire's own `record_feedback` writes these, so Logfire shows the rating on the reply's span.
_AS_FEEDBACK = {"logfire.span_type": "annotation", "logfire.feedback.name": "rating"}
_SCORES = {"up": 1.0, "down": 0.0}


def record_answers(request: Span, page: PageRequest, earlier: Earlier, *, arrived_at: int) -> None:
    """Each is a span, back-dated to the end of the reply that asked for it."""
    duration = earlier.replied_at and round((arrived_at - earlier.replied_at) / 10**6)
    for call in in_order(page.latest_calls)[:_MOST_ANSWERS]:
        if call.state == "approval-responded" and call.approval:
            source, title, output = "user", "approval", call.approval.reason
            outcome = "approved" if call.approval.approved else call.closed_outcome.state.value
        elif call.outcome in _UNUSABLE:
            source, title, output, outcome = "user", "approval", call.error, call.closed_outcome.state.value
        elif call.state in ("output-available", "output-error") and not call.is_on_server:
            source, title, output = "browser", "browser tool", call.error or call.output
            outcome = call.closed_outcome.state.value
        else:
            continue
        name = name_of(call)
        span = request.writer.start(
            f"{title} {name}",
            {"tool": name, "call_id": call.id, "input": None if call.input is MISSING else call.approved_input},
            at=earlier.replied_at or arrived_at,
            parent=request.exported.get_span_context(),
            links=[earlier.previous] if earlier.previous else [],
        )
        _record_failure(span, call, at=arrived_at)
        span.end("answer", {"source": source, "outcome": outcome, "output": output, "ms": duration}, at=arrived_at)


def _record_failure(span: Span, call: Call, *, at: int) -> None:
    """A page gives the message of what it caught, and the React package also its name and stack."""
    thrown = as_object(marks_in(call.result_metadata).get("thrown"))
    name, stack = (value if isinstance(value := thrown.get(key), str) else None for key in ("name", "stack"))
    has_failed = call.outcome is not None and call.outcome.state is State.FAILED
    if call.state == "output-error" and (has_failed or name):
        message = str(call.error or "")
        error = {"error_type": name or "Error", "error_message": message, "page_stack": stack}
        span.add_unlogged_event("exception", error, at=at)
        span.fail(name or "Error", message)
    elif has_failed:
        span.fail(FAILED_RESULT)


def record_rating(
    writer: SpanWriter, rating: Rating, *, parent: trace.SpanContext | None, link: trace.SpanContext | None
) -> None:
    now, value = time.time_ns(), rating.value or "none"
    span = writer.start("feedback: rating", {}, at=now, parent=parent, links=[link] if link else [])
    if parent:
        span.exported.set_attributes({**_AS_FEEDBACK, "logfire.msg": f"feedback: rating = {value!r}"})
    comment = rating.comment or None
    result = {"evaluation": "rating", "label": value, "score": _SCORES.get(value), "explanation": comment}
    span.add_unlogged_event("gen_ai.evaluation.result", result, at=now)
    span.end("rating", {"rating": value, "comment": comment, "message_id": rating.message_id}, at=now)
