"""What the app itself does with its users' chats. A wrong argument is a `ValueError` that names it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from ..errors import Failure
from ..limits import Limits
from ..users.ids import UserId
from ..wire.operations import parse_import
from .archive import checked_user
from .chats import Chats


@dataclass(frozen=True)
class Admin:
    chats: Chats
    limits: Limits

    async def import_chat(
        self, user: UserId, messages: Sequence[Mapping[str, Any]], chat_id: str | None, title: str | None
    ) -> str:
        user = checked_user(user)
        try:
            saved = parse_import({"id": chat_id, "title": title, "messages": messages}, self.limits)
            await self.chats.import_chat(self.chats.key_of(user, saved.id), saved.messages, saved.title)
        except Failure as failure:
            if failure.kind != "validation":
                raise
            raise ValueError(f"The chat cannot be imported. {failure.message}") from None
        return saved.id

    async def delete_chats(self, user: UserId) -> int:
        return await self.chats.delete_all(self.chats.scope_of(checked_user(user)))

    async def delete_old_chats(self, age: object) -> int:
        if not isinstance(age, timedelta) or age < timedelta():
            raise ValueError(f"`age` must be a length of time, such as timedelta(days=90), not {age!r}.")
        return await self.chats.delete_older_than(age)
