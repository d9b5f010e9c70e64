"""Counts a run's model calls against their limit, and passes on what each streams and returns."""

from __future__ import annotations

from collections.abc import AsyncIterable, Awaitable, Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from opentelemetry.trace import NoOpTracer
from pydantic_ai import (
    AgentStreamEvent,
    CallToolsNode,
    FunctionToolCallEvent,
    ModelRequest,
    ModelRequestNode,
    ModelResponse,
    NativeToolCallPart,
    PartDeltaEvent,
    PartStartEvent,
    RunContext,
    ToolCallPart,
    ToolDefinition,
)
from pydantic_ai.capabilities import AgentNode, NodeResult, RawToolArgs
from pydantic_ai.messages import CustomEvent, ModelResponseRejectedEvent
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.result import FinalResult
from pydantic_core import to_jsonable_python
from pydantic_graph import End

from ..calls import ToolCrashed, ToolDisplay
from ..capability import Capability
from ..models.compat.errors import asks_for_output
from ..models.compat.normalize import normalize_response
from ..models.compat.unfinished import check_finished
from ..models.retries import Retries
from ..usage import Meter
from .events import ModelResponded, ResponseAccepted, ResponseDiscarded, RunEvent, RunStarted, StepStarted, ToolNamed
from .held_events import HeldEvents
from .tools.call_ids import CallIds


@dataclass
class Steps(Capability):
    allowed: int
    emit: Callable[[RunEvent], Awaitable[None]]
    _call_ids: CallIds
    _meter: Meter
    _retries: Retries
    _events: HeldEvents
    _page_discards: bool
    step_count: int = 0
    ran_out: bool = False
    has_output: bool = False
    last: ModelResponse | None = field(default=None, repr=False)
    _asked_at: float = 0
    _is_repeat: bool = False
    """The next model call is one that is made again, so it takes none of the allowed steps."""
    _unvalidated: ModelResponse | None = field(default=None, repr=False)

    async def before_run(self, ctx: RunContext[Any]) -> None:
        await self.emit(RunStarted(hides_content=not (ctx.trace_include_content or isinstance(ctx.tracer, NoOpTracer))))

    async def before_node_run(self, ctx: RunContext[Any], *, node: AgentNode[Any]) -> AgentNode[Any]:
        # Before the first step, such a node only takes up the response that the history ends in.
        if isinstance(node, CallToolsNode) and self.step_count:
            if node.model_response.text and not node.model_response.tool_calls:
                # This node runs the output validators.
                self._unvalidated = node.model_response
            else:
                await self._accept(node.model_response)
        elif isinstance(node, ModelRequestNode):
            # Only this hook sees the step that an enqueued message adds to a run that had ended.
            await self._meter.check()
            if not self._is_repeat:
                self.step_count += 1
                self._retries.begin_step()
            self._is_repeat = False
            self._call_ids.begin_response()
            await self.emit(StepStarted())
        return node

    async def after_node_run(
        self, ctx: RunContext[Any], *, node: AgentNode[Any], result: NodeResult[Any]
    ) -> NodeResult[Any]:
        if self._unvalidated:
            await self._accept(self._unvalidated)
        if not isinstance(result, ModelRequestNode) or self._is_repeat:
            return result
        if self._events.has_text:
            # A `wrap_model_request` hook has rejected it, which pydantic-ai reports only in the next step.
            await self._discard()
        if self.step_count >= self.allowed:
            self.ran_out = True
            return End(FinalResult(""))
        return result

    async def on_node_run_error(
        self, ctx: RunContext[Any], *, node: AgentNode[Any], error: Exception
    ) -> NodeResult[Any]:
        """Repeats a call that failed in mid-reply. No tool of ours has started, but one of the provider's may have."""
        match node, ctx.messages[-2:]:
            case ModelRequestNode(), [ModelRequest() as request, ModelResponse(parts)]:
                has_run_a_tool = any(isinstance(part, NativeToolCallPart) for part in parts)
            case _:
                raise error
        would_show_twice = self._events.has_shown_text and not self._page_discards
        if has_run_a_tool or would_show_twice or not await self._retries.wait_to_repeat(error):
            raise error
        await self._discard()
        # The node adds its request to the history again.
        del ctx.messages[-2:]
        self._is_repeat = True
        return ModelRequestNode(request)

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._asked_at = perf_counter()
        return request_context

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        check_finished(response, request_context.model)
        self.last = self._call_ids.in_response(normalize_response(response, request_context.model_request_parameters))
        await self.emit(ModelResponded(self.last, perf_counter() - self._asked_at))
        return self.last

    async def before_tool_validate(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: RawToolArgs
    ) -> RawToolArgs:
        # A call that an earlier request left for approval is not streamed again.
        await self._name(tool_def)
        return args

    async def forward(self, ctx: RunContext[Any], events: AsyncIterable[AgentStreamEvent]) -> None:
        """This is the run's `event_stream_handler`."""
        async for event in events:
            if not isinstance(event, PartDeltaEvent):
                self.has_output |= isinstance(event, PartStartEvent | FunctionToolCallEvent)
                if isinstance(event, PartStartEvent) and isinstance(event.part, ToolCallPart) and ctx.tool_manager:
                    await self._name(ctx.tool_manager.get_tool_def(event.part.tool_name))
                if isinstance(event, ModelResponseRejectedEvent):
                    self._call_ids.begin_response()
                    if self._events.has_text and not asks_for_output(event.reason):
                        await self._discard()
                    continue
                if isinstance(event, CustomEvent) and event.ui and (error := _unwritable(event)):
                    await self.emit(ToolCrashed(error))
                    continue
            for each in self._events.add(self._call_ids.in_event(event)):
                await self.emit(each)

    async def _name(self, tool: ToolDefinition | None) -> None:
        if tool and (display := ToolDisplay.of(tool)):
            await self.emit(ToolNamed(tool.name, display))

    async def _accept(self, response: ModelResponse) -> None:
        self._unvalidated = None
        for event in self._events.take():
            await self.emit(event)
        await self.emit(ResponseAccepted(response))

    async def _discard(self) -> None:
        self._events.take()
        self.last = self._unvalidated = None
        await self.emit(ResponseDiscarded())


def _unwritable(event: CustomEvent) -> Exception | None:
    """An app's event that cannot be written as JSON is left out, and the log says why."""
    try:
        to_jsonable_python(event.to_payload())
    except Exception as error:
        return error
    return None
