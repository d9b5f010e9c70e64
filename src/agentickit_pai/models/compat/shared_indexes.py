"""Some servers, such as Ollama, give all the calls of a reply one index. pydantic-ai would join them into one call."""

from collections.abc import AsyncIterable
from dataclasses import dataclass, field, replace
from typing import Any, cast

from pydantic_ai import (
    AgentStreamEvent,
    ModelResponse,
    PartDeltaEvent,
    PartEndEvent,
    PartStartEvent,
    RunContext,
    ToolCallPart,
    ToolCallPartDelta,
)
from pydantic_ai.models import ModelRequestContext
from pydantic_core import from_json

from ...capability import Capability


@dataclass
class SharedIndexes(Capability):
    """The first call at an index is streamed. The others arrive whole, at the end of the response."""

    _calls: dict[int, list[ToolCallPart]] = field(default_factory=dict[int, list[ToolCallPart]], repr=False)

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._calls.clear()
        return request_context

    async def wrap_run_event_stream(
        self, ctx: RunContext[Any], *, stream: AsyncIterable[AgentStreamEvent]
    ) -> AsyncIterable[AgentStreamEvent]:
        async for event in stream:
            if isinstance(event, PartStartEvent) and isinstance(event.part, ToolCallPart):
                self._calls[event.index] = [event.part]
            elif isinstance(event, PartDeltaEvent) and isinstance(event.delta, ToolCallPartDelta):
                if (calls := self._calls.get(event.index)) and _add(calls, event.delta) != 0:
                    continue
            elif isinstance(event, PartEndEvent) and len(calls := self._calls.get(event.index, [])) > 1:
                event = replace(event, part=calls[0])
            yield event

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        if all(len(calls) == 1 for calls in self._calls.values()):
            return response
        streamed = [self._calls[index] for index in sorted(self._calls)]
        firsts = (calls[0] for calls in streamed)
        parts = [next(firsts, part) if isinstance(part, ToolCallPart) else part for part in response.parts]
        # A call that a server sends twice, under the same id, is one call.
        others = [call for calls in streamed for at, call in enumerate(calls) if at and not _repeats(call, calls[:at])]
        return replace(response, parts=[*parts, *others])


def _add(calls: list[ToolCallPart], delta: ToolCallPartDelta) -> int:
    """Adds the delta to its call, and gives that call's place."""
    at = max((at for at, call in enumerate(calls) if call.tool_call_id == delta.tool_call_id), default=None)
    if delta.tool_name_delta and (at is None or _is_whole(calls[at])) and (call := delta.as_part()):
        calls.append(call)
        return len(calls) - 1
    at = len(calls) - 1 if at is None else at
    calls[at] = cast(ToolCallPart, replace(delta, tool_call_id=None).apply(calls[at]))
    return at


def _is_whole(call: ToolCallPart) -> bool:
    try:
        return isinstance(from_json(call.args) if isinstance(call.args, str) else call.args, dict)
    except ValueError:
        return False


def _repeats(call: ToolCallPart, earlier: list[ToolCallPart]) -> bool:
    same = (each for each in earlier if (each.tool_call_id, each.tool_name) == (call.tool_call_id, call.tool_name))
    return any(not call.args or call.args == each.args for each in same)
