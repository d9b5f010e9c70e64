"""Recognising a call that an earlier request has finished.

A page retries by posting its chat again, and the model then makes the same call under a new id. So a call is known by
its turn, its tool, its arguments, and how many such calls the turn has finished before it.
"""

import asyncio
import json
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import cached_property
from hashlib import sha256
from typing import Any

from pydantic_ai import ToolCallPart, ToolReturnPart
from pydantic_core import to_jsonable_python

from ..outcomes import Outcome
from ..run.guard import value_of
from ..wire import PageRequest
from ..wire.messages import Call
from ..wire.results import arguments_of
from .stores import ResultStore

RESULT_CHARACTERS = 256 * 1024
# Where nothing else tells users apart, an id such as "1" would give one user another's result.
_RANDOM_ID_CHARACTERS = 12


def owner_of(user: str, deps: Any) -> str:
    """Empty if nothing tells users apart."""
    return user or (str(deps) if isinstance(deps, str | int) else "")


class FinishedCalls:
    """Those of one turn, as one request sees them."""

    def __init__(self, store: ResultStore, page: PageRequest, *, owner: str) -> None:
        self._store = store
        self._page = page
        self._user = owner

    async def result_of(self, call: ToolCallPart, execute: Callable[[], Awaitable[Any]]) -> Any:
        if self._turn is None:
            return await execute()
        digest = _digest([call.tool_name, call.args_as_dict()])
        self._counts[digest] += 1
        key = f"{digest} {self._counts[digest]}"
        if (kept := await self._store.get(self._turn, key)) is not None:
            return json.loads(kept)
        try:
            result = await execute()
        except Exception:
            self._counts[digest] -= 1
            raise
        await asyncio.shield(self._store.put(self._turn, key, _as_json(value_of(result))))
        return result

    async def forget(self) -> None:
        """The page has the whole reply, so the same request again is the user asking for another."""
        if self._counts and self._turn:
            await self._store.forget(self._turn)

    @cached_property
    def _turn(self) -> str | None:
        asked = next((message for message in reversed(self._page.messages) if message.role == "user"), None)
        if asked is None or not isinstance(asked.id, str) or not (self._user or len(asked.id) >= _RANDOM_ID_CHARACTERS):
            return None
        return _digest([self._user, asked.id, asked.text])

    @cached_property
    def _counts(self) -> Counter[str]:
        parts = (part for message in self._page.turn_so_far for part in message.parts)
        done = (part for part in parts if isinstance(part, Call) and part.is_on_server and part.has_output)
        return Counter(_digest([call.name, arguments_of(call, {})]) for call in done)


def _as_json(value: Any) -> str:
    """Of a result that is large or holds a file, only that there was one."""
    if not ToolReturnPart("", value).files:
        text = json.dumps(to_jsonable_python(value, bytes_mode="base64", fallback=repr))
        if len(text) <= RESULT_CHARACTERS:
            return text
    return json.dumps(Outcome.APPROVAL_SPENT.sentence)


def _digest(value: object) -> str:
    # A page returns `10.0` as `10`.
    plain = json.loads(json.dumps(value), parse_float=lambda text: int(n) if (n := float(text)).is_integer() else n)
    return sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()
