"""Finding and counting chats. A `ConversationStore` can only list them, so our own store brings an index."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, Protocol

from pydantic_ai.conversation_store import (
    ConversationConflict,
    ConversationDetails,
    ConversationRecord,
    ConversationStore,
)

from ..json_values import as_object
from ..users.ids import namespace_of
from .ratings import values_in

Position = tuple[datetime, str]
"""Chats are ordered by their time, and then by their id in the store."""


@dataclass(frozen=True)
class Query:
    namespace: str
    limit: int
    scope: str | None = None
    rating: Literal["up", "down"] | None = None
    since: datetime | None = None
    before: Position | None = None

    def matches(self, record: ConversationRecord) -> bool:
        return (
            namespace_of(record.scope or "") == self.namespace
            and (self.rating is None or self.rating in values_in(record.metadata))
            and (self.since is None or record.updated_at >= self.since)
            and (self.before is None or position_of(record) < self.before)
        )


class Index(Protocol):
    async def find(self, query: Query) -> Sequence[ConversationRecord]:
        """Returns the newest first. Each has its user's id in its metadata, if that is known."""
        ...

    async def has_at_least(self, scope: str, count: int) -> bool: ...

    async def name_user(self, scope: str, user: str) -> None:
        """Says whose chats these are, since those of format 1 hold only a digest."""


def position_of(record: ConversationRecord) -> Position:
    return record.updated_at, record.conversation_id


def user_in(metadata: object) -> str | None:
    user = as_object(metadata).get("user")
    return user if isinstance(user, str) and user else None


@dataclass(frozen=True)
class Scan:
    """It stands in for an index in any other store, and reads records from the newest on."""

    store: ConversationStore

    async def find(self, query: Query) -> Sequence[ConversationRecord]:
        wanted = query.limit + 1
        while True:
            records = await self.store.read_records(scope=query.scope, limit=wanted)
            found = sorted(filter(query.matches, records), key=position_of, reverse=True)[: query.limit]
            oldest = found[-1].updated_at if len(found) == query.limit else query.since
            # A store gives records of the same time in any order, so it is read past the last one's time.
            if len(records) < wanted or (oldest and records[-1].updated_at < oldest):
                return found
            wanted *= 4

    async def has_at_least(self, scope: str, count: int) -> bool:
        return len(await self.store.read_records(scope=scope, limit=count)) >= count

    async def name_user(self, scope: str, user: str) -> None:
        for record in await self.store.read_records(scope=scope):
            if user_in(record.metadata) is None:
                with suppress(ConversationConflict):  # It is in use, and is named after the next restart.
                    await write_details(self.store, record, {"metadata": {**as_object(record.metadata), "user": user}})


async def write_details(store: ConversationStore, record: ConversationRecord, details: ConversationDetails) -> None:
    """Raises `ConversationConflict` if the record has changed since it was read."""
    if type(store).write_details is ConversationStore.write_details:
        await store.write_record(replace(record, **details), expected_revision=record.revision)
    else:
        # The metadata is replaced whole, and holds what several requests write.
        expected: ConversationDetails = {"metadata": record.metadata} if "metadata" in details else {}
        await store.write_details(record.conversation_id, details, expected_revision=record.revision, expected=expected)
