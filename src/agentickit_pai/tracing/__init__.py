"""Traces and logs. A request writes spans, and the log is a view of them.

requests, span_recorder, answers ─► spans ─► the app's tracer
                                      └────► events ─► queues ─► console, file, on_log_event
pydantic-ai's spans, failures ─► redacting ─► the app's tracer
"""

from .requests import RequestTrace
from .turns import without_parents
from .wiring import Tracing

__all__ = ["RequestTrace", "Tracing", "without_parents"]
