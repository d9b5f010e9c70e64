"""Finding and counting chats in our own tables, in a time that does not grow with their number."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import sqlalchemy as sql
from pydantic_ai.conversation_store import ConversationRecord

from ...json_values import as_object
from ..index import Query, user_in
from .database import Database
from .store import microseconds, record_of
from .tables import CHATS, USERS

_READ_USER = USERS.select().where(USERS.c.scope == sql.bindparam("scope"))
_USER_ID = sql.select(USERS.c.user_id).where(USERS.c.scope == CHATS.c.scope).scalar_subquery().label("user_id")
_NEWEST_FIRST = sql.select(CHATS, _USER_ID).order_by(CHATS.c.updated_at.desc(), CHATS.c.id.desc())


class SqlIndex:
    def __init__(self, database: Database) -> None:
        self._run = database.run

    async def find(self, query: Query) -> Sequence[ConversationRecord]:
        # A scope implies its namespace, and naming both would offer the planner the wrong index.
        conditions = [CHATS.c.scope == query.scope if query.scope else CHATS.c.namespace == query.namespace]
        if query.rating:
            conditions.append(CHATS.c[f"rated_{query.rating}"] == sql.true())
        if query.since:
            conditions.append(CHATS.c.updated_at >= microseconds(query.since))
        if query.before:
            time, chat = sql.literal(microseconds(query.before[0]), sql.BigInteger), sql.literal(query.before[1])
            conditions.append(sql.tuple_(CHATS.c.updated_at, CHATS.c.id) < sql.tuple_(time, chat))
        statement = _NEWEST_FIRST.where(*conditions).limit(query.limit)
        return await self._run(lambda connection: [_with_user(row) for row in connection.execute(statement)])

    async def has_at_least(self, scope: str, count: int) -> bool:
        def check(connection: sql.Connection) -> bool:
            user = connection.execute(_READ_USER, {"scope": scope}).first()
            if user is None or user.chats < count:
                return False
            # Rows may have been deleted by hand, so nobody is refused on the tally's word alone.
            real = connection.scalar(sql.select(sql.func.count()).where(CHATS.c.scope == scope)) or 0
            if real != user.chats:
                connection.execute(USERS.update().where(USERS.c.scope == scope), {"chats": real})
            return real >= count

        return await self._run(check)

    async def name_user(self, scope: str, user: str) -> None:
        def name(connection: sql.Connection) -> None:
            row = connection.execute(_READ_USER, {"scope": scope}).first()
            if row and row.user_id is None:
                connection.execute(USERS.update().where(USERS.c.scope == scope), {"user_id": json.dumps(user)})

        await self._run(name)


def _with_user(row: sql.Row[Any]) -> ConversationRecord:
    record = record_of(row)
    if row.user_id and user_in(record.metadata) is None:
        with suppress(ValueError):
            record.metadata = {**as_object(record.metadata), "user": json.loads(row.user_id)}
    return record
