"""All that can be done with a user's chats, by a page or by the app."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic_ai.conversation_store import ConversationConflict, ConversationRecord

from ..errors import Failure, Issue
from ..json_values import Json
from ..page_chats.repair import RepairOptions
from ..run import Copilot
from ..tracing import RequestTrace
from ..users.ids import scope_of
from ..wire.messages import Message
from ..wire.ratings import Rating
from ..wire.request import check_approvals
from .archive import Archive
from .chat import Chat
from .claims import ask_about, claim_call, keep_answers
from .entries import Claim
from .extent import Extent
from .importing import import_messages
from .index import Position, Query
from .intake import close_last_turn, latest_calls, no_such_chat
from .keys import ChatKey, chat_id_of
from .late_results import keep_late_answers
from .ratings import details_with, rated_metadata
from .running.answering import Turns
from .running.runs import Runs
from .store import ChatStore
from .user_messages import find_file
from .views import page_of, switch_branch

if TYPE_CHECKING:
    from redis.asyncio import Redis


class Chats:
    def __init__(self, copilot: Copilot, store: ChatStore, redis: "Redis | None", namespace: str) -> None:
        self._copilot = copilot
        self._store = store
        self._namespace = namespace
        self.archive = Archive(store, namespace, copilot.timings)
        self.runs = Runs(self._store, redis, copilot.timings)
        self.turns = Turns(copilot, self._store, self.runs)

    def scope_of(self, user: str) -> str:
        return scope_of(self._namespace, user)

    def key_of(self, user: str, chat_id: str) -> ChatKey:
        return ChatKey(self.scope_of(user), chat_id, user)

    async def list(self, user: str, *, limit: int, cursor: str | None) -> Json:
        """The cursor is a place in time, so a chat that is used or deleted meanwhile shifts no other."""
        scope = self.scope_of(user)
        await self._store.name_user(scope, user)
        before = _position_at(scope, cursor) if cursor else None
        records = await self._store.find(Query(self._namespace, limit + 1, scope, before=before))
        chats = [_listed(record) for record in records[:limit]]
        return {"chats": chats, **({"next": _place(records[limit - 1])} if len(records) > limit else {})}

    async def get(self, key: ChatKey, *, limit: int, cursor: int | None, tab: str | None) -> Json:
        view = partial(page_of, tab=tab, timings=self._copilot.timings, limit=limit, before=cursor)
        return await self.runs.read(key, view, Extent.of_messages(limit, cursor))

    async def file(self, key: ChatKey, reference: str) -> Json:
        return {
            "url": await self.runs.read(
                key, lambda chat: find_file(chat, reference).data_uri, Extent(has_history=False)
            )
        }

    async def branch(self, key: ChatKey, message_id: str, index: int, *, limit: int, tab: str | None) -> Json:
        async def switch(chat: Chat) -> Json:
            switch_branch(chat, message_id, index)
            return page_of(chat, tab, self._copilot.timings, limit=limit)

        return await self.runs.edit(key, switch, Extent.of_messages(limit))

    async def stop(self, key: ChatKey, message_id: str | None, reply: Message | None, tab: str | None) -> None:
        async def edit(chat: Chat) -> None:
            await keep_late_answers(self._store, chat, reply, tab)
            if message_id in (None, chat.turns[-1].asked.id, chat.turns[-1].reply_id):
                close_last_turn(chat, reply, tab, as_stopped=True)

        await self.runs.edit(key, edit)

    async def ask(self, key: ChatKey, reply_id: str, call_id: str) -> None:
        async def edit(chat: Chat) -> None:
            if not ask_about(chat, reply_id, call_id):
                raise _not_waiting()

        await self.runs.edit(key, edit)

    async def claim(self, key: ChatKey, reply_id: str, call_id: str, claim: Claim, *, is_answered: bool) -> None:
        """The same claim again shows that its handler is still running."""

        async def attempt(chat: Chat) -> None:
            if not (chat.turns and claim_call(chat, reply_id, call_id, claim, is_answered=is_answered)):
                raise _not_waiting()
            await self._store.save(chat)

        await self.runs.change(key, attempt)

    async def keep_results(self, key: ChatKey, reply: Message | None, tab: str | None, *, deps: Any) -> None:
        async def edit(chat: Chat) -> None:
            await keep_late_answers(self._store, chat, reply, tab)
            check_approvals(given := latest_calls(chat, reply))
            answered = keep_answers(chat, given, tab)
            await self.turns.check_edits(chat, answered, self._copilot.models.own, deps)

        await self.runs.edit(key, edit)

    async def rename(self, key: ChatKey, title: str) -> None:
        if not await self._store.update(key, lambda _: {"title": title}):
            raise no_such_chat()

    async def rate(self, key: ChatKey, rating: Rating, trace: RequestTrace) -> None:
        """The same rating again is not reported twice."""
        view = partial(rated_metadata, message_id=rating.message_id)
        metadata = await self.runs.read(key, view, Extent(has_history=False))
        if await self._store.update(key, partial(details_with, rating)):
            trace.rated(rating, metadata)

    async def delete(self, key: ChatKey) -> None:
        """It reads no message, so a damaged chat can go too. A run in progress finds the chat gone, and stops."""
        if await self._store.record(key) is None:
            raise no_such_chat()
        await self._store.delete(key.conversation_id)

    async def delete_all(self, scope: str) -> int:
        records = await self._store.records_of(scope)
        for record in records:
            await self._store.delete(record.conversation_id)
        return len(records)

    async def delete_older_than(self, age: timedelta) -> int:
        return await self._store.delete_unused_since(datetime.now(UTC) - age, self._namespace)

    async def import_chat(self, key: ChatKey, messages: Sequence[Json], title: str | None) -> None:
        """A chat that has this id already is left as it is, so importing twice is harmless."""
        if await self._store.record(key):
            return
        chat = Chat(key, None, {})
        chat.title = title
        read_skill = self._copilot.skills().read if self._copilot.skills else None
        options = RepairOptions(self._copilot.models.own.model, {}, read_skill)
        await asyncio.to_thread(import_messages, chat, messages, options)
        await self.turns.check_room(chat)
        with suppress(ConversationConflict):
            await self._store.save(chat)


def _not_waiting() -> Failure:
    message = "This call is no longer waiting, another tab has started it, or its question has no answer."
    return Failure.invalid(Issue("toolCallId", message), status=409)


def _listed(record: ConversationRecord) -> Json:
    waiting = {} if record.deferred_tool_requests is None else {"waiting": True}
    return {
        "id": chat_id_of(record.conversation_id),
        "title": record.title or "",
        "updatedAt": _time(record),
        **waiting,
    }


def _time(record: ConversationRecord) -> str:
    return record.updated_at.astimezone(UTC).isoformat(timespec="microseconds")


def _place(record: ConversationRecord) -> str:
    return f"{_time(record)} {chat_id_of(record.conversation_id)}"


def _position_at(scope: str, cursor: str) -> Position:
    time, _, chat_id = cursor.partition(" ")
    try:
        return datetime.fromisoformat(time).astimezone(UTC), ChatKey(scope, chat_id).conversation_id
    except (ValueError, OverflowError):
        raise Failure.invalid(Issue("cursor", "It must be the `next` of an earlier list.")) from None
