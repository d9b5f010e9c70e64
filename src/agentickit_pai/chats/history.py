"""Turns a stored chat into the history that a model is given."""

from collections.abc import Container, Iterator, Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, field
from itertools import dropwhile

from pydantic_ai import (
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    TextPart,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model

from ..json_values import Json
from ..models.compat.reasoning import accepts_reasoning
from ..run import History, HistoryBuilder, Summary
from ..run.prompt.history import with_arguments
from ..wire.attachments import FILES_PART, reports_in
from .chat import Chat
from .entries import LateResult, RunEnd, RunStart
from .turn import Turn
from .user_messages import content_with_files


@dataclass
class _Step:
    response_parts: Sequence[ModelResponsePart] = ()
    tool_results: list[ModelRequestPart] = field(default_factory=list[ModelRequestPart])
    state_changes: list[Mapping[str, object]] = field(default_factory=list[Mapping[str, object]])


def since_the_summary(chat: Chat) -> tuple[Sequence[Turn], Summary | None]:
    """Returns the turns that the model is given, and the newest summary of the others."""
    for at in reversed(range(len(chat.turns))):
        if summary := next((entry.summary for entry in chat.turns[at].entries[::-1] if entry.summary), None):
            if summary.turns > at + 1:
                chat.require_whole()
            return chat.turns[max(at + 1 - summary.turns, 0) :], summary
    chat.require_whole()
    return chat.turns, None


def history_of(turns: Sequence[Turn], summary: Summary | None, model: Model) -> History:
    """Returns the history for a run of the last turn."""
    history = HistoryBuilder(summary)
    shown = (part for turn in dropwhile(lambda turn: not turn.asked.has_files, turns) for part in turn.reply["parts"])
    reports = reports_in(part.get("data") for part in shown if part["type"] == FILES_PART)
    for turn in turns:
        if turn.asked.shown and turn.asked.has_files:
            history.add_prompt(content_with_files(turn.entries[0], turn.asked.shown, reports))
        elif isinstance(prompt := next(iter(turn.entries[0].message.parts), None), UserPromptPart):
            history.add_prompt(copy(prompt.content))
        is_last = turn is turns[-1]
        arguments = turn.arguments
        asked = turn.open_calls if is_last else ()
        for step in _steps(turn, goes_on=is_last):
            response_parts = [_as_approved(part, arguments, asked) for part in step.response_parts]
            history.add_step(_for_the_model(response_parts, model), _in_order(step))
            for digests in step.state_changes:
                history.add_state_changes(digests)
    return history.build(ends_in_calls=bool(turns[-1].open_calls))


def _steps(turn: Turn, *, goes_on: bool) -> Iterator[_Step]:
    """The parts are copies, since an agent's capabilities may change the history that they are given."""
    entries, late = turn.entries[1:], turn.late_results
    starts = (index for index, entry in enumerate(entries) if isinstance(entry.event, RunStart))
    last_start = len(entries) if goes_on else max(starts, default=0)
    step = _Step()
    for index, entry in enumerate(entries):
        if isinstance(entry.event, RunStart):
            step.state_changes.append(entry.event.state)
        elif not isinstance(entry.message, ModelResponse):
            step.tool_results += (each for part in entry.message.parts for each in _as_now_known(part, late))
        # A run that goes on after a failure does the unfinished step again.
        elif not (isinstance(entry.event, RunEnd) and index < last_start):
            yield step
            step = _Step([copy(part) for part in entry.message.parts])
    yield step


def _as_now_known(part: ModelRequestPart, late: Mapping[str, LateResult]) -> Sequence[ModelRequestPart]:
    if late and isinstance(part, ToolReturnPart) and part.tool_call_id in late:
        return late[part.tool_call_id].for_the_model.parts
    return [copy(part)]


def _as_approved(part: ModelResponsePart, arguments: Mapping[str, Json], asked: Container[str]) -> ModelResponsePart:
    if not isinstance(part, ToolCallPart):
        return part
    if part.ui_visibility == "private" and part.tool_call_id in asked:
        # It was stored before its tool asked for approval. The page has seen it since, and must see it end.
        part.ui_visibility = "redacted"
    return with_arguments(part, deepcopy(arguments[part.tool_call_id])) if part.tool_call_id in arguments else part


def _for_the_model(response_parts: Sequence[ModelResponsePart], model: Model) -> list[ModelResponsePart]:
    kept: list[ModelResponsePart] = []
    # OpenAI ties the items of a step to its reasoning by their ids, and refuses those ids without it.
    keeps_ids = False
    for part in response_parts:
        if isinstance(part, ThinkingPart):
            if not accepts_reasoning(model, part):
                continue
            keeps_ids = keeps_ids or bool(part.signature)
        elif isinstance(part, TextPart) and not part.content.strip():
            continue
        elif isinstance(part, TextPart | ToolCallPart) and not keeps_ids:
            part.id = None
        kept.append(part)
    return kept


def _in_order(step: _Step) -> list[ModelRequestPart]:
    """Results are stored as they arrive. The model gets them in the order of its calls, and before all else."""
    if len(step.tool_results) < 2:
        return step.tool_results
    order = {
        part.tool_call_id: index for index, part in enumerate(step.response_parts) if isinstance(part, ToolCallPart)
    }
    last = len(step.response_parts)

    def position(part: ModelRequestPart) -> int:
        return order.get(part.tool_call_id, last) if isinstance(part, ToolReturnPart) else last

    return sorted(step.tool_results, key=position)
