"""One run at a time for each chat: starting it, following it and stopping it, from this worker or another."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from pydantic_ai.conversation_store import ConversationConflict

from ..errors import Failure, Issue
from ..json_values import Json
from ..wire import Frame
from ..wire.catch_up import catch_up
from .calls import end_abandoned_run
from .chat import Chat
from .intake import StillRunning, no_such_chat
from .keys import ChatKey
from .lease import has_lapsed, stop_request
from .live import LiveRun
from .store import ChatStore, is_unchanged
from .turn import Turn

_Result = TypeVar("_Result")

_POLL_SECONDS = 0.25
_STOP_SECONDS = 45


class Runs:
    def __init__(self, store: ChatStore) -> None:
        self._store = store
        self.live: dict[str, LiveRun] = {}
        """This process's runs, by their ids."""

    def release(self, run_id: str) -> None:
        if live := self.live.pop(run_id, None):
            live.end()

    async def load(self, key: ChatKey) -> Chat:
        """A run whose worker has died reads as ended. That is saved with the chat's next change."""
        chat = await self._store.load(key)
        if chat.is_running and has_lapsed(chat) and chat.turns[-1].run_id not in self.live:
            end_abandoned_run(chat)
        return chat

    async def load_stored(self, key: ChatKey) -> Chat:
        chat = await self.load(key)
        if chat.record is None:
            raise no_such_chat()
        return chat

    async def change(self, key: ChatKey, attempt: Callable[[Chat], Awaitable[_Result]]) -> _Result:
        """Calls `attempt` on the newest chat until it neither loses a race to save it nor finds a run in its way."""
        deadline = time.monotonic() + _STOP_SECONDS
        while time.monotonic() < deadline:
            chat = await self.load(key)
            run_id = chat.turns[-1].run_id if chat.turns else ""
            try:
                return await attempt(chat)
            except StillRunning:
                await self._stop(key, run_id)
            except ConversationConflict:
                await asyncio.sleep(0)
        raise Failure.invalid(Issue("", "An approved tool of this chat is still running. Try again later."), status=409)

    async def wait_for_a_sign_of_life(self, chat: Chat) -> None:
        """From another worker's run. If its lease lapses first, the chat has changed: that is a conflict."""
        while chat.record and chat.is_running and chat.turns[-1].run_id not in self.live:
            await asyncio.sleep(_POLL_SECONDS)
            if not is_unchanged(await self._store.record(chat.key), chat.record):
                return
            if has_lapsed(chat):
                raise ConversationConflict(chat.key.conversation_id)

    async def follow(self, key: ChatKey, turn: Turn, shown: Sequence[Json]) -> AsyncGenerator[list[Frame] | Failure]:
        """What a page that has `shown` lacks of a turn's reply, up to the end of its run.

        A failure comes in place of all frames, if the run fails before there is anything to show.
        """
        start: list[Frame] = [{"type": "start", "messageId": turn.reply_id}]
        while turn.ending is None and turn.run_id not in self.live:
            # Another worker has the run, and its steps arrive through the store.
            if frames := catch_up(shown, turn.reply["parts"]):
                yield [*start, *frames]
                start, shown = [], turn.reply["parts"]
            await asyncio.sleep(_POLL_SECONDS)
            turn = await self._reloaded(key, turn)

        if turn.ending:
            yield [*start, *catch_up(shown, turn.reply["parts"]), *_ending_frames(turn)]
            return
        live = self.live[turn.run_id]
        if frames := catch_up(shown, live.reply_before["parts"]):
            yield [*start, *frames]
            start = []
        async for frames in live.read():
            yield live.failure if start and live.failure and len(frames) == 1 else [*start, *frames]
            start = []

    async def _reloaded(self, key: ChatKey, turn: Turn) -> Turn:
        chat = await self.load_stored(key)
        first_run = chat.entries.get(turn.entries[1].id)
        if first_run is None:
            raise no_such_chat()
        # The user may have moved to another branch. This copy of the chat is not saved.
        while (found := chat.turn_with(first_run)) is None:
            chat.switch_to(first_run)
        return found

    async def _stop(self, key: ChatKey, run_id: str) -> None:
        if live := self.live.get(run_id):
            live.stop_asked.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(live.ended.wait(), _STOP_SECONDS)
        else:
            await self._store.update(key, stop_request(run_id))
            await asyncio.sleep(_POLL_SECONDS)


def _ending_frames(turn: Turn) -> list[Frame]:
    ending, metadata = turn.ending, turn.reply.get("metadata")
    known = {"messageMetadata": metadata} if metadata else {}
    if ending and ending.error:
        return [
            *([{"type": "message-metadata", **known}] if known else []),
            {"type": "error", "errorText": ending.error},
        ]
    return [{"type": "finish", "finishReason": ending and ending.finish_reason, **known}]
