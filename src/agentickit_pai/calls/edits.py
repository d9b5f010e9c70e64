"""A note tells the model that the user edited a call, or undid it. The page gets the result without it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic_ai import ModelRequestNode, ModelRequestPart, RunContext, ToolReturnPart
from pydantic_ai.capabilities import AbstractCapability, AgentNode, NodeResult
from pydantic_core import to_json

from ..json_values import Json
from .questions import Approval

_UNDONE = "The user has since undone this call."
_EDITED = "The user edited this call before approving it. These arguments replaced yours:"


def with_edits(content: Any, edits: Json) -> Any:
    return _with_note(f"{_EDITED} {to_json(edits, inf_nan_mode='null').decode()}", content) if edits else content


def with_undo(content: Any) -> Any:
    return _with_note(_UNDONE, content)


def _with_note(note: str, content: Any) -> Any:
    """The note comes first, since a long result loses its end."""
    result = ToolReturnPart("", content)
    text = f"{note}\n{result.model_response_str()}".rstrip("\n")
    return [text, *result.files] if result.files else text


def with_edit_note(part: ModelRequestPart, approved: Mapping[str, Approval]) -> ModelRequestPart:
    if isinstance(part, ToolReturnPart) and part.tool_call_id in approved:
        return replace(part, content=with_edits(part.content, approved[part.tool_call_id].edits))
    return part


@dataclass
class EditNotes(AbstractCapability[Any]):
    """It adds notes for the calls that this run starts with. The history has the notes of earlier ones."""

    approved: Mapping[str, Approval]

    async def after_node_run(
        self, ctx: RunContext[Any], *, node: AgentNode[Any], result: NodeResult[Any]
    ) -> NodeResult[Any]:
        if isinstance(result, ModelRequestNode):
            result.request.parts = [with_edit_note(part, self.approved) for part in result.request.parts]
        return result
