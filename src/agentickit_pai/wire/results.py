"""A call in the chat, as what the model asked for and the result that it gets."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, cast

from ..calls import CallResult, Outcome, State
from ..calls.edits import with_edits, with_undo
from ..calls.result_limit import within_limit
from ..json_values import Json, as_object
from ..limits import Limits
from ..models.compat.normalize import plain_name
from ..run import BrowserTool
from .attachments import files_in_result
from .marks import marks_in, with_marks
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
    kind, content = _plain_result_of(call)
    return kind, with_edits(with_undo(content) if marks_in(call.result_metadata).get("undone") else content, call.edits)


def _plain_result_of(call: Call) -> tuple[Literal["success", "failed", "denied"], Any]:
    outcome = call.closed_outcome
    if call.has_output:
        output = within_limit(files_in_result(call.output), Limits.result_characters)
        return "success", Outcome.DONE.sentence if output in (None, "") else output
    if call.is_declined or outcome.state is State.DECLINED:
        reason, declined = call.approval and call.approval.reason, Outcome.DECLINED.sentence
        return "denied", f"{declined} Reason: {reason}" if reason else declined
    # No other words may suggest that a call which may have taken effect has not.
    text = outcome.sentence if outcome.state is State.UNKNOWN else str(call.error or outcome.sentence)
    return "success" if outcome.state is State.DONE else "failed", text


def part_fields(result: CallResult) -> Json:
    """These are the fields that a result sets on its call's part."""
    if result.error is None:
        fields, code = {"state": "output-available", "output": result.output}, None
    else:
        fields, code = {"state": "output-error", "errorText": result.error}, result.outcome.value
    metadata = with_marks(None, outcome=code, reason=result.reason, edits=result.edits, request=result.request)
    optional = {"resultProviderMetadata": metadata, "input": result.input}
    return fields | {name: value for name, value in optional.items() if value}


def with_result(call: Call, result: CallResult) -> Call:
    fields = part_fields(result)
    return replace(
        call,
        state=fields["state"],
        input=fields.get("input", call.input),
        output=result.output,
        error=result.error,
        is_preliminary=None,
        is_on_server=True,
        result_metadata=fields.get("resultProviderMetadata"),
    )


def _marks(call: Call) -> Mapping[str, Any]:
    return marks_in(call.metadata or call.result_metadata)


def _position(call: Call) -> int:
    position = _marks(call).get("position")
    return position if isinstance(position, int) else 0
