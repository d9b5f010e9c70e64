"""A run of a stored chat. It stores first and then acts: a call before its tool, a result before its frame."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import aclosing
from functools import partial
from typing import Any

from pydantic_ai import ModelMessage, ModelRequest, UserPromptPart
from pydantic_ai.messages import (
    CapabilityLoadDeltaEvent,
    EnqueuedMessagesEvent,
    ModelSettingsDeltaEvent,
    ToolAvailabilityDeltaEvent,
)

from ...calls import Approval, CallEnded, CallResult, Question, State
from ...calls.edits import with_edit_note
from ...errors import Failure, explain
from ...models.compat.withdrawals import without_withdrawals
from ...run import Copilot, Run, RunInput
from ...run.events import CutShort, Ending, Failed, Notice, Paused, ResponseAccepted, RunEvent, StepStarted, SummaryMade
from ...tracing import RequestTrace
from ...usage import Account
from ...wire import Frame, MessageWriter, PageRequest, Reply
from ...wire.frames import failure_frames
from ...wire.reply import finish_reason_of
from ...wire.results import part_fields
from ...wire.tool_content import TOOL_CONTENT_PART
from ..chat import Chat
from ..entries import Claim, Event, LateResult, Output, RunEnd, ToolStart
from ..late_results import keep_late_results
from ..store import ChatStore
from .lease import Lease
from .live_run import LiveRun


class StoredRun:
    """It is also its run's journal, which it keeps in the chat."""

    def __init__(
        self,
        copilot: Copilot,
        chat: Chat,
        store: ChatStore,
        live: LiveRun,
        *,
        page: PageRequest,
        run_input: RunInput,
        deps: Any,
        trace: RequestTrace,
        account: Account,
        tab: str | None,
    ) -> None:
        self._chat, self._turn, self._store, self._live = chat, chat.turns[-1], store, live
        self._approved, self._trace, self._account, self._tab = run_input.approved, trace, account, tab
        self._seconds, self._timings = copilot.limits.run_seconds, copilot.timings
        self._lease = Lease(store, chat, copilot.timings)
        self._run = Run(copilot, run_input, self, deps=deps, capabilities=trace.capabilities, meter=account.meter)
        self._reply = Reply(page, run_input, trace)
        self._writer = MessageWriter(self._turn.reply)
        if trace.metadata:
            # A run that fails before any output sends none, and its retry must still find the turn's trace.
            self._writer.add_all([{"type": "message-metadata", "messageMetadata": trace.metadata}])
        self._unwritten: list[Frame] = []
        self._unpublished: list[Frame] = []
        self._results: dict[str | None, tuple[CallEnded, CallResult]] = {}
        """It has each call's result, by the id of its entry."""
        self._started: set[str] = set()
        self._has_failed_to_save = False

    async def run(self, release: Callable[[], None]) -> None:
        """It calls `release` once the reply has ended, and may then still wait for a tool's late result."""
        run_out_of_time = partial(self._run.stop, CutShort(Notice.OUT_OF_TIME), at_once=True)
        time_limit = asyncio.get_running_loop().call_later(self._seconds, run_out_of_time)
        try:
            async with aclosing(self._run.events()) as events:
                await self._write_reply_from(events)
                release()
                await self._lease.remove_draft()
                await self._keep_late_results_from(events)
        finally:
            time_limit.cancel()
            # The run refers to its journal, so both would hold the chat until a full garbage collection.
            del self._run

    async def ask(self, questions: Mapping[str, Question]) -> None:
        """They are stored with the run's ending, before the page is sent them."""

    async def start(self, call_id: str) -> None:
        self._add(ToolStart(call_id))
        await self._lease.save()
        self._started.add(call_id)

    async def _write_reply_from(self, events: AsyncIterator[RunEvent]) -> None:
        watchers = [asyncio.create_task(self._hold_lease()), asyncio.create_task(self._stop_when_asked())]
        try:
            while not isinstance(event := await anext(events), Ending):
                await self._go_on(event)
            await self._end(event)
        except Exception as error:
            self._run.stop()
            self._trace.failed(error)
            self._live.failure = explain(error)
            self._live.publish(failure_frames(self._live.failure, self._trace.request_id))
        finally:
            for watcher in watchers:
                watcher.cancel()

    async def _keep_late_results_from(self, events: AsyncIterator[RunEvent]) -> None:
        """These are the results that could not be saved, and those that come after the ending."""
        for entry in self._chat.unsaved:
            if entry.id in self._results:
                await self._keep_late(*self._results[entry.id])
        async for event in events:
            self._trace.record(event)
            if isinstance(event, CallEnded):
                result, _ = await self._reply.end_call(event)
                await self._keep_late(event, result)

    async def _keep_late(self, ended: CallEnded, result: CallResult) -> None:
        # A call that never started may yet run, on a retry.
        if ended.call_id not in self._started or not State.UNKNOWN.takes(ended.outcome):
            return None
        late = LateResult.of(
            self._turn.reply_id, ended.call_id, part_fields(result), _result_message(ended, self._approved)
        )
        deadline = time.monotonic() + self._timings.late_result
        while True:
            try:
                return await keep_late_results(self._store, self._chat.key, [late])
            except Failure as failure:
                if time.monotonic() >= deadline:
                    return self._trace.failed(failure)
            await asyncio.sleep(self._timings.store_poll)

    async def _hold_lease(self) -> None:
        while True:
            await self._lease.hold(self._write_reply)
            # An approved tool still finishes, and needs the lease until it has.
            self._live.stop_asked.set()

    async def _stop_when_asked(self) -> None:
        await self._live.stop_asked.wait()
        self._run.stop()

    async def _go_on(self, event: RunEvent) -> None:
        self._trace.record(event)
        await self._add_event(event)
        if self._has_failed_to_save:
            return
        try:
            if self._chat.unsaved and isinstance(event, StepStarted | CallEnded | SummaryMade):
                await self._lease.save()
        except Exception as error:
            # What is not saved stays in the chat, and the ending tries once more.
            self._has_failed_to_save = True
            self._run.stop(Failed(error, explain(error)))
        else:
            self._publish()

    async def _end(self, ending: Ending) -> None:
        self._trace.record(ending)
        await self._add_event(ending)
        failure = ending.failure if isinstance(ending, Failed) else None
        request_id = self._trace.request_id
        end = RunEnd(
            at=time.time(),
            finish_reason=finish_reason_of(ending),
            error=failure and failure.text(request_id),
            tab=self._tab,
            claims=self._free_calls(ending),
            error_details=failure.details(request_id) if failure else {},
        )
        self._write_reply()
        self._add(end, self._turn.unfinished_step)
        await self._account.close()
        await self._lease.save()
        await self._account.report()
        self._live.failure = failure
        self._publish()

    def _free_calls(self, ending: Ending) -> dict[str, Claim | None]:
        """A sender that names no tab runs its browser calls as they arrive, if it is there to get them."""
        if not isinstance(ending, Paused) or (self._tab is None and self._live.has_sender):
            return {}
        return dict.fromkeys(call.tool_call_id for call in ending.requests.calls)

    async def _add_event(self, event: RunEvent) -> None:
        if isinstance(event, CallEnded):
            result, frames = await self._reply.end_call(event)
            # What a tool gives the model beside its result is in the store, and need not travel.
            self._add_frames([frame for frame in frames if frame["type"] != TOOL_CONTENT_PART])
            self._add(Output(), _result_message(event, self._approved))
            self._results[self._chat.head_id] = (event, result)
            return
        self._add_frames(await self._reply.frames(event))
        for message in _messages_of(event):
            self._add(Output(), message)
        if isinstance(event, SummaryMade):
            self._add(Output(event.summary, self._chat.checkpoint()))

    def _add_frames(self, frames: list[Frame]) -> None:
        self._unwritten += frames
        self._unpublished += frames

    def _add(self, event: Event, message: ModelMessage | None = None) -> None:
        self._write_reply()
        self._chat.add(event, message)

    def _write_reply(self) -> None:
        self._writer.add_all(self._unwritten)
        self._unwritten = []

    def _publish(self) -> None:
        self._live.publish(self._unpublished)
        self._unpublished = []


def _result_message(ended: CallEnded, approved: Mapping[str, Approval]) -> ModelRequest:
    content = ended.result.content
    return ModelRequest([with_edit_note(ended.result.part, approved), *([UserPromptPart(content)] if content else [])])


def _messages_of(event: RunEvent) -> list[ModelMessage]:
    """Returns what the event adds to the model's history."""
    match event:
        case ResponseAccepted(response):
            return [response]
        case ToolAvailabilityDeltaEvent() | CapabilityLoadDeltaEvent() | ModelSettingsDeltaEvent():
            return without_withdrawals([ModelRequest([event.part])])
        case EnqueuedMessagesEvent():
            return list(event.messages)
        case _:
            return []
