"""Counting model calls: where each begins, what it cost, and when there may be no more."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic_ai import ModelRequestNode, ModelResponse, RunContext
from pydantic_ai.capabilities import AbstractCapability, AgentNode, CapabilityOrdering, NodeResult
from pydantic_ai.exceptions import ModelConnectionError
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.result import FinalResult
from pydantic_graph import End

from ..request import PageRequest
from ..request.messages import as_object
from .call_ids import CallIds
from .tidy import tidy

_USAGE = ("inputTokens", "outputTokens", "cachedInputTokens", "totalTokens")


@dataclass
class Steps(AbstractCapability[Any]):
    allowed: int
    call_ids: CallIds
    on_begin: Callable[[], None]
    usage: dict[str, int]
    """Of the whole turn, since the page keeps one message for it and replaces that message's metadata."""
    taken: int = 0
    ran_out: bool = False
    last: ModelResponse | None = field(default=None, repr=False)

    def get_ordering(self) -> CapabilityOrdering:
        # The first to see a response, so that the agent's own capabilities never meet an id that is taken.
        return CapabilityOrdering(position="innermost")

    async def after_node_run(
        self, ctx: RunContext[Any], *, node: AgentNode[Any], result: NodeResult[Any]
    ) -> NodeResult[Any]:
        if isinstance(result, ModelRequestNode):
            if self.taken >= self.allowed:
                self.ran_out = True
                return End(FinalResult(""))
            self.taken += 1
            self.call_ids.begin_response()
            self.on_begin()
        return result

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        if response.state == "incomplete":
            # pydantic-ai would act on it, although half a sentence, or half of a step's calls, is no answer.
            name = request_context.model.model_name
            raise ModelConnectionError(name, "The stream ended before the provider's last event.", phase="read")
        used = response.usage
        counts = (used.input_tokens, used.output_tokens, used.cache_read_tokens, used.total_tokens)
        for name, count in zip(_USAGE, counts, strict=True):
            self.usage[name] += count
        self.last = self.call_ids.in_response(tidy(response, request_context.model_request_parameters))
        return self.last


def usage_so_far(page: PageRequest) -> dict[str, int]:
    earlier = as_object(as_object(page.messages[-1].metadata).get("usage") if page.turn_so_far else None)
    return {name: count if type(count := earlier.get(name)) is int else 0 for name in _USAGE}
