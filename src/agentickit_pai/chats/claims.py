"""A browser call runs in one page, once: the one whose claim is stored first.

A page that names its `tab` claims each call just before its handler starts. Any other page runs whatever it is sent, so
the server claims for it.
"""

from collections.abc import Iterable
from dataclasses import replace

from ..json_values import Json
from ..outcomes import Outcome
from ..timings import Timings
from ..wire.messages import Call
from .calls import take_answers, waiting_calls
from .chat import Chat
from .entries import Claim


def claim_call(chat: Chat, reply_id: str | None, call_id: str, claim: Claim) -> bool:
    """True also if this claim holds the call already."""
    turn = chat.turns[-1]
    if not turn.ending or turn.reply_id != reply_id or call_id not in _browser_calls(chat):
        return False
    if turn.claim_on(call_id) is None:
        chat.add(replace(turn.ending, tab=claim.tab, claims={**turn.ending.claims, call_id: claim}))
    return turn.claim_on(call_id) == claim


def keep_answers(chat: Chat, given: Iterable[Call], tab: str | None) -> list[str]:
    """Those that a page has while other calls of the step still wait. Returns the ids of their calls.

    The last answer comes with a turn, and only that runs the approved calls. One that is said to be interrupted may yet
    finish, so that is not kept.
    """
    turn = chat.turns[-1]
    if ending := turn.ending:
        waiting = waiting_calls(turn)
        answers = {call.id: call for call in given if call.id in waiting and _is_final(call)}
        if answers and waiting.keys() - answers.keys():
            take_answers(chat, answers.values(), tab)
            chat.add(ending)
            return list(answers)
    return []


def standing_for(chat: Chat, tab: str, timings: Timings) -> Json:
    """Which of the waiting browser calls a page has started, and whether another tab is still at work on them."""
    turn = chat.turns[-1]
    if not (turn.ending and (calls := _browser_calls(chat))):
        return {}
    started = [call_id for call_id in calls if turn.claim_on(call_id)]
    is_recent = chat.age < (timings.lease if started else timings.head_start)
    return {"started": started, "elsewhere": is_recent and turn.ending.tab != tab}


def _is_final(call: Call) -> bool:
    return call.is_approved or call.is_declined or (call.has_result and call.outcome is not Outcome.INTERRUPTED)


def _browser_calls(chat: Chat) -> list[str]:
    return [call.id for call in waiting_calls(chat.turns[-1]).values() if call.state != "approval-requested"]
