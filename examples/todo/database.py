"""The app's own tables. The chats have a file of their own beside this one."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from pydantic import BaseModel


class Member(BaseModel):
    email: str
    can_edit: bool


class Message(BaseModel):
    draft: str
    """The same when a page sends a message again because it got no answer."""
    name: str
    email: str
    message: str


class Database:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._run("CREATE TABLE IF NOT EXISTS members (visitor, email, can_edit, PRIMARY KEY (visitor, email))")
        columns = "visitor, draft, name, email, message"
        self._run(f"CREATE TABLE IF NOT EXISTS inbox ({columns}, UNIQUE ({columns}))")

    def share(self, visitor: str, member: Member) -> None:
        self._run("INSERT OR REPLACE INTO members VALUES (?, ?, ?)", visitor, member.email, member.can_edit)

    def unshare(self, visitor: str, email: str) -> None:
        self._run("DELETE FROM members WHERE visitor = ? AND email = ?", visitor, email)

    def members(self, visitor: str) -> list[Member]:
        rows = self._run("SELECT email, can_edit FROM members WHERE visitor = ? ORDER BY email", visitor)
        return [Member(email=email, can_edit=can_edit) for email, can_edit in rows]

    def receive(self, visitor: str, sent: Message) -> None:
        values = visitor, sent.draft, sent.name, sent.email, sent.message
        self._run("INSERT OR IGNORE INTO inbox VALUES (?, ?, ?, ?, ?)", *values)

    def _run(self, statement: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(self._file, isolation_level=None)) as connection:
            return connection.execute(statement, values).fetchall()
