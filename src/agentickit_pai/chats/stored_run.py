"""A run of a stored chat. It stores first and then acts: a call before its tool, a result before its frame."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import aclosing
from functools import partial
from typing import Any

from pydantic_ai import (
    FunctionToolResultEvent,
    ModelMessage,
    ModelRequest,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.messages import (
    CapabilityLoadDeltaEvent,
    EnqueuedMessagesEvent,
    ModelSettingsDeltaEvent,
    ToolAvailabilityDeltaEvent,
)

from ..errors import explain
from ..json_values import Json
from ..live import LiveRun
from ..run import Copilot, Run, RunInput
from ..run.edits import noted
from ..run.events import CutShort, Ending, Failed, Notice, Paused, ResponseAccepted, RunEvent, StepStarted, SummaryMade
from ..run.withdrawals import without_withdrawals
from ..tracing import RequestTrace
from ..usage import Account
from ..wire import Frame, MessageWriter, PageRequest, Reply
from ..wire.enclosures import ENCLOSURE_PART
from ..wire.frames import failure_frames
from .calls import unfinished_calls
from .chat import Chat
from .entries import Claim, Event, Output, RunEnd, ToolStart
from .lease import Lease


class StoredRun:
    def __init__(
        self,
        copilot: Copilot,
        chat: Chat,
        lease: Lease,
        live: LiveRun,
        *,
        page: PageRequest,
        given: RunInput,
        deps: Any,
        trace: RequestTrace,
        account: Account,
        tab: str | None,
    ) -> None:
        self._chat, self._turn, self._lease, self._live = chat, chat.turns[-1], lease, live
        self._approved, self._edits, self._trace, self._tab = given.approved, given.edits, trace, tab
        self._account = account
        self._seconds = copilot.limits.run_seconds
        self._run = Run(
            copilot, given, deps=deps, around_tool=self._run_tool, capabilities=trace.capabilities, meter=account.meter
        )
        self._reply = Reply(page, given, trace, _approval_id)
        self._writer = MessageWriter(self._turn.reply)
        self._unwritten: list[Frame] = []
        self._unpublished: list[Frame] = []
        self._started: set[str] = set()
        self._save_error: Exception | None = None

    async def run(self) -> None:
        watchers = [asyncio.create_task(self._hold_lease()), asyncio.create_task(self._stop_when_asked())]
        run_out_of_time = partial(self._run.stop, CutShort(Notice.OUT_OF_TIME), at_once=True)
        time_limit = asyncio.get_running_loop().call_later(self._seconds, run_out_of_time)
        try:
            async with aclosing(self._run.events()) as events:
                async for event in events:
                    await (self._end(event) if isinstance(event, Ending) else self._go_on(event))
        except Exception as error:
            self._trace.failed(error)
            self._live.failure = explain(error)
            self._live.publish(failure_frames(self._live.failure, self._trace.request_id))
        finally:
            time_limit.cancel()
            for watcher in watchers:
                watcher.cancel()

    async def _hold_lease(self) -> None:
        while True:
            await self._lease.hold(self._write_reply)
            # An approved tool still finishes, and needs the lease until it has.
            self._live.stop_asked.set()

    async def _stop_when_asked(self) -> None:
        await self._live.stop_asked.wait()
        self._run.stop()

    async def _run_tool(self, call: ToolCallPart, execute: Callable[[], Awaitable[Any]]) -> Any:
        self._add(ToolStart(call.tool_call_id))
        await self._lease.save()
        self._started.add(call.tool_call_id)
        return await execute()

    async def _go_on(self, event: RunEvent) -> None:
        self._trace.record(event)
        await self._add_event(event)
        if self._save_error:
            return
        try:
            if self._chat.unsaved and isinstance(event, StepStarted | FunctionToolResultEvent | SummaryMade):
                await self._lease.save()
        except Exception as error:
            # What is not saved stays in the chat, and the ending tries once more.
            self._save_error = error
            self._run.stop()
        else:
            self._publish()

    async def _end(self, ending: Ending) -> None:
        if self._save_error:
            ending = Failed(self._save_error, explain(self._save_error))
        self._trace.record(ending)
        await self._close_calls(ending)
        await self._add_event(ending)
        last = self._unpublished[-1]
        details = ending.failure.details(self._trace.request_id) if isinstance(ending, Failed) else {}
        free = self._free_calls(ending)
        end = RunEnd(time.time(), last.get("finishReason"), last.get("errorText"), self._tab, free, details)
        self._write_reply()
        self._add(end, self._turn.unfinished_step)
        await self._account.close()
        await self._lease.save()
        await self._account.report()
        self._live.failure = ending.failure if isinstance(ending, Failed) else None
        self._publish()
        await self._lease.remove_draft()

    def _free_calls(self, ending: Ending) -> dict[str, Claim | None]:
        """A sender that names no tab runs its browser calls as they arrive, if it is there to get them."""
        if not isinstance(ending, Paused) or (self._tab is None and self._live.has_sender):
            return {}
        return dict.fromkeys(call.tool_call_id for call in ending.requests.calls)

    async def _close_calls(self, ending: Ending) -> None:
        asked = [*ending.requests.calls, *ending.requests.approvals] if isinstance(ending, Paused) else []
        waiting = {call.tool_call_id for call in asked}
        # After a failure, an approval whose tool never started still stands.
        keep = self._approved if isinstance(ending, Failed) else waiting
        for call, outcome in unfinished_calls(self._turn, self._started - waiting, keep=keep):
            result = ToolReturnPart(call.tool_name, outcome.sentence, call.tool_call_id, outcome="failed")
            await self._add_event(FunctionToolResultEvent(result))

    async def _add_event(self, event: RunEvent) -> None:
        # What a tool gives the model beside its result is in the store, and need not travel.
        frames = [frame for frame in await self._reply.frames(event) if frame["type"] != ENCLOSURE_PART]
        self._unwritten += frames
        self._unpublished += frames
        for message in _messages_of(event, self._edits):
            self._add(Output(), message)
        if isinstance(event, SummaryMade):
            self._add(Output(event.summary, self._chat.checkpoint()))

    def _add(self, event: Event, message: ModelMessage | None = None) -> None:
        self._write_reply()
        self._chat.add(event, message)

    def _write_reply(self) -> None:
        self._writer.add_all(self._unwritten)
        self._unwritten = []

    def _publish(self) -> None:
        self._live.publish(self._unpublished)
        self._unpublished = []


def _approval_id(*_: object) -> str:
    """The store knows what each approval is for, so its id needs no signature."""
    return secrets.token_urlsafe(16)


def _messages_of(event: RunEvent, edits: Mapping[str, Json]) -> list[ModelMessage]:
    """What the event adds to the model's history."""
    match event:
        case ResponseAccepted(response):
            return [response]
        case FunctionToolResultEvent(part=part, content=content):
            return [ModelRequest([noted(part, edits), *([UserPromptPart(content)] if content else [])])]
        case ToolAvailabilityDeltaEvent() | CapabilityLoadDeltaEvent() | ModelSettingsDeltaEvent():
            return without_withdrawals([ModelRequest([event.part])])
        case EnqueuedMessagesEvent():
            return list(event.messages)
        case _:
            return []
