"""A chat as a page asks for it: its messages a page at a time, and its branches."""

from collections.abc import Iterator, Mapping, Sequence

from ..errors import Failure, Issue
from ..json_values import Json
from ..runtime.timings import Timings
from .chat import Chat
from .claims import about_waiting_calls
from .entries import Entry
from .intake import require_rest
from .ratings import with_rating
from .turn import Turn
from .user_messages import with_small_files

_Siblings = Mapping[str | None, Sequence[Entry]]


def page_of(chat: Chat, tab: str | None, timings: Timings, *, limit: int, before: int | None = None) -> Json:
    """The newest messages, or those before a cursor, which is the number of an entry."""
    siblings = chat.siblings()
    messages = [each for each in _messages(chat, siblings) if before is None or each[1].note.number < before]
    if len(messages) <= limit:
        chat.require_whole()
    start = max(len(messages) - limit, 0)
    shown: list[Json] = []
    branches: Json = {}
    for turn, entry in messages[start:]:
        is_the_users = entry is turn.entries[0]
        shown.append(
            with_small_files(entry, turn.asked.shown or {}) if is_the_users else with_rating(turn.reply, chat.record)
        )
        if len(versions := siblings[entry.parent_id]) > 1:
            index = next(index for index, each in enumerate(versions) if each is entry)
            branches[shown[-1]["id"]] = {"index": index, "count": len(versions)}
    ending = chat.turns[-1].ending
    optional: Json = {
        "next": start and str(messages[start][1].note.number),
        "branches": branches,
        "error": ending and ending.error,
        "errorDetails": ending and ending.error_details,
    }
    optional |= about_waiting_calls(chat, tab, timings) if tab else {}
    if tab and chat.is_running:
        optional["ended"] = [
            part["toolCallId"] for part in chat.turns[-1].reply["parts"] if "output" in part or "errorText" in part
        ]
    always = {"id": chat.key.chat_id, "title": chat.title or "", "messages": shown, "running": chat.is_running}
    return always | {name: value for name, value in optional.items() if value}


def switch_branch(chat: Chat, message_id: str, index: int) -> None:
    """A page may name any version of the message, so that asking twice is harmless."""
    known = chat.entries_of(message_id)
    versions = chat.siblings()[known[0].parent_id] if known else []
    if index >= len(versions):
        raise Failure.invalid(Issue("messageId", "This chat has no such branch."), status=404)
    if chat.turn_with(versions[index]) is None:
        require_rest(chat)
        chat.switch_to(versions[index])


def _messages(chat: Chat, siblings: _Siblings) -> Iterator[tuple[Turn, Entry]]:
    """The first entry of each. A reply in progress is left out, since the AI SDK resumes one from its start."""
    # Of the first turn that was read, the other versions were not.
    for turn in chat.turns[0 if chat.is_whole else 1 :]:
        if turn.asked.shown:
            yield turn, turn.entries[0]
        # An empty reply is shown only as the way to its other versions.
        if turn.ending and (turn.has_reply or len(siblings[turn.entries[0].id]) > 1):
            yield turn, turn.entries[1]
