"""Saves a chat while a run has it.

The run renews its lease by saving, and a lease that lapses means a dead worker. It saves its text as it goes, so it
needs no warning of its worker's end.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from pydantic_ai.conversation_store import ConversationConflict, ConversationDetails, ConversationRecord

from ...errors import Failure
from ...json_values import as_object
from ...runtime.timings import Timings
from ..chat import Chat
from ..store import ChatStore, is_unchanged
from .drafts import details_with, draft_of


def stop_request(run_id: str, record: ConversationRecord) -> ConversationDetails:
    """Returns what another worker writes on the chat's record to stop a run."""
    return {"metadata": {**as_object(record.metadata), "stop": run_id}}


def is_asked_to_stop(record: ConversationRecord | None, run_id: str) -> bool:
    return record is not None and as_object(record.metadata).get("stop") == run_id


class Lease:
    def __init__(self, store: ChatStore, chat: Chat, timings: Timings) -> None:
        self._store = store
        self._chat = chat
        self._timings = timings
        self._run_id = chat.turns[-1].run_id
        self._lock = asyncio.Lock()

    async def save(self) -> None:
        # A write that was cancelled half-way might still be made, and its revision would be lost.
        await asyncio.shield(self._save())

    async def hold(self, write_reply: Callable[[], None]) -> None:
        """Keeps the lease until it is cancelled, or until the run is asked to stop or the chat is deleted.

        `write_reply` brings the chat's reply up to what the model has said.
        """
        while True:
            await asyncio.sleep(self._timings.lease_check)
            # If the store is down, the run's next step finds out. It may be back by then.
            with suppress(Failure):
                if not await asyncio.shield(self._check(write_reply)):
                    return

    async def remove_draft(self) -> None:
        """Call it once the run's end is saved. A draft that stays behind is never read."""
        async with self._lock:
            if "draft" in as_object(self._chat.metadata):
                with suppress(Failure):
                    await self._store.update(self._chat.key, self._without_draft)

    def _without_draft(self, record: ConversationRecord) -> ConversationDetails:
        return details_with(None, record) if is_unchanged(record, self._chat.record) else {}

    async def _save(self) -> None:
        deadline = time.monotonic() + self._timings.store_outage
        async with self._lock:
            while self._chat.unsaved:
                try:
                    await self._write()
                    return
                except Failure as failure:
                    if failure.status != 503 or time.monotonic() > deadline:
                        raise
                await asyncio.sleep(self._timings.store_poll)

    async def _check(self, write_reply: Callable[[], None]) -> bool:
        async with self._lock:
            record = await self._store.current_record(self._chat)
            if record is None:
                return False
            self._chat.title, self._chat.metadata = record.title, record.metadata
            write_reply()
            if not self._chat.unsaved and (details := details_with(draft_of(self._chat), record)):
                # A rating or a Stop may have come in between, and the next check then writes it.
                with suppress(ConversationConflict):
                    await self._store.write_details(record, details)
                    self._chat.metadata = details.get("metadata")
            if self._chat.age > self._timings.lease_renewal:
                await self._write()
            return not is_asked_to_stop(record, self._run_id)

    async def _write(self) -> None:
        try:
            await self._store.save(self._chat)
        except ConversationConflict as error:
            raise Failure(409, "validation", "This chat was changed or deleted elsewhere. Open it again.") from error
