"""Streams a turn's reply to any page: first what the page lacks, then the rest of the run, from any worker."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass

from ...errors import Failure
from ...json_values import Json
from ...wire import Frame, MessageWriter
from ...wire.catch_up import catch_up, is_ahead
from ...wire.frames import ERROR_PART, error_frames, is_last, runs_in_the_page
from ..chat import Chat
from ..claims import claim_call
from ..entries import Claim
from ..intake import no_such_chat
from ..keys import ChatKey
from ..turn import Turn
from .relay import Relay
from .runs import Runs


@dataclass(frozen=True)
class Follower:
    runs: Runs
    key: ChatKey
    turn: Turn
    claim: Claim | None
    """Browser calls are claimed with this, for a page that does not claim them itself."""
    shown: Sequence[Json] = ()
    """The page already has these parts of the reply."""
    started_the_run: bool = False
    opening: Sequence[Frame] = ()

    async def frames(self) -> AsyncGenerator[list[Frame] | Failure]:
        """Yields the frames in batches, up to the end of the turn's last run.

        A failure comes in place of all frames, if the run fails before there is anything to show.
        """
        start: list[Frame] = [{"type": "start", "messageId": self.turn.reply_id}, *self.opening]
        live = self.runs.live.get(self.turn.run_id)
        async with aclosing(self._source()) as batches:
            async for batch in batches:
                if start and live and live.failure and batch and batch[0]["type"] == ERROR_PART:
                    yield live.failure
                elif batch:
                    yield [*start, *[await self._handed_over(frame) for frame in batch]]
                    start = []

    def _source(self) -> AsyncGenerator[list[Frame]]:
        before = self.turn.at_start_of_run().reply["parts"]
        # A run's frames would repeat what the page has of it. Stored steps can be compared with that.
        if self.turn.ending or (is_ahead(self.shown, before) and not self.started_the_run):
            return self._stored_steps()
        if live := self.runs.live.get(self.turn.run_id):
            return _after(catch_up(self.shown, before), live.read())
        if self.runs.relay:
            return _after(catch_up(self.shown, before), self._relayed(self.runs.relay))
        return self._stored_steps()

    async def _stored_steps(self) -> AsyncGenerator[list[Frame]]:
        turn, shown = self.turn, self.shown
        while turn.ending is None:
            if frames := catch_up(shown, turn.reply["parts"]):
                shown = turn.reply["parts"]
                yield frames
            await asyncio.sleep(self.runs.timings.store_poll)
            turn = await self._reloaded()
        yield [*catch_up(shown, turn.reply["parts"]), *_ending_frames(turn)]

    async def _relayed(self, relay: Relay) -> AsyncGenerator[list[Frame]]:
        """Whatever Redis has not brought by the end of the run comes from the store."""
        turn, count = self.turn, 0
        copy = turn.at_start_of_run().reply
        writer = MessageWriter(copy)
        while turn.ending is None:
            while frames := await relay.read(turn.run_id, count):
                count += len(frames)
                writer.add_all(frames)
                yield frames
                if is_last(frames[-1]):
                    return
            turn = await self._reloaded()
        closing = writer.close_open_parts(turn.reply["parts"])
        yield [*closing, *catch_up(copy["parts"], turn.reply["parts"]), *_ending_frames(turn)]

    async def _reloaded(self) -> Turn:
        return await self.runs.read(self.key, self._turn_in)

    def _turn_in(self, chat: Chat) -> Turn:
        run = chat.entries.get(self.turn.run_id)
        if run is None:
            chat.require_whole()
            raise no_such_chat()
        # The user may have moved to another branch. This copy of the chat is not saved.
        return chat.open_turn_with(run).at_end_of_run(run.id)

    async def _handed_over(self, frame: Frame) -> Frame:
        """A browser call that is another page's arrives as the server's, so that this one only shows it."""
        if not (self.claim and runs_in_the_page(frame)):
            return frame
        claim = self.claim

        async def take(chat: Chat) -> bool:
            ending = chat.turns[-1].ending
            return not (ending and ending.tab) and claim_call(chat, self.turn.reply_id, frame["toolCallId"], claim)

        return frame if await self.runs.edit(self.key, take) else {**frame, "providerExecuted": True}


async def _after(first: list[Frame], rest: AsyncGenerator[list[Frame]]) -> AsyncGenerator[list[Frame]]:
    async with aclosing(rest):
        yield first
        async for frames in rest:
            yield frames


def _ending_frames(turn: Turn) -> list[Frame]:
    ending, metadata = turn.ending, turn.reply.get("metadata")
    known = {"messageMetadata": metadata} if metadata else {}
    if ending and ending.error:
        metadata_frames: list[Frame] = [{"type": "message-metadata", **known}] if known else []
        return [*metadata_frames, *error_frames(ending.error, ending.error_details)]
    return [{"type": "finish", "finishReason": ending and ending.finish_reason, **known}]
