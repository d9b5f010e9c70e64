"""Telling the model that the user changed a call's arguments. The page gets the result without this note."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic_ai import ModelRequestNode, ModelRequestPart, RunContext, ToolReturnPart
from pydantic_ai.capabilities import AbstractCapability, AgentNode, NodeResult
from pydantic_core import to_json

from ..json_values import Json

_NOTE = "The user edited this call before approving it. These arguments replaced yours:"


def with_edits(content: Any, edits: Json) -> Any:
    """The note comes first, since a long result loses its end."""
    if not edits:
        return content
    result = ToolReturnPart("", content)
    text = f"{_NOTE} {to_json(edits, inf_nan_mode='null').decode()}\n{result.model_response_str()}".rstrip("\n")
    return [text, *result.files] if result.files else text


def noted(part: ModelRequestPart, edits: Mapping[str, Json]) -> ModelRequestPart:
    """`edits` is by call."""
    if isinstance(part, ToolReturnPart) and part.tool_call_id in edits:
        return replace(part, content=with_edits(part.content, edits[part.tool_call_id]))
    return part


@dataclass
class EditNotes(AbstractCapability[Any]):
    """For the calls that this run starts with. The history has the notes of earlier ones."""

    edits: Mapping[str, Json]

    async def after_node_run(
        self, ctx: RunContext[Any], *, node: AgentNode[Any], result: NodeResult[Any]
    ) -> NodeResult[Any]:
        if isinstance(result, ModelRequestNode):
            result.request.parts = [noted(part, self.edits) for part in result.request.parts]
        return result
