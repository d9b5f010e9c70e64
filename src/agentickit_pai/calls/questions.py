"""What the user is shown of a server tool when they are asked to approve a call of it."""

import re
import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, cast

from pydantic_ai import ApprovalRequired, DeferredToolRequests, RunContext, ToolCallPart, ToolDefinition
from pydantic_core import from_json, to_json

from ..json_values import Json, is_same
from ..redaction.masking import with_objects_masked
from ..runtime.threads import TOOL_THREADS
from .result_limit import check_loaded

_PREVIEW_CHARACTERS = 64_000
# pydantic-ai writes a docstring that has a "Returns" section as XML, for the model.
_WITH_RETURNS = re.compile(r"(?:<summary>(.*)</summary>\n)?<returns>\n.*</returns>", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Question:
    tool: str
    description: str
    editable: Collection[str]
    arguments: Json
    preview: Any = None
    has_changed: bool = False
    """The user has approved this call once, but not what it would do now."""
    approval_id: str = field(default_factory=lambda: secrets.token_urlsafe(16))


@dataclass(frozen=True, slots=True)
class Approval:
    """The user's yes to a call."""

    edits: Json
    """These are the keys that they changed. The history has the new arguments."""
    preview: Any
    """This is the one that they saw."""


class Questions:
    """Only the run knows a call's tool, since a toolset may list and describe its tools afresh for each step."""

    def __init__(self, approved: Mapping[str, Approval]) -> None:
        self.new_arguments: dict[str, Json] = {}
        """For each approved call that did not run, these are the arguments that a hook would have given it."""
        self._approved = approved
        self._validated: dict[str, tuple[ToolDefinition, Json]] = {}
        self._previews: dict[str, Any] = {}

    def note_valid(self, call: ToolCallPart, tool: ToolDefinition, arguments: Json) -> None:
        self._validated[call.tool_call_id] = (tool, arguments)

    async def make_preview(self, ctx: RunContext[Any], call: ToolCallPart) -> Any:
        """Returns None for a tool that has none."""
        tool, arguments = self._validated.get(call.tool_call_id, (None, Json()))
        if tool and (function := (tool.metadata or {}).get("preview")):
            self._previews[call.tool_call_id] = _as_shown(await TOOL_THREADS.call(function, ctx, **arguments))
        return self._previews.get(call.tool_call_id)

    async def check_preview(self, ctx: RunContext[Any], call: ToolCallPart) -> None:
        """Asks again if an approved call would now do something else than the user was shown."""
        approval = self._approved.get(call.tool_call_id)
        if approval is None or is_same(preview := await self.make_preview(ctx, call), approval.preview):
            return
        # An API's preview shows the whole record, of which only the fields that the call writes must be as they were.
        tool, arguments = self._validated.get(call.tool_call_id, (None, Json()))
        holds = tool and (tool.metadata or {}).get("preview_holds")
        if not (holds and await holds(ctx, approval.preview, preview, arguments)):
            raise ApprovalRequired

    def about(self, requests: DeferredToolRequests) -> dict[str, Question]:
        return {call.tool_call_id: self._question(call) for call in requests.approvals}

    def _question(self, call: ToolCallPart) -> Question:
        call_id = call.tool_call_id
        # A hook of the agent's may have validated the call by itself.
        tool, _ = self._validated.get(call_id, (ToolDefinition(name=call.tool_name), Json()))
        return Question(
            tool=call.tool_name,
            description=_description_of(tool),
            editable=editable_keys(tool),
            arguments=self.new_arguments.get(call_id, call.args_as_dict()),
            preview=self._previews.get(call_id),
            has_changed=call_id in self._approved,
        )


def _as_shown(preview: object) -> Any:
    """One that is cut ends in a digest of the whole, so a change in what was cut still asks again."""
    check_loaded(preview)
    text = to_json(with_objects_masked(preview), inf_nan_mode="null").decode()
    if len(text) <= _PREVIEW_CHARACTERS:
        return from_json(text)
    return f"{text[:_PREVIEW_CHARACTERS]}… [{sha256(text.encode()).hexdigest()[:16]}]"


def editable_keys(tool: ToolDefinition) -> list[str]:
    listed = (tool.metadata or {}).get("editable")
    keys = cast(Collection[object], listed) if isinstance(listed, list | tuple | set | frozenset) else [listed]
    return [key for key in keys if isinstance(key, str)]


def _description_of(tool: ToolDefinition) -> str:
    """The user reads it under the tool's title, and without what only tells the model how to call it."""
    text, metadata = tool.description or "", tool.metadata or {}
    text = (match[1] or "") if (match := _WITH_RETURNS.fullmatch(text)) else text
    return text.removeprefix(f"{metadata.get('title')}\n").replace(metadata.get("model_advice", ""), "").strip()
