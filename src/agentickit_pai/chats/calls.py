"""Giving a turn's open calls their results: the page's answers, or the truth about why there is none."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace

from pydantic_ai import ModelRequest, ModelResponse, ToolCallPart, ToolReturnPart

from ..calls import CallResult, Outcome, State
from ..errors import Failure
from ..json_values import Json, changes, is_same
from ..run import BrowserTool
from ..wire.frames import STOPPED_PART
from ..wire.marks import marks_in, result_marks, with_marks
from ..wire.messages import Call, read_call
from ..wire.results import arguments_of, part_fields, result_of
from .chat import Chat
from .entries import Claim, Output, RunEnd
from .running.drafts import restore_draft
from .turn import Turn

_WORKER_DIED = Failure(500, "internal", "The server stopped before the reply was complete.", code="interrupted")


def is_answer(call: Call) -> bool:
    """Whether the page, or its user, put the call in this state."""
    return _is_decision(call) or (call.has_result and not call.is_on_server)


def waiting_calls(turn: Turn) -> dict[str, Call]:
    return {call.id: call for call in _shown_calls(turn) if call.waits_for_the_page}


def approved_calls(turn: Turn) -> dict[str, Call]:
    """Those that the user has agreed to, and that have no result yet."""
    return {call.id: call for call in _shown_calls(turn) if call.is_approved}


def answers(answer: Call, waiting: Call | None, claim: Claim | None, tab: str | None) -> bool:
    if waiting is None:
        return False
    if waiting.state != "approval-requested":
        # A tab cannot know what became of a call that another has started.
        is_anothers = tab is not None and claim is not None and claim.tab != tab
        return answer.has_result and (not is_anothers or answer.closed_outcome.state is State.UNKNOWN)
    return _is_decision(answer) and bool(
        answer.approval and waiting.approval and answer.approval.id == waiting.approval.id
    )


def repeats(answer: Call, turn: Turn) -> bool:
    """Whether a run of this turn has already gone on from the same answer."""
    was_answered = any(answer.id in start.answered for start in turn.starts)
    return was_answered and (is_stored(answer, turn) or _is_asked_again(answer, turn))


def is_stored(answer: Call, turn: Turn) -> bool:
    part = turn.part_of(answer.id)
    if part is None or (stored := read_call(part)).waits_for_the_page:
        return False
    if _is_decision(answer):
        posted, kept = (call.approval and (call.approval.id, call.approval.approved) for call in (answer, stored))
        return posted == kept and is_same(replace(answer, input=stored.input).approved_input, stored.approved_input)
    return result_of(answer) == result_of(stored)


def take_answers(chat: Chat, posted: Iterable[Call], tab: str | None) -> None:
    """Only the answer is taken from the page. The tool and its input are the stored ones.

    An approval's edits are taken unchecked, so the chat is not to be saved before they have passed.
    """
    turn = chat.turns[-1]
    calls, waiting = turn.open_calls, waiting_calls(turn)
    claims = {call_id: turn.claim_on(call_id) for call_id in waiting}
    for answer in posted:
        part = turn.part_of(answer.id)
        if part is None or not answers(answer, waiting.get(answer.id), claims.get(answer.id), tab):
            continue
        del waiting[answer.id]
        if answer.approval and answer.is_approved:
            edited = {"input": changed} if (changed := changes(part.get("input"), answer.approval.input)) else {}
            part |= {"state": "approval-responded", "approval": {**part["approval"], "approved": True, **edited}}
            continue
        reason = answer.approval and answer.approval.reason
        _settle(chat, calls[answer.id], _declined(part, reason) if answer.is_declined else answer_fields(answer))


def answer_fields(answer: Call) -> Json:
    """These are the fields that a page's result sets on its call's part."""
    if answer.has_output:
        fields = {"state": "output-available", "output": answer.output}
    else:
        fields = {"state": "output-error", "errorText": str(answer.error or answer.closed_outcome.sentence)}
    metadata = with_marks(None, **result_marks(answer.result_metadata))
    return {**fields, "resultProviderMetadata": metadata} if metadata else fields


def store_arguments(chat: Chat, tools: Mapping[str, BrowserTool]) -> None:
    """Those of the approved calls, where an edit or a hook has made them differ from the model's."""
    turn = chat.turns[-1]
    calls, approved = turn.open_calls, approved_calls(turn).values()
    wanted = {call.id: arguments_of(replace(call, input=call.approved_input), tools) for call in approved}
    if new := {key: each for key, each in wanted.items() if not is_same(each, calls[key].args_as_dict())}:
        chat.add(Output(arguments=new))


def expire_approvals(chat: Chat, *, seconds: float) -> None:
    turn = chat.turns[-1]
    if turn.paused_at + seconds <= time.time():
        for call_id in approved_calls(turn):
            _fail(chat, turn.open_calls[call_id], Outcome.APPROVAL_EXPIRED)


def close_turn(chat: Chat, posted: Iterable[Call], tab: str | None, *, as_stopped: bool) -> None:
    """Ends what a turn at rest is waiting for, so that none of it can run later."""
    turn = chat.turns[-1]
    if not turn.open_calls:
        return
    states = turn.open_states
    # These approvals will not run, so their edits are neither checked nor kept.
    take_answers(chat, map(_unedited, posted), tab)
    for call_id, call in turn.open_calls.items():
        part = turn.part_of(call_id) or {}
        if part.get("state") == "approval-requested":
            _settle(chat, call, _declined(part, Outcome.CANCELLED.sentence, Outcome.CANCELLED))
        else:
            _fail(chat, call, states[call_id].closed(Outcome.NOT_RUN))
    _end_turn(chat, as_stopped=as_stopped)


def end_abandoned_run(chat: Chat, *, as_stopped: bool) -> None:
    """Its worker has died. Unless the run was to stop anyway, an approval whose tool never started still stands."""
    turn = chat.turns[-1]
    states, standing = turn.open_states, () if as_stopped else approved_calls(turn)
    for call_id, call in turn.open_calls.items():
        if call_id in standing and states[call_id] is State.WAITING:
            continue
        if turn.part_of(call_id) is None and call.ui_visibility != "private":
            unseen = {"type": f"tool-{call.tool_name}", "toolCallId": call_id, "providerExecuted": True}
            turn.reply["parts"].append(unseen)
        _fail(chat, call, states[call_id].closed(Outcome.NOT_RUN), input=call.args_as_dict())
    restore_draft(chat)
    if as_stopped:
        _end_turn(chat, turn.unfinished_step, as_stopped=True)
    else:
        end = RunEnd(time.time(), error=_WORKER_DIED.message, error_details=_WORKER_DIED.details())
        chat.add(end, turn.unfinished_step)
    # Its worker may have lost only the store, and have left a result since.
    chat.show_late_results()


def _end_turn(chat: Chat, unfinished_step: ModelResponse | None = None, *, as_stopped: bool) -> None:
    if as_stopped:
        chat.turns[-1].reply["parts"] += [{"type": "step-start"}, {"type": STOPPED_PART, "data": {}}]
    chat.add(RunEnd(time.time(), finish_reason="stop"), unfinished_step)


def _is_decision(call: Call) -> bool:
    return call.approval is not None and (call.is_approved or call.is_declined)


def _is_asked_again(answer: Call, turn: Turn) -> bool:
    asked = waiting_calls(turn).get(answer.id)
    return bool(asked and asked.approval and answer.approval and asked.approval.id != answer.approval.id)


def _unedited(call: Call) -> Call:
    return replace(call, approval=call.approval and replace(call.approval, input=None))


def _shown_calls(turn: Turn) -> list[Call]:
    return [read_call(part) for call_id in turn.open_calls if (part := turn.part_of(call_id))]


def _settle(chat: Chat, call: ToolCallPart, fields: Json) -> None:
    part = chat.turns[-1].part_of(call.tool_call_id) or {"type": "tool-", "toolCallId": call.tool_call_id}
    marks = {"edits": read_call(part).edits, **marks_in(fields.get("resultProviderMetadata"))}
    part |= fields
    if metadata := with_marks(None, **marks):
        part["resultProviderMetadata"] = metadata
    kind, content = result_of(read_call(part))
    result = ToolReturnPart(call.tool_name, content, call.tool_call_id, tool_kind=call.tool_kind, outcome=kind)
    chat.add(Output(), ModelRequest([result]))


def _declined(part: Json, reason: str | None, outcome: Outcome | None = None) -> Json:
    why = {"reason": reason} if reason else {}
    code = {"resultProviderMetadata": with_marks(None, outcome=outcome.value)} if outcome else {}
    return {"state": "output-denied", "approval": {**part["approval"], "approved": False, **why}, **code}


def _fail(chat: Chat, call: ToolCallPart, outcome: Outcome, **fields: object) -> None:
    _settle(chat, call, {**fields, **part_fields(CallResult.of(outcome))})
