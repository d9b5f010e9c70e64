"""Checks the user's edits before anything is stored, spent or run.

A tool's validation needs a run: its toolset may depend on `deps`, and its validator gets the run's context. So the
check is a run that ends before its first step.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from pydantic_ai import (
    DeferredToolResults,
    ModelMessage,
    ModelResponse,
    ModelRetry,
    RunContext,
    ToolCallPart,
    ToolFailed,
    ToolReturnPart,
    UsageLimits,
)
from pydantic_ai.capabilities import AbstractCapability, AgentNode, NodeResult
from pydantic_ai.result import FinalResult
from pydantic_ai.tool_manager import ToolManager
from pydantic_graph import End

from ...calls.questions import editable_keys
from ...errors import Failure, Issue
from ...json_values import Json
from ...models import NamedModel
from ..copilot import Copilot
from ..prompt.history import with_arguments

_LONGEST_NAME = 64
_LONGEST_CAUSE = 300


async def check_edits(
    copilot: Copilot,
    changes: Mapping[str, Json],
    messages: Sequence[ModelMessage],
    *,
    model: NamedModel,
    deps: Any,
    chat_id: str | None,
) -> None:
    """Raises a 400 for the first that is refused. `changes` is by call, for open calls of the last response."""
    if not changes:
        return
    at = max(index for index, message in enumerate(messages) if isinstance(message, ModelResponse))
    parts = [part for message in messages[at:] for part in message.parts]
    settled = {part.tool_call_id for part in parts if isinstance(part, ToolReturnPart)}
    calls = {part.tool_call_id: part for part in parts if isinstance(part, ToolCallPart)}
    check, hosted = _Check(calls, changes), copilot.hosted
    await hosted.agent.run(
        message_history=[copy(message) for message in messages],
        deferred_tool_results=DeferredToolResults(approvals=dict.fromkeys(calls.keys() - settled, False)),
        model=None if model.model is hosted.agent.model else model.model,
        output_type=hosted.output_type,
        deps=deps,
        conversation_id=chat_id or None,
        capabilities=[check],
        usage_limits=UsageLimits(request_limit=None),
        infer_name=False,
    )
    if check.refusal:
        raise check.refusal


@dataclass
class _Check(AbstractCapability[Any]):
    calls: Mapping[str, ToolCallPart]
    changes: Mapping[str, Json]
    refusal: Failure | None = None

    async def after_node_run(
        self, ctx: RunContext[Any], *, node: AgentNode[Any], result: NodeResult[Any]
    ) -> NodeResult[Any]:
        assert ctx.tool_manager
        tools = await ctx.tool_manager.for_run_step(ctx)
        for call_id, changed in self.changes.items():
            self.refusal = self.refusal or await _refusal_of(tools, self.calls[call_id], changed)
        return End(FinalResult(""))


async def _refusal_of(tools: ToolManager[Any], call: ToolCallPart, changed: Json) -> Failure | None:
    tool = tools.get_tool_def(call.tool_name)
    editable = editable_keys(tool) if tool else []
    fixed = [key for key in changed if key not in editable]
    if fixed or tool is None:
        return _refusal(call, fixed[:1], "cannot be changed.")
    edited = with_arguments(call, {**call.args_as_dict(), **changed})
    try:
        await tools.validate_tool_call(edited, approved=True, wrap_validation_errors=False)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        # After a field's name comes the name of a union's member, as often as that of a field.
        fields, cause = [str(key) for key in first["loc"][:1]] or changed, first["msg"].removeprefix("Value error, ")
    except (ModelRetry, ToolFailed) as error:
        # It would have been the call's result, which such a tool keeps from the page.
        fields, cause = changed, error.message if tool.ui_visibility in (None, "public") else ""
    else:
        return None
    cause = cause.strip()[:_LONGEST_CAUSE]
    stop = "." if cause and cause[-1] not in ".?!" else ""
    return _refusal(call, fields, f"is not valid. {cause[:1].upper()}{cause[1:]}{stop}".rstrip())


def _refusal(call: ToolCallPart, fields: Collection[str], what: str) -> Failure:
    names = [field[:_LONGEST_NAME] for field in fields]
    message = " or ".join(f'"{name}"' for name in names) + f" {what}"
    issues = [Issue(f"approval.input.{name}", message) for name in names]
    return Failure(400, "validation", message, code="invalid_edit", issues=issues, call_id=call.tool_call_id)
