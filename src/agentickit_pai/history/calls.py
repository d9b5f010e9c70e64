"""A stored call, as what the model asked for and what it hears back."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, cast

from ..request import BrowserTool, Call
from ..request.messages import MISSING, as_object

Outcome = Literal["success", "failed", "denied"]

_NOTHING = "(no result)"
_UNANSWERED = "No result: the call was stopped, or the user moved on, before it finished."
_NEVER_APPROVED = "Not run: the user moved on without approving it."
_OVERTAKEN = (
    "Not run now: a newer message came after this approval. "
    "It may have started before that, so check before you call it again."
)


def in_order(calls: Iterable[Call]) -> list[Call]:
    """A step's calls as the model made them, each once. The provider's own, such as a web search, are left out."""
    distinct: dict[str, Call] = {}
    for call in calls:
        if call.id and not _marks(call).get("native"):
            distinct.setdefault(call.id, call)
    return sorted(distinct.values(), key=_position) if len(distinct) > 1 else list(distinct.values())


def name_of(call: Call) -> str:
    return plain_name(call.name)


def plain_name(name: str) -> str:
    """A model can make up any name, and providers refuse a history that holds an odd one."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64] or "unnamed"


def arguments_of(call: Call, tools: Mapping[str, BrowserTool]) -> dict[str, Any]:
    if call.input is MISSING:
        return dict(as_object(call.raw_input))
    tool = tools.get(call.name)
    # A mistake reaches the page as the model wrote it. Any other call of a wrapped tool reaches it bare.
    is_mistake = call.is_on_server and call.state == "output-error" and not call.approval
    if tool and tool.is_wrapped and not is_mistake:
        return {"value": call.input}
    if isinstance(call.input, dict):
        return cast(dict[str, Any], call.input)  # pyright: ignore[reportUnknownMemberType]
    return {} if call.input is None or is_mistake else {"value": call.input}


def result_of(call: Call) -> tuple[Outcome, Any]:
    if call.state == "output-available" and not call.is_preliminary:
        return "success", _NOTHING if call.output in (None, "") else call.output
    if call.state == "output-error":
        return "failed", str(call.error or "The call failed.")
    if call.state == "approval-responded" and call.approval and call.approval.approved:
        return "failed", _OVERTAKEN
    if call.state in ("output-denied", "approval-responded"):
        reason = call.approval and call.approval.reason
        return "denied", f"User declined. Reason: {reason}" if reason else "User declined."
    return "failed", _NEVER_APPROVED if call.state == "approval-requested" else _UNANSWERED


def _marks(call: Call) -> Mapping[str, Any]:
    return as_object(as_object(call.metadata or call.result_metadata).get("pilot"))


def _position(call: Call) -> int:
    position = _marks(call).get("position")
    return position if isinstance(position, int) else 0
