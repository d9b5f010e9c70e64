"""The run, told on the request's span.

pydantic-ai's own spans hold the whole history and every schema, which is too dear to produce for a log alone.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from pydantic_ai import (
    AgentRunResult,
    AgentStreamEvent,
    DeferredToolRequests,
    FunctionToolCallEvent,
    FunctionToolResultEvent,
    ModelResponse,
    NativeToolCallPart,
    RunContext,
    ToolCallPart,
)
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.usage import RequestUsage
from pydantic_core import from_json

from .spans import Fields, Span

_OUTCOMES = {"success": "done", "denied": "declined", "retried": "sent back"}


@dataclass
class Narrator(AbstractCapability[Any]):
    span: Span
    on_run: Callable[[RunContext[Any]], None]
    waits_for_the_page: bool = False
    _usages: list[RequestUsage] = field(default_factory=list[RequestUsage])
    _step_began: float = 0
    _calls_began: dict[str, float] = field(default_factory=dict[str, float])

    def get_ordering(self) -> CapabilityOrdering:
        # A response that one of the agent's own capabilities rejects was still produced, and paid for.
        return CapabilityOrdering(position="innermost")

    async def before_run(self, ctx: RunContext[Any]) -> None:
        self.on_run(ctx)

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._step_began = perf_counter()
        return request_context

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        self._usages.append(response.usage)
        step = {"step": len(self._usages)}
        if response.thinking:
            self.span.add_event("reasoning", {**step, "text": response.thinking})
        if response.text:
            self.span.add_event("text", {**step, "text": response.text})
        for part in response.parts:
            if isinstance(part, ToolCallPart | NativeToolCallPart):
                call = {"tool": part.tool_name, "call_id": part.tool_call_id, "input": _arguments(part.args)}
                self.span.add_event("tool call", {**step, **call})
        # Some local servers give no reason.
        reason = response.finish_reason or ("tool_call" if response.tool_calls else "stop")
        ending = {"model": response.model_name, "finish_reason": reason, "ms": _ms_since(self._step_began)}
        self.span.add_event("step", {**step, **ending, **_spent([response.usage])})
        return response

    async def after_run(self, ctx: RunContext[Any], *, result: AgentRunResult[Any]) -> AgentRunResult[Any]:
        self.waits_for_the_page = isinstance(result.output, DeferredToolRequests)
        return result

    def saw(self, event: AgentStreamEvent) -> None:
        if isinstance(event, FunctionToolCallEvent):
            self._calls_began[event.tool_call_id] = perf_counter()
        elif isinstance(event, FunctionToolResultEvent):
            part, began = event.part, self._calls_began.pop(event.tool_call_id, None)
            call = {"tool": part.tool_name, "call_id": part.tool_call_id, "source": "server"}
            outcome = _OUTCOMES.get(part.outcome, "failed")
            result = {"outcome": outcome, "output": part.content, "ms": began and _ms_since(began)}
            self.span.add_event("tool result", {**call, **result})

    @property
    def totals(self) -> Fields:
        return {"steps": len(self._usages), **_spent(self._usages)}


def _spent(usages: list[RequestUsage]) -> Fields:
    costs = [usage.cost for usage in usages if usage.cost is not None]
    return {
        "input_tokens": sum(usage.input_tokens for usage in usages),
        "output_tokens": sum(usage.output_tokens for usage in usages),
        "cached_tokens": sum(usage.cache_read_tokens for usage in usages),
        "cost_usd": float(sum(costs)) if costs and len(costs) == len(usages) else None,
    }


def _arguments(written: object) -> object:
    """Broken JSON stays as the model wrote it, since that is what its developer needs to see."""
    try:
        return from_json(written) if written and isinstance(written, str) else written or {}
    except (ValueError, TypeError):
        return written


def _ms_since(began: float) -> int:
    return round((perf_counter() - began) * 1000)
