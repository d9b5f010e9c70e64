"""A run's events, recorded on the request's span.

pydantic-ai's own spans hold the whole history and every schema, which is too dear to produce for a log alone.
"""

from dataclasses import asdict
from time import perf_counter

from pydantic_ai import FunctionToolCallEvent, NativeToolCallPart, ToolCallPart
from pydantic_ai.usage import RequestUsage
from pydantic_core import from_json

from ..calls import CallEnded
from ..run.events import ModelResponded, RunEvent, SummaryMade
from ..usage import Meter
from .spans import Fields, Span


class SpanRecorder:
    def __init__(self, span: Span, meter: Meter) -> None:
        self._span = span
        self._meter = meter
        self._steps = 0
        self._calls_began: dict[str, float] = {}

    @property
    def totals(self) -> Fields:
        totals = asdict(self._meter.usage)
        return {"steps": self._steps, "cost_usd": totals.pop("cost"), **totals}

    def record(self, event: RunEvent) -> None:
        if isinstance(event, ModelResponded):
            self._record_step(event)
        elif isinstance(event, SummaryMade):
            self._span.add_event("summary", {"turns_kept": event.summary.turns, "text": event.summary.text})
        elif isinstance(event, FunctionToolCallEvent):
            self._calls_began[event.tool_call_id] = perf_counter()
        elif isinstance(event, CallEnded):
            part, began = event.result.part, self._calls_began.pop(event.call_id, None)
            call = {"tool": part.tool_name, "call_id": part.tool_call_id, "source": "server"}
            outcome = event.outcome.state.value
            result = {"outcome": outcome, "output": part.content, "ms": began and _ms(perf_counter() - began)}
            self._span.add_event("tool result", {**call, **result})

    def _record_step(self, event: ModelResponded) -> None:
        response = event.response
        self._steps += 1
        step = {"step": self._steps}
        if response.thinking:
            self._span.add_event("reasoning", {**step, "text": response.thinking})
        if response.text:
            self._span.add_event("text", {**step, "text": response.text})
        for part in response.parts:
            if isinstance(part, ToolCallPart | NativeToolCallPart):
                call = {"tool": part.tool_name, "call_id": part.tool_call_id, "input": _arguments(part.args)}
                self._span.add_event("tool call", {**step, **call})
        # Some local servers give no reason.
        reason = response.finish_reason or ("tool_call" if response.tool_calls else "stop")
        ending = {"model": response.model_name, "finish_reason": reason, "ms": _ms(event.seconds)}
        self._span.add_event("step", {**step, **ending, **_spent(response.usage)})


def _spent(usage: RequestUsage) -> Fields:
    return {
        "input_tokens": usage.input_tokens,
        "output_tokens": usage.output_tokens,
        "cached_tokens": usage.cache_read_tokens,
        "cost_usd": None if usage.cost is None else float(usage.cost),
    }


def _arguments(written: object) -> object:
    """Broken JSON stays as the model wrote it, since that is what its developer needs to see."""
    try:
        return from_json(written) if written and isinstance(written, str) else written or {}
    except (ValueError, TypeError):
        return written


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
