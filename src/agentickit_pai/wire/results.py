"""A call in the chat, as what the model asked for and what it hears back."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, cast

from ..json_values import as_object
from ..limits import Limits
from ..outcomes import Outcome
from ..run import BrowserTool
from ..run.edits import with_edits
from ..run.result_limit import within_limit
from ..run.tidy import plain_name
from .attachments import files_in_result
from .marks import marks_in
from .messages import MISSING, Call


def in_order(calls: Iterable[Call]) -> list[Call]:
    """A step's calls as the model made them, each once. The provider's own, such as a web search, are left out."""
    distinct: dict[str, Call] = {}
    for call in calls:
        if call.id and not _marks(call).get("native"):
            distinct.setdefault(call.id, call)
    return sorted(distinct.values(), key=_position) if len(distinct) > 1 else list(distinct.values())


def name_of(call: Call) -> str:
    return plain_name(call.name)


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


def result_of(call: Call) -> tuple[Literal["success", "failed", "denied"], Any]:
    outcome, content = _plain_result_of(call)
    return outcome, with_edits(content, call.edits)


def _plain_result_of(call: Call) -> tuple[Literal["success", "failed", "denied"], Any]:
    if call.has_output:
        output = within_limit(files_in_result(call.output), Limits.result_characters)
        return "success", Outcome.DONE.sentence if output in (None, "") else output
    if call.state == "output-error":
        return "failed", str(call.error or call.outcome.sentence)
    if call.is_declined:
        reason, declined = call.approval and call.approval.reason, Outcome.DECLINED.sentence
        return "denied", f"{declined} Reason: {reason}" if reason else declined
    return "failed", call.outcome.sentence


def _marks(call: Call) -> Mapping[str, Any]:
    return marks_in(call.metadata or call.result_metadata)


def _position(call: Call) -> int:
    position = _marks(call).get("position")
    return position if isinstance(position, int) else 0
