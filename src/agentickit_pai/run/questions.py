"""What the user is shown of a server tool when they are asked to approve a call of it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from pydantic_ai import DeferredToolRequests, RunContext, ToolCallPart, ToolDefinition
from pydantic_ai.capabilities import (
    AbstractCapability,
    CapabilityOrdering,
    RawToolArgs,
    ValidatedToolArgs,
    WrapToolValidateHandler,
)

from ..json_values import Json
from .events import Question

# pydantic-ai writes a docstring that has a "Returns" section as XML, for the model.
_WITH_RETURNS = re.compile(r"(?:<summary>(.*)</summary>\n)?<returns>\n.*</returns>", re.DOTALL)


@dataclass
class Questions(AbstractCapability[Any]):
    """Only the run knows a call's tool, since a toolset may list and describe its tools afresh for each step."""

    _tools: dict[str, ToolDefinition] = field(default_factory=dict[str, ToolDefinition])

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="outermost")

    async def wrap_tool_validate(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: RawToolArgs,
        handler: WrapToolValidateHandler,
    ) -> ValidatedToolArgs:
        self._tools[call.tool_call_id] = tool_def
        return await handler(args)

    def about(self, requests: DeferredToolRequests, new_arguments: Mapping[str, Json]) -> dict[str, Question]:
        # A hook of the agent's may have validated a call by itself.
        asked = {call.tool_call_id: ToolDefinition(name=call.tool_name) for call in requests.approvals}
        asked |= {call_id: tool for call_id, tool in self._tools.items() if call_id in asked}
        return {
            call_id: Question(_description_of(tool), editable_keys(tool), new_arguments.get(call_id))
            for call_id, tool in asked.items()
        }


def editable_keys(tool: ToolDefinition) -> list[str]:
    listed = (tool.metadata or {}).get("editable")
    keys = cast(Collection[object], listed) if isinstance(listed, list | tuple | set | frozenset) else [listed]
    return [key for key in keys if isinstance(key, str)]


def _description_of(tool: ToolDefinition) -> str:
    text = tool.description or ""
    return ((match[1] or "") if (match := _WITH_RETURNS.fullmatch(text)) else text).strip()
