"""A `ConversationStore` in SQLite or PostgreSQL. It keeps the fields of a record that chats use."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sql
from pydantic_ai import DeferredToolRequests, ModelMessagesTypeAdapter
from pydantic_ai.conversation_store import (
    ConversationConflict,
    ConversationDetails,
    ConversationEntry,
    ConversationRecord,
    ConversationStore,
)
from sqlalchemy.exc import IntegrityError

from ...users.ids import namespace_of
from ..index import user_in
from .database import Database
from .tables import CHATS, ENTRIES, USERS, metadata_columns

_EPOCH = datetime.fromtimestamp(0, UTC)
_MICROSECOND = timedelta(microseconds=1)

# Building a statement costs more than running it, so those of every request are built once.
# A chat is read with the columns that it has, so that format 1 can be read with no migration.
_READ_CHATS = sql.select(sql.text("*")).select_from(CHATS)
_READ_CHAT = _READ_CHATS.where(CHATS.c.id == sql.bindparam("chat"))
_IS_UNCHANGED = (CHATS.c.id == sql.bindparam("chat")) & (CHATS.c.revision == sql.bindparam("expected"))
_UPDATE_CHAT = CHATS.update().where(_IS_UNCHANGED)
_UPDATE_AND_READ_CHAT = _UPDATE_CHAT.returning(CHATS)
_INSERT_CHAT = CHATS.insert()
_INSERT_ENTRY = ENTRIES.insert()
_COUNT_CHAT = sql.text("""
    INSERT INTO pilot_users (scope, user_id, chats) VALUES (:scope, :user, 1)
    ON CONFLICT (scope) DO UPDATE SET chats = pilot_users.chats + 1, user_id = excluded.user_id
""")
_READ_HISTORY = sql.text("""
    WITH RECURSIVE history (id, parent_id, depth) AS (
        SELECT id, parent_id, 1 FROM pilot_entries WHERE id = :head
        UNION ALL
        SELECT entry.id, entry.parent_id, depth + 1
        FROM pilot_entries entry JOIN history ON entry.id = history.parent_id WHERE depth < :most
    )
    SELECT entry.id, entry.parent_id, entry.message
    FROM history JOIN pilot_entries entry ON entry.id = history.id ORDER BY depth DESC
""")


class SqlStore(ConversationStore):
    def __init__(self, database: Database) -> None:
        self._database = database
        self._run = database.run

    async def read_record(self, conversation_id: str) -> ConversationRecord | None:
        row = await self._run(lambda connection: connection.execute(_READ_CHAT, {"chat": conversation_id}).first())
        return record_of(row) if row else None

    async def read_records(self, *, scope: str | None = None, limit: int | None = None) -> Sequence[ConversationRecord]:
        query = _READ_CHATS.order_by(CHATS.c.updated_at.desc()).limit(limit)
        query = query if scope is None else query.where(CHATS.c.scope == scope)
        return await self._run(lambda connection: [record_of(row) for row in connection.execute(query)])

    async def read_entry(self, entry_id: str) -> ConversationEntry:
        return (await self.read_history(entry_id, limit=1))[0]

    async def read_history(self, head_id: str | None, *, limit: int | None = None) -> list[ConversationEntry]:
        asked = {"head": head_id, "most": 2**31 - 1 if limit is None else limit}
        return await self._run(lambda connection: [_entry(row) for row in connection.execute(_READ_HISTORY, asked)])

    async def write_record(
        self,
        record: ConversationRecord,
        *,
        new_entries: Sequence[ConversationEntry] = (),
        expected_revision: str | None,
    ) -> None:
        chat = record.conversation_id
        values = {
            "head_id": record.head_id,
            "branches": " ".join(record.branches),
            "revision": record.revision,
            "is_waiting": record.deferred_tool_requests is not None,
            "updated_at": microseconds(record.updated_at),
        }

        def write(connection: sql.Connection) -> None:
            if expected_revision is None:
                owner = {"id": chat, "scope": record.scope, "namespace": namespace_of(record.scope or "")}
                details = {"title": record.title, **metadata_columns(record.metadata)}
                try:
                    connection.execute(_INSERT_CHAT, {**owner, **details, **values})
                except IntegrityError:
                    raise ConversationConflict(chat) from None
                if owner["namespace"]:
                    user = json.dumps(user_in(record.metadata))
                    connection.execute(_COUNT_CHAT, {"scope": record.scope, "user": user})
            elif not connection.execute(_UPDATE_CHAT, {"chat": chat, "expected": expected_revision, **values}).rowcount:
                raise ConversationConflict(chat)
            if new_entries:
                connection.execute(_INSERT_ENTRY, [_row(chat, entry) for entry in new_entries])

        await self._run(write)

    async def write_details(
        self,
        conversation_id: str,
        details: ConversationDetails,
        *,
        expected_revision: str,
        expected: ConversationDetails | None = None,
    ) -> ConversationRecord:
        values = {**details, **(metadata_columns(details["metadata"]) if "metadata" in details else {})}
        chat = {"chat": conversation_id, "expected": expected_revision}

        def write(connection: sql.Connection) -> ConversationRecord:
            # A write that changes nothing takes the row's lock, in either database.
            row = connection.execute(_UPDATE_AND_READ_CHAT, {**chat, "revision": expected_revision}).first()
            if row is None or any(getattr(record_of(row), name) != value for name, value in (expected or {}).items()):
                raise ConversationConflict(conversation_id)
            return record_of(connection.execute(_UPDATE_AND_READ_CHAT, {**chat, **values}).one())

        return await self._run(write)

    async def delete_record(self, conversation_id: str, *, expected_revision: str) -> None:
        def delete(connection: sql.Connection) -> None:
            asked = {"chat": conversation_id, "expected": expected_revision}
            row = connection.execute(CHATS.delete().where(_IS_UNCHANGED).returning(CHATS.c.scope), asked).first()
            if row is None:
                raise ConversationConflict(conversation_id)
            is_theirs = USERS.c.scope == row.scope
            connection.execute(USERS.update().where(is_theirs).values(chats=USERS.c.chats - 1))
            # A user's id goes with their last chat.
            connection.execute(USERS.delete().where(is_theirs, ~sql.exists().where(CHATS.c.scope == row.scope)))
            connection.execute(ENTRIES.delete().where(ENTRIES.c.chat_id == conversation_id))

        await self._run(delete)
        await self._database.erase_deleted()


def microseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def record_of(row: sql.Row[Any]) -> ConversationRecord:
    """Whatever is in the row, its user must be able to list the other chats, and to delete this one."""
    record = ConversationRecord(
        conversation_id=row.id,
        scope=row.scope,
        title=row.title and str(row.title),
        head_id=row.head_id,
        branches=str(row.branches).split(),
        revision=row.revision,
        updated_at=_EPOCH,
        deferred_tool_requests=DeferredToolRequests() if getattr(row, "is_waiting", False) else None,
    )
    with suppress(TypeError, ValueError, OverflowError):
        record.updated_at = _EPOCH + row.updated_at * _MICROSECOND
        record.metadata = row.metadata and json.loads(row.metadata)
    return record


def _entry(row: sql.Row[Any]) -> ConversationEntry:
    (message,) = ModelMessagesTypeAdapter.validate_json(f"[{row.message}]")
    return ConversationEntry(id=row.id, parent_id=row.parent_id, message=message)


def _row(chat_id: str, entry: ConversationEntry) -> dict[str, str | None]:
    message = ModelMessagesTypeAdapter.dump_json([entry.message])[1:-1].decode()
    return {"id": entry.id, "chat_id": chat_id, "parent_id": entry.parent_id, "message": message}
