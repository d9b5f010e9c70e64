"""Chats in any `ConversationStore`. Its check of the revision decides every race."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Container, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from typing import TypeGuard

from anyio import move_on_after
from cachetools import LRUCache
from pydantic_ai import DeferredToolRequests
from pydantic_ai.conversation_store import (
    ConversationConflict,
    ConversationDetails,
    ConversationRecord,
    ConversationStore,
)

from ..errors import Failure
from ..users.ids import namespace_of
from .chat import Chat
from .entries import Entry, UserMessage
from .extent import Extent
from .index import Index, Query, Scan, write_details
from .keys import ChatKey

_TIMEOUT_SECONDS = 10
_CACHE_BYTES = 64 * 1024 * 1024
# What an entry's objects take in memory beyond its JSON, roughly.
_ENTRY_OVERHEAD = 2_000
# Another worker has usually added a turn or two, and of an old branch only the last entry is needed.
_FIRST_READ, _FIRST_READ_OF_A_BRANCH = 16, 2
# The last read goes past what is needed, by up to this many entries.
_LARGEST_READ = 64
_NAMED_USERS, _NAMING_SECONDS = 10_000, 1


class ChatStore:
    def __init__(self, store: ConversationStore, index: Index | None = None) -> None:
        self._store = store
        self._index = index or Scan(store)
        self._named = LRUCache[str, bool](_NAMED_USERS)
        # An entry never changes, so only the record must be read for each request.
        self._cache = LRUCache[str, Entry](_CACHE_BYTES, lambda entry: entry.note.size + _ENTRY_OVERHEAD)
        self._cache_lock = threading.Lock()

    async def record(self, key: ChatKey) -> ConversationRecord | None:
        async with _reaching_the_store():
            return await self._store.read_record(key.conversation_id)

    async def load(self, key: ChatKey, extent: Extent) -> Chat:
        """An empty chat, if it is not stored."""
        await self.name_user(key.scope, key.user)
        record = await self.record(key)
        if record is None:
            return Chat(key, None, {})
        try:
            return Chat(key, record, *await self._read_entries(record, extent))
        except (LookupError, ValueError) as error:
            if not is_unchanged(await self.record(key), record):
                return await self.load(key, extent)  # It was deleted while it was read.
            message = "This chat is damaged in the store and cannot be opened. It can be deleted."
            raise Failure(500, "internal", message, code="chat_damaged") from error

    async def save(self, chat: Chat) -> None:
        """Raises `ConversationConflict` if the chat has changed since it was read. Entries may be added meanwhile."""
        if chat.unconfirmed:
            await self.current_record(chat)
        entries, before = list(chat.unsaved), chat.record
        record = ConversationRecord(
            conversation_id=chat.key.conversation_id,
            scope=chat.key.scope,
            head_id=chat.head_id,
            branches=list(chat.tips),
            title=chat.title,
            metadata=chat.metadata,
            # The list reads only records, and needs to know no more than that something waits.
            deferred_tool_requests=DeferredToolRequests() if chat.is_waiting else None,
        )
        chat.unconfirmed.append(record)
        try:
            async with _reaching_the_store():
                await self._store.write_record(
                    record, new_entries=[each.stored for each in entries], expected_revision=before and before.revision
                )
        except ConversationConflict:
            chat.unconfirmed.pop()
            # An earlier write of ours may have arrived since it was looked for.
            if not (chat.unconfirmed and await self.current_record(chat)):
                raise
            await self.save(chat)
        else:
            self._confirm(chat, record)

    async def current_record(self, chat: Chat) -> ConversationRecord | None:
        """None if someone else has changed or deleted the chat."""
        record = await self.record(chat.key)
        if any(is_unchanged(record, written) for written in chat.unconfirmed) and record:
            self._confirm(chat, record)
        return record if is_unchanged(record, chat.record) else None

    async def update(
        self, key: ChatKey, change: Callable[[ConversationRecord], ConversationDetails]
    ) -> ConversationDetails | None:
        """What was written, or None if there is no such chat. It keeps the revision, so it disturbs no run."""
        while record := await self.record(key):
            with suppress(ConversationConflict):
                if details := change(record):
                    await self.write_details(record, details)
                return details
        return None

    async def write_details(self, record: ConversationRecord, details: ConversationDetails) -> None:
        """Raises `ConversationConflict` if the record has changed since it was read."""
        async with _reaching_the_store():
            await write_details(self._store, record, details)

    async def create_empty(self, key: ChatKey) -> None:
        """Makes a record with no entries, unless there is one."""
        record = ConversationRecord(conversation_id=key.conversation_id, scope=key.scope, head_id=None)
        with suppress(ConversationConflict):
            async with _reaching_the_store():
                await self._store.write_record(record, expected_revision=None)

    async def records_of(self, scope: str) -> Sequence[ConversationRecord]:
        async with _reaching_the_store():
            return await self._store.read_records(scope=scope)

    async def find(self, query: Query) -> Sequence[ConversationRecord]:
        async with _reaching_the_store():
            return await self._index.find(query)

    async def has_at_least(self, scope: str, count: int) -> bool:
        async with _reaching_the_store():
            return await self._index.has_at_least(scope, count)

    async def name_user(self, scope: str, user: str) -> None:
        """It is done once for each user. No request depends on it, so a failure is left to the next."""
        with self._cache_lock:
            if not user or self._named.get(scope):
                return
        with suppress(Failure), move_on_after(_NAMING_SECONDS):
            async with _reaching_the_store():
                await self._index.name_user(scope, user)
            with self._cache_lock:
                self._named[scope] = True

    async def delete(self, conversation_id: str) -> None:
        async with _reaching_the_store():
            await self._store.delete(conversation_id)

    async def delete_unused_since(self, moment: datetime, namespace: str) -> int:
        async with _reaching_the_store(timeout=None):
            records = await self._store.read_records()
        deleted = 0
        for record in records:
            # The store may hold other handlers' chats too, and the app's own conversations.
            if namespace_of(record.scope or "") == namespace and record.updated_at < moment:
                with suppress(ConversationConflict):  # Its user has just come back to it.
                    async with _reaching_the_store():
                        await self._store.delete_record(record.conversation_id, expected_revision=record.revision)
                    deleted += 1
        return deleted

    async def _read_entries(self, record: ConversationRecord, extent: Extent) -> tuple[dict[str, Entry], str | None]:
        """And the id of the one at which reading stopped, if it did."""
        if record.head_id is None:
            raise LookupError("The chat has no entries.")
        entries: dict[str, Entry] = {}
        first, is_enough = None, extent.reader()
        async for entry in self._back_from(record.head_id, entries, _FIRST_READ):
            entries[entry.id] = entry
            if is_enough(entry) and entry.parent_id:
                first = entry
                break
        for tip in record.branches:
            async for entry in self._back_from(tip, entries, _FIRST_READ_OF_A_BRANCH):
                if first and entry.note.number < first.note.number:
                    break
                entries[entry.id] = entry
        _check_tree(entries)
        return entries, first and first.id

    async def _back_from(self, entry_id: str | None, known: Container[str], limit: int) -> AsyncGenerator[Entry]:
        read: dict[str, Entry] = {}
        while entry_id and entry_id not in known:
            with self._cache_lock:
                entry = read.get(entry_id) or self._cache.get(entry_id)
            if entry is None:
                async with _reaching_the_store(LookupError, ValueError):
                    stored = await self._store.read_history(entry_id, limit=limit)
                read, limit = {each.id: Entry.read(each) for each in stored}, min(2 * limit, _LARGEST_READ)
                self._remember(list(read.values()))
                entry = read[entry_id]
            yield entry
            entry_id = entry.parent_id

    def _confirm(self, chat: Chat, record: ConversationRecord) -> None:
        count = next((at + 1 for at, entry in enumerate(chat.unsaved) if entry.id == record.head_id), 0)
        self._remember(chat.unsaved[:count])
        del chat.unsaved[:count]
        chat.record, chat.unconfirmed = record, []

    def _remember(self, entries: Sequence[Entry]) -> None:
        with self._cache_lock:
            for entry in entries:
                with suppress(ValueError):  # It is larger than the cache.
                    self._cache[entry.id] = entry


@asynccontextmanager
async def _reaching_the_store(
    *expected: type[Exception],
    timeout: float | None = _TIMEOUT_SECONDS,  # noqa: ASYNC109
) -> AsyncGenerator[None]:
    try:
        async with asyncio.timeout(timeout):
            yield
    except (Failure, ConversationConflict, *expected):
        raise
    except Exception as error:
        raise Failure(503, "internal", "The server cannot reach its store of chats. Try again in a moment.") from error


def _check_tree(entries: dict[str, Entry]) -> None:
    for entry in entries.values():
        if entry.parent_id is None and not isinstance(entry.event, UserMessage):
            raise ValueError(f"The entry {entry.id} has lost those before it.")
        if (parent := entries.get(entry.parent_id or "")) and parent.note.number >= entry.note.number:
            raise ValueError(f"The entry {entry.id} is out of order.")


def is_unchanged(now: ConversationRecord | None, before: ConversationRecord | None) -> TypeGuard[ConversationRecord]:
    return now is not None and before is not None and now.revision == before.revision
