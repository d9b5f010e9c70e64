"""Reading chats across users, for the app's own team. It changes nothing, and no request leads here."""

import re
import sys
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from pydantic_ai.conversation_store import ConversationRecord

from ..runtime.timings import Timings
from ..users.ids import namespace_of, scope_of, scope_with_digest, user_text
from .calls import end_abandoned_run
from .chat import Chat
from .extent import Extent
from .index import Position, Query, user_in
from .keys import ChatKey
from .store import ChatStore
from .transcripts import ChatSummary, Transcript, TranscriptTurn
from .turn import Turn

LARGEST_PAGE = 1_000
_WHOLE = Extent(turns=sys.maxsize)
_CURSOR = re.compile(r"(\d{8}T\d{6}\.\d{6}Z)_([!-~]+)")


class ChatList(list[ChatSummary]):
    next: str | None = None
    """The `cursor` for the next page, if there is one."""


@dataclass(frozen=True)
class Archive:
    store: ChatStore
    namespace: str
    timings: Timings

    async def list(
        self, *, user: object, rating: Literal["up", "down"] | None, since: object, limit: object, cursor: object
    ) -> ChatList:
        if rating not in (None, "up", "down"):
            raise ValueError(f'`rating` must be "up" or "down", not {rating!r}.')
        if type(limit) is not int or not 1 <= limit <= LARGEST_PAGE:
            raise ValueError(f"`limit` must be a whole number from 1 to {LARGEST_PAGE:,}, not {limit!r}.")
        query = Query(self.namespace, limit + 1, None, rating, _moment_of(since), _position_at(cursor))
        if user is not None:
            query = replace(query, scope=await self._scope_of(checked_user(user)))
        records = await self.store.find(query)
        chats = ChatList(map(ChatSummary.of, records[:limit]))
        chats.next = _cursor_at(records[limit - 1]) if len(records) > limit else None
        return chats

    async def get(self, user: object, chat_id: object, reply_id: str | None) -> Transcript | None:
        if not isinstance(chat_id, str):
            raise ValueError(f"`id` must be a chat's id, which is a string, not {chat_id!r}.")
        user = checked_user(user)
        chat = await self.store.load(ChatKey(await self._scope_of(user), chat_id), _WHOLE)
        if chat.record is None:
            return None
        if chat.is_running and chat.age > self.timings.lease:
            end_abandoned_run(chat, as_stopped=False)
        summary = replace(ChatSummary.of(chat.record), user=user)
        turns = chat.turns if reply_id is None else _turns_up_to(chat, reply_id)
        shown = {turn.reply_id for turn in turns}
        others = (chat.find_turn(rating.message_id) for rating in summary.ratings if rating.message_id not in shown)
        return Transcript(
            **vars(summary),
            turns=tuple(TranscriptTurn.of(turn, summary.ratings) for turn in turns),
            rated_elsewhere=tuple(TranscriptTurn.of(turn, summary.ratings) for turn in others if turn),
        )

    async def _scope_of(self, user: str) -> str:
        """A digest stands in only for a user whose id is unknown, and never hides a user who has it as their id."""
        own, by_digest = scope_of(self.namespace, user), scope_with_digest(self.namespace, user)
        if namespace_of(by_digest) != self.namespace or await self._newest(own):
            return own
        record = await self._newest(by_digest)
        return by_digest if record and user_in(record.metadata) is None else own

    async def _newest(self, scope: str) -> ConversationRecord | None:
        return next(iter(await self.store.find(Query(self.namespace, 1, scope))), None)


def checked_user(user: object) -> str:
    if not (text := user_text(user)):
        raise ValueError(f"`user` must be the id that the handler's `user` function gives, not {user!r}.")
    return text


def _turns_up_to(chat: Chat, reply_id: str) -> list[Turn]:
    if (found := chat.find_turn(reply_id)) is None:
        raise ValueError(f"The chat has no reply with the id {reply_id!r}.")
    last = chat.open_turn_with(found.entries[1])
    return chat.turns[: chat.turns.index(last) + 1]


def _moment_of(since: object) -> datetime | None:
    try:
        match since:
            case None:
                return None
            case datetime():
                return since.astimezone(UTC)
            case date():
                return datetime.combine(since, time(), UTC)
            case timedelta() if since >= timedelta():
                return datetime.now(UTC) - since
            case _:
                pass
    except (OverflowError, ValueError):
        raise ValueError(f"`since` is out of the calendar's range: {since!r}.") from None
    raise ValueError(f"`since` must be a datetime, or a length of time such as timedelta(days=7), not {since!r}.")


def _cursor_at(record: ConversationRecord) -> str:
    return f"{record.updated_at.astimezone(UTC):%Y%m%dT%H%M%S.%fZ}_{record.conversation_id}"


def _position_at(cursor: object) -> Position | None:
    if cursor is None:
        return None
    if not (isinstance(cursor, str) and (match := _CURSOR.fullmatch(cursor))):
        raise ValueError(f"`cursor` must be the `next` of an earlier list, not {cursor!r}.")
    return datetime.fromisoformat(match[1]), match[2]
