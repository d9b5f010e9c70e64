"""A chat has one run at a time. This changes a chat that may have one, and stops the run on any worker."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Generator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakValueDictionary

from anyio import move_on_after
from pydantic_ai.conversation_store import ConversationConflict

from ...errors import Failure, Issue
from ...runtime.timings import Timings
from ..calls import end_abandoned_run
from ..chat import Chat
from ..extent import FOR_A_RUN, Extent, NotLoaded
from ..intake import StillRunning, no_such_chat
from ..keys import ChatKey
from ..store import ChatStore, is_unchanged
from .lease import is_asked_to_stop, stop_request
from .live_run import LiveRun
from .relay import Relay

if TYPE_CHECKING:
    from redis.asyncio import Redis

_Result = TypeVar("_Result")


class Runs:
    def __init__(self, store: ChatStore, redis: "Redis | None", timings: Timings) -> None:
        self._store = store
        self.timings = timings
        self.live: dict[str, LiveRun] = {}
        """It has this process's runs, by their ids."""
        self.relay = None if redis is None else Relay(redis, self.live)
        self._arrivals = WeakValueDictionary[str, asyncio.Event]()

    @contextmanager
    def receiving_turn(self, key: ChatKey) -> Generator[None]:
        saved = self._arrivals[key.conversation_id] = asyncio.Event()
        try:
            yield
        finally:
            saved.set()

    async def wait_for_arriving_turn(self, key: ChatKey) -> None:
        """A reload or a Stop that follows a message at once must not overtake it."""
        if saved := self._arrivals.get(key.conversation_id):
            with move_on_after(self.timings.arrival):
                await saved.wait()

    def register(self, run_id: str) -> None:
        self.live[run_id] = LiveRun()
        if self.relay:
            self.relay.listen()

    def release(self, run_id: str) -> None:
        if live := self.live.pop(run_id, None):
            live.end()

    async def read(self, key: ChatKey, view: Callable[[Chat], _Result], extent: Extent = FOR_A_RUN) -> _Result:
        """Returns what `view` makes of a stored chat. Nothing that it changes is saved."""

        async def attempt(chat: Chat) -> _Result:
            if chat.record is None:
                raise no_such_chat()
            return view(chat)

        return await self.change(key, attempt, extent)

    async def change(
        self, key: ChatKey, attempt: Callable[[Chat], Awaitable[_Result]], extent: Extent = FOR_A_RUN
    ) -> _Result:
        """Calls `attempt` on the newest chat until it neither loses a race to save it nor finds a run in its way."""
        deadline = time.monotonic() + self.timings.stop
        while time.monotonic() < deadline:
            chat = await self._load(key, extent)
            run_id = chat.turns[-1].run_id if chat.turns else ""
            try:
                return await attempt(chat)
            except NotLoaded:
                extent = extent.beyond(len(chat.turns))
            except StillRunning:
                await self._stop(key, run_id)
            except ConversationConflict:
                await asyncio.sleep(0)
        raise Failure.invalid(Issue("", "An approved tool of this chat is still running. Try again later."), status=409)

    async def edit(
        self, key: ChatKey, edit: Callable[[Chat], Awaitable[_Result]], extent: Extent = FOR_A_RUN
    ) -> _Result:
        """Saves what `edit` changes in a stored chat."""

        async def attempt(chat: Chat) -> _Result:
            if chat.record is None:
                raise no_such_chat()
            result = await edit(chat)
            if chat.has_changed:
                await self._store.save(chat)
            return result

        return await self.change(key, attempt, extent)

    async def wait_for_lease_renewal(self, chat: Chat) -> None:
        """Waits for another worker's run. If its lease lapses first, the chat has changed, which is a conflict."""
        while chat.record and chat.is_running and chat.turns[-1].run_id not in self.live:
            await asyncio.sleep(self.timings.store_poll)
            if not is_unchanged(await self._store.record(chat.key), chat.record):
                return
            if self._has_lapsed(chat):
                raise ConversationConflict(chat.key.conversation_id)

    async def _load(self, key: ChatKey, extent: Extent) -> Chat:
        """A run whose worker has died reads as ended. That is saved with the chat's next change."""
        chat = await self._store.load(key, extent)
        if chat.is_running and self._has_lapsed(chat) and chat.turns[-1].run_id not in self.live:
            end_abandoned_run(chat, as_stopped=is_asked_to_stop(chat.record, chat.turns[-1].run_id))
        return chat

    def _has_lapsed(self, chat: Chat) -> bool:
        return chat.age > self.timings.lease

    async def _stop(self, key: ChatKey, run_id: str) -> None:
        if live := self.live.get(run_id):
            live.stop_asked.set()
            with move_on_after(self.timings.stop):
                await live.ended.wait()
        else:
            await self._store.update(key, partial(stop_request, run_id))
            if self.relay:
                await self.relay.ask("stop", run_id)
            await asyncio.sleep(self.timings.store_poll)
