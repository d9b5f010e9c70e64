"""One request's copy of a stored chat: the branch that it is on, and the changes that are not saved yet.

It holds every entry, of any branch, from some turn on. What needs an earlier one raises `NotLoaded`.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import cast

from pydantic_ai import ModelMessage, ModelRequest
from pydantic_ai.conversation_store import ConversationRecord

from .entries import (
    Checkpoint,
    Entry,
    Event,
    LateResult,
    Note,
    Output,
    ReplyChange,
    RunStart,
    UserMessage,
    late_results_in,
)
from .extent import NotLoaded
from .id_filter import may_hold, with_ids
from .keys import ChatKey
from .turn import Turn


class Chat:
    def __init__(
        self, key: ChatKey, record: ConversationRecord | None, entries: Mapping[str, Entry], first_id: str | None = None
    ) -> None:
        """`first_id` is that of the entry at which reading stopped, if it did."""
        self.key = key
        self._first_id = first_id
        self._count = max((entry.note.number + 1 for entry in entries.values()), default=0)
        self.record = record
        """As it was last read or written. None for a chat that is not stored yet."""
        self.title = record.title if record else None
        self.metadata = record.metadata if record else {"user": key.user}
        self.entries = dict(entries)
        self.tips = list(record.branches) if record else []
        """The last entry of each other branch, the one that was left last at the end."""
        self.unsaved: list[Entry] = []
        self.unconfirmed: list[ConversationRecord] = []
        """Writes that failed, and may have been made all the same."""
        self.turns: list[Turn] = []
        self._late: dict[str | None, dict[str, LateResult]] = {}
        added = sorted((each for each in entries.values() if isinstance(each.event, LateResult)), key=_number_of)
        self._note_late([*(cast(LateResult, entry.event) for entry in added), *late_results_in(self.metadata)])
        self._show(record.head_id if record else None)

    @property
    def head_id(self) -> str | None:
        return self.turns[-1].entries[-1].id if self.turns else None

    @property
    def is_whole(self) -> bool:
        return self._first_id is None

    @property
    def is_running(self) -> bool:
        return bool(self.turns) and self.turns[-1].ending is None

    @property
    def is_waiting(self) -> bool:
        """Its last turn waits for the page or for the user."""
        return bool(self.turns and (ending := self.turns[-1].ending) and ending.is_paused)

    @property
    def has_changed(self) -> bool:
        return self.head_id != (self.record.head_id if self.record else None)

    @property
    def age(self) -> float:
        """Seconds since it was last written."""
        return time.time() - self.record.updated_at.timestamp() if self.record else 0

    @property
    def size(self) -> int:
        since, earlier = self._checkpoint()
        return earlier.size + sum(entry.note.size for entry in self.entries.values() if entry.note.number >= since)

    def checkpoint(self) -> Checkpoint:
        """For the next entry."""
        ids = filter(None, map(_message_id, self.entries.values()))
        return Checkpoint(self.size, with_ids(self._checkpoint()[1].message_ids, ids))

    def require_whole(self) -> None:
        if not self.is_whole:
            raise NotLoaded

    def add(self, event: Event, message: ModelMessage | None = None) -> None:
        change = ReplyChange() if isinstance(event, UserMessage) else self.turns[-1].unstored_change()
        entry = Entry.new(self.head_id, message or ModelRequest([]), Note(self._count, event, change))
        self._count += 1
        self.entries[entry.id] = entry
        self.unsaved.append(entry)
        self._extend(entry)

    def show_late_results(self, more: Iterable[LateResult] = ()) -> None:
        """Reads the turns again. Call it only while the reply has no change that is not in an entry."""
        self._note_late(more)
        if self._late:
            self._show(self.head_id)

    def branch_after(self, entry_id: str | None) -> None:
        """The next entry goes there, beside those that follow it now."""
        if self.head_id:
            self.tips.append(self.head_id)
        self._show(entry_id)

    def switch_to(self, entry: Entry) -> None:
        """To the branch with that entry that was open last."""
        tip = next(tip for tip in reversed(self.tips) if any(each is entry for each in self._back_from(tip)))
        self.tips.remove(tip)
        self.branch_after(tip)

    def turn_with(self, entry: Entry) -> Turn | None:
        """None if the entry is in another branch."""
        return next((turn for turn in reversed(self.turns) if any(each is entry for each in turn.entries)), None)

    def find_turn(self, reply_id: object) -> Turn | None:
        """Finds a reply's turn in any branch, and switches to none."""
        start = next((entry for entry in self.entries_of(reply_id) if isinstance(entry.event, RunStart)), None)
        if start is None:
            return None
        if turn := self.turn_with(start):
            return turn
        first, children = self.entries[start.parent_id or ""], self.siblings()
        turn, entry = Turn(first, cast(UserMessage, first.event), self._late), start
        while entry and not isinstance(entry.event, UserMessage):
            turn.append(entry)
            entry = next(iter(children.get(entry.id, ())), None)
        return turn

    def other_replies(self, most: int) -> list[Turn]:
        """Gives the turns that a regeneration or an edit has replaced, newest first, as far back as was read."""
        shown = {turn.reply_id for turn in self.turns}
        starts = sorted((each for each in self.entries.values() if isinstance(each.event, RunStart)), key=_number_of)
        ids = dict.fromkeys(_message_id(each) for each in reversed(starts) if each.parent_id in self.entries)
        others = islice((reply_id for reply_id in ids if reply_id not in shown), most)
        return [turn for reply_id in others if (turn := self.find_turn(reply_id))]

    def open_turn_with(self, entry: Entry) -> Turn:
        """It switches to the entry's branch, if that is another."""
        while (found := self.turn_with(entry)) is None:
            self.switch_to(entry)
        return found

    def entries_of(self, message_id: object) -> list[Entry]:
        """Those in any branch that begin a user's message or a run with this id, oldest first."""
        found = [entry for entry in self.entries.values() if message_id and _message_id(entry) == message_id]
        found.sort(key=_number_of)
        if found:
            # All versions of a message follow one entry.
            if found[0].parent_id not in self.entries:
                self.require_whole()
        elif isinstance(message_id, str) and may_hold(self._checkpoint()[1].message_ids, message_id):
            raise NotLoaded
        return found

    def siblings(self) -> dict[str | None, list[Entry]]:
        """The entries that follow each entry, oldest first. Where there are several, the chat branches."""
        children: dict[str | None, list[Entry]] = {}
        for entry in sorted(self.entries.values(), key=_number_of):
            children.setdefault(entry.parent_id, []).append(entry)
        return children

    def _note_late(self, results: Iterable[LateResult]) -> None:
        for result in results:
            self._late.setdefault(result.reply_id, {})[result.call_id] = result

    def _show(self, head_id: str | None) -> None:
        branch = list(self._back_from(head_id))[::-1]
        if head_id and not (branch and (branch[0].parent_id is None or branch[0].id == self._first_id)):
            raise NotLoaded
        self.turns = []
        for entry in branch:
            self._extend(entry)

    def _extend(self, entry: Entry) -> None:
        if isinstance(entry.event, UserMessage):
            self.turns.append(Turn(entry, entry.event, self._late))
        else:
            self.turns[-1].append(entry)

    def _back_from(self, entry_id: str | None) -> Iterator[Entry]:
        while entry_id and (entry := self.entries.get(entry_id)):
            yield entry
            entry_id = entry.parent_id

    def _checkpoint(self) -> tuple[int, Checkpoint]:
        """One that covers what was not read, and the number of its entry."""
        if self.is_whole:
            return 0, Checkpoint(0, "")
        for entry in self.entries.values():
            if isinstance(entry.event, Output) and entry.event.checkpoint:
                return entry.note.number, entry.event.checkpoint
        raise NotLoaded


def _number_of(entry: Entry) -> int:
    return entry.note.number


def _message_id(entry: Entry) -> str | None:
    if isinstance(entry.event, UserMessage):
        return entry.event.id
    return entry.event.reply_id if isinstance(entry.event, RunStart) else None
