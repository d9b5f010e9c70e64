"""A browser call runs in one page, once: the one whose claim is stored first.

A page that names its `tab` claims each call just before its handler starts. Any other page runs whatever it is sent, so
the server claims for it.
"""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from ..calls import State
from ..json_values import Json
from ..runtime.timings import Timings
from ..wire.marks import with_marks
from ..wire.messages import MISSING, Call, is_call, read_call
from .calls import approved_calls, take_answers, waiting_calls
from .chat import Chat
from .entries import Claim
from .turn import Turn

_MOST_REPLACED = 50


def claim_call(chat: Chat, reply_id: str | None, call_id: str, claim: Claim, *, is_answered: bool = False) -> bool:
    """It is true also if this claim holds the call already. A question that was put needs its user's answer."""
    turn = chat.turns[-1]
    call = _browser_calls(turn, reply_id).get(call_id)
    if turn.ending and call and turn.claim_on(call_id) is None and (is_answered or not call.is_asked):
        chat.add(replace(turn.ending, tab=claim.tab, claims={**turn.ending.claims, call_id: claim}))
    return call is not None and turn.claim_on(call_id) == claim


def ask_about(chat: Chat, reply_id: str, call_id: str) -> bool:
    """Records that a page has put a browser call's question. It is false for a call that may have started."""
    turn = chat.turns[-1]
    call, part = _browser_calls(turn, reply_id).get(call_id), turn.part_of(call_id)
    if not (turn.ending and call and part) or turn.claim_on(call_id):
        return False
    if not call.is_asked:
        part["callProviderMetadata"] = with_marks(call.metadata, asked=True)
        chat.add(turn.ending)
    return True


def keep_answers(chat: Chat, given: Iterable[Call], tab: str | None) -> list[str]:
    """Stores a page's answers without going on. Returns the ids of their calls.

    Only a turn runs approved calls, so the answer that would free them must come with one. A call that is said to be
    interrupted may yet finish, so that is not kept.
    """
    turn = chat.turns[-1]
    ending, waiting = turn.ending, waiting_calls(turn)
    answers = {call.id: call for call in given if call.id in waiting and _is_final(call)}
    has_approval = approved_calls(turn) or any(call.is_approved for call in answers.values())
    if not (ending and answers) or (has_approval and answers.keys() == waiting.keys()):
        return []
    take_answers(chat, answers.values(), tab)
    chat.add(ending)
    return list(answers)


def about_waiting_calls(chat: Chat, tab: str, timings: Timings) -> Json:
    """Tells a page what it must know before it runs a call that waits, or asks about one."""
    turn = chat.turns[-1]
    if not (turn.ending and waiting_calls(turn)):
        return {}
    calls = _browser_calls(turn, turn.reply_id)
    started = [call_id for call_id in calls if turn.claim_on(call_id)]
    is_recent = chat.age < (timings.lease if started else timings.head_start)
    return {
        "started": started,
        "elsewhere": bool(calls) and is_recent and turn.ending.tab != tab,
        "waited": round(time.time() - turn.paused_at),
        "replaced": list(islice(_replaced_calls(chat), _MOST_REPLACED)),
    }


def _replaced_calls(chat: Chat) -> Iterator[Json]:
    """Another version of the chat has run these, or may have."""
    for turn in chat.other_replies(_MOST_REPLACED):
        for call in map(read_call, filter(is_call, reversed(turn.reply["parts"]))):
            if call.outcome and call.outcome.state in (State.DONE, State.UNKNOWN):
                given = None if call.input is MISSING else call.approved_input
                yield {"name": call.name, "input": given, "outcome": call.outcome}


def _is_final(call: Call) -> bool:
    return call.is_approved or (call.outcome is not None and call.outcome.state is not State.UNKNOWN)


def _browser_calls(turn: Turn, reply_id: str | None) -> dict[str, Call]:
    calls = waiting_calls(turn) if turn.ending and turn.reply_id == reply_id else {}
    return {call_id: call for call_id, call in calls.items() if call.state != "approval-requested"}
