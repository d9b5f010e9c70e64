"""What is new in a posted turn. It is added to the chat here, and saved by the caller."""

import secrets
import time
from dataclasses import dataclass

from ..errors import Failure, Issue
from ..json_values import Json
from ..wire.messages import Call, Message, read_message
from ..wire.operations import PostedTurn
from . import calls
from .chat import Chat
from .entries import RunEnd, RunStart, UserMessage
from .turn import Turn
from .user_messages import add_user_message, is_unchanged


class StillRunning(Exception):
    """A chat has one run at a time. Stop it, and try again on the chat that it leaves."""


@dataclass(frozen=True)
class NewRun:
    """For the chat's last turn."""

    answers: tuple[Call, ...] = ()
    replaced_id: str | None = None


def take_in(chat: Chat, posted: PostedTurn) -> NewRun | Turn:
    """A turn, if all that was posted has been posted before. That turn has the reply, or is getting it."""
    if posted.known_id and not chat.entries_of(posted.known_id):
        raise no_such_chat()
    if posted.user_message:
        return _take_message(chat, posted.user_message, posted)
    if chat.record is None:
        raise no_such_chat()
    turn = _turn_of(chat, posted.reply)
    answers = tuple(filter(calls.is_answer, posted.reply.latest_calls if posted.reply else ()))
    if turn is None:
        raise _conflict("This reply has been replaced. Open the chat again.")
    unused = {answer.id: answer for answer in answers if not calls.repeats(answer, turn)}
    if not unused:
        return _repeat(chat, turn)

    new = {key: answer for key, answer in unused.items() if not calls.is_stored(answer, turn)}
    waiting = calls.waiting_calls(turn) if turn.ending else {}
    fit = [calls.answers(answer, waiting.get(key), turn.claim_on(key), posted.tab) for key, answer in new.items()]
    # `results` may have stored the answers already, and the turn still waits to go on from them.
    if not (all(fit) and (fit or (turn is chat.turns[-1] and chat.is_waiting))):
        raise _conflict("This answers a call that is not waiting for it. Open the chat again.")
    if waiting.keys() - new.keys():
        raise _conflict("A call of the last step is still waiting. Answer it, or send a new message.")
    calls.take_answers(chat, new.values(), posted.tab)
    return NewRun(tuple(unused.values()))


def close_last_turn(chat: Chat, reply: Message | None, tab: str | None, *, as_stopped: bool) -> None:
    require_rest(chat)
    if chat.turns:
        calls.close_turn(chat, latest_calls(chat, reply), tab, as_stopped=as_stopped)


def latest_calls(chat: Chat, reply: Message | None) -> tuple[Call, ...]:
    """Those in a page's copy of the last reply, which may hold answers that were never posted."""
    return reply.latest_calls if reply and _turn_of(chat, reply) is chat.turns[-1] else ()


def require_rest(chat: Chat) -> None:
    if chat.is_running:
        raise StillRunning


def no_such_chat() -> Failure:
    return Failure.invalid(Issue("id", "There is no such chat."), status=404)


def _take_message(chat: Chat, message: Json, posted: PostedTurn) -> NewRun | Turn:
    for earlier in posted.undelivered:
        if _find_or_add(chat, earlier, posted) is None:
            chat.add(RunStart(secrets.token_hex(8)))
            chat.add(RunEnd(time.time(), finish_reason="stop"))
    turn = _find_or_add(chat, message, posted)
    if turn is None:
        return NewRun()
    if not posted.regenerates or _is_regeneration(chat, turn, posted.replaced_id):
        return _repeat(chat, turn)
    require_rest(chat)
    chat.branch_after(turn.entries[0].id)
    return NewRun(replaced_id=posted.replaced_id)


def _find_or_add(chat: Chat, message: Json, posted: PostedTurn) -> Turn | None:
    """The turn of a user's message that was stored before, with its branch open. None if the message is added now."""
    read = read_message(message)
    versions = [
        (entry, entry.event) for entry in chat.entries_of(message.get("id")) if isinstance(entry.event, UserMessage)
    ]
    same = next((entry for entry, asked in versions if is_unchanged(asked, read)), None)
    if same is None:
        if versions:
            require_rest(chat)
            chat.branch_after(versions[0][0].parent_id)
        else:
            close_last_turn(chat, posted.reply, posted.tab, as_stopped=False)
        add_user_message(chat, message)
        return None

    while (turn := chat.turn_with(same)) is None:
        require_rest(chat)
        chat.switch_to(same)
    return turn


def _is_regeneration(chat: Chat, turn: Turn, replaced_id: str | None) -> bool:
    """Whether the turn's reply is already the new one that is asked for, or has nothing in it to replace."""
    names_a_reply = replaced_id is not None and replaced_id != turn.asked.id
    is_untouched = turn is chat.turns[-1] and not turn.has_reply and (chat.is_running or turn.has_failed)
    return is_untouched or (names_a_reply and turn.starts[0].replaced_id == replaced_id)


def _repeat(chat: Chat, turn: Turn) -> NewRun | Turn:
    if turn is not chat.turns[-1] or not turn.has_failed:
        return turn
    del turn.reply["parts"][turn.completed_part_count :]
    return NewRun()


def _turn_of(chat: Chat, reply: Message | None) -> Turn | None:
    """A page that names its messages by itself means the last turn."""
    known = chat.entries_of(reply and reply.id)
    return chat.turn_with(known[0]) if known else chat.turns[-1]


def _conflict(message: str) -> Failure:
    return Failure.invalid(Issue("messages", message), status=409)
