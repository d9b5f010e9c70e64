"""In a run, the agent works in a task of its own, and whoever reads its events sets the pace."""

import asyncio
import re
from collections.abc import AsyncGenerator, Sequence
from functools import partial
from typing import Any

from pydantic_ai import FunctionToolResultEvent, ModelResponse, PartStartEvent, ToolCallPart, exceptions
from pydantic_ai.capabilities import AbstractCapability

from ..calls import CallEnded, Journal, OpenCalls, ToolCrashed
from ..errors import is_rejection, root_cause
from ..models.compat.errors import is_too_long
from ..models.compat.ollama import OLLAMA_WINDOWS
from ..usage import Meter
from .attempt import Attempt
from .copilot import Copilot
from .events import (
    Ending,
    Failed,
    FilesChanged,
    ModelResponded,
    Paused,
    ResponseAccepted,
    RestartedWithoutFiles,
    RunEvent,
    StepStarted,
    Stopped,
    SummaryMade,
)
from .input import RunInput
from .prompt.files import ChatFiles

# The provider is read no further ahead of the reader than this.
_MOST_UNREAD = 32
_NAMES_A_FILE = re.compile(r"\b(image|audio|multimodal)", re.IGNORECASE)


class Run:
    """Iterate over `events()` to its end. `stop()` cancels the agent and never the reader, who may be saving a step."""

    def __init__(
        self,
        copilot: Copilot,
        run_input: RunInput,
        journal: Journal,
        *,
        deps: Any = None,
        capabilities: Sequence[AbstractCapability[Any]] = (),
        meter: Meter | None = None,
    ) -> None:
        self._copilot = copilot
        self._input = run_input
        self._journal = journal
        self._deps = deps
        self._capabilities = capabilities
        self._meter = meter or Meter()
        self._calls = OpenCalls()
        self._calls.add(_approved_calls(run_input))
        self._unread = asyncio.Queue[RunEvent | None]()
        self._task: asyncio.Task[Ending] | None = None
        self._stopped_as: Ending | None = None
        self._has_ended_early = False
        self._is_cancelled = False
        self._waits_for_approved_tools = bool(run_input.approved)
        self._waits_for_threads = not run_input.is_held_by_the_page

    async def events(self) -> AsyncGenerator[RunEvent]:
        self._task = task = asyncio.create_task(self._work())
        task.add_done_callback(lambda _: self._unread.put_nowait(None))
        self._cancel_if_due()
        has_ended = False
        try:
            while event := await self._next():
                try:
                    for each in self._as_yielded(event):
                        if not has_ended or isinstance(each, CallEnded | ToolCrashed):
                            yield each
                    has_ended = has_ended or isinstance(event, Ending)
                finally:
                    self._cancel_if_due()
                    self._unread.task_done()
        except BaseException:
            # The reader has gone, and an approved tool must still finish.
            self._waits_for_threads = False
            self.stop()
            await asyncio.shield(self._discard_events())
            raise
        if not has_ended:
            # A Stop that comes too late changes nothing, but the reader's own failure still counts.
            is_cut_off = task.cancelled() or isinstance(self._stopped_as, Failed)
            for each in self._as_yielded((self._stopped_as or Stopped()) if is_cut_off else task.result()):
                yield each

    def stop(self, ending: Ending | None = None, *, at_once: bool = False) -> None:
        """Ends the run as soon as its approved tools have finished, unless it is `at_once`. Nothing else cancels it.

        In a stored chat the ending does not wait for a tool on a thread, whose result then follows it.
        """
        self._stopped_as = self._stopped_as or ending or Stopped()
        self._waits_for_approved_tools &= not at_once
        self._calls.is_stopping = True
        self._cancel_if_due()

    def _cancel_if_due(self) -> None:
        # The task's own `cancelling()` cannot tell, since libraries cancel it too, as AnyIO does to end a connect.
        if not (self._stopped_as and self._task) or self._waits_for_approved_tools or self._is_cancelled:
            return
        if not (self._waits_for_threads and self._calls.await_started_threads()):
            self._is_cancelled = True
            _cancel_until_done(self._task, every=self._copilot.timings.cleanup)
        elif not self._has_ended_early:
            self._has_ended_early = True
            self._calls.cancel_async_tools()
            self._unread.put_nowait(self._stopped_as)

    def _as_yielded(self, event: RunEvent) -> list[RunEvent]:
        """Every call that the model has made either ends in a `CallEnded`, or still waits for the page."""
        if isinstance(event, ResponseAccepted):
            self._calls.add(event.response.tool_calls)
        elif isinstance(event, FunctionToolResultEvent):
            return [ended] if (ended := self._calls.end(event)) else []
        elif isinstance(event, Paused):
            waiting = {call.tool_call_id for call in (*event.requests.calls, *event.requests.approvals)}
            return [*self._calls.close(paused=waiting), event]
        elif isinstance(event, Ending):
            # An approval whose tool never started stays valid for a retry. Only a store can prove that it was not used.
            can_retry = isinstance(event, Failed) or self._input.is_held_by_the_page
            return [*self._calls.close(retryable=self._input.approved if can_retry else ()), event]
        return [event]

    async def _next(self) -> RunEvent | None:
        event = await self._unread.get()
        if isinstance(event, StepStarted):
            # Approved tools run before the first model call, so they have finished.
            self._waits_for_approved_tools = False
            self._cancel_if_due()
        return event

    async def _discard_events(self) -> None:
        while await self._next():
            self._unread.task_done()

    async def _emit(self, event: RunEvent) -> None:
        self._unread.put_nowait(event)
        if isinstance(event, StepStarted | ResponseAccepted | SummaryMade) or self._unread.qsize() >= _MOST_UNREAD:
            await self._unread.join()

    async def _work(self) -> Ending:
        model, limits = self._input.model.first, self._copilot.limits
        await OLLAMA_WINDOWS.learn(model, limits.first_event_seconds)
        files = await ChatFiles.read(self._input.messages, model, limits)
        ending, has_output = await self._attempt(files, reports_at=(StepStarted,))
        # No profile knows every model, and a file that one cannot read would fail each later request of the chat.
        while isinstance(ending, Failed) and not has_output and _may_be_about_a_file(ending.error):
            if not await files.withhold(is_too_long=is_too_long(ending.error)):
                break
            await self._emit(RestartedWithoutFiles(ending.error))
            # Only an answer shows that the files were the cause.
            ending, has_output = await self._attempt(files, reports_at=(PartStartEvent, ModelResponded))
        return ending

    async def _attempt(self, files: ChatFiles, *, reports_at: tuple[type[RunEvent], ...]) -> tuple[Ending, bool]:
        async def emit(event: RunEvent) -> None:
            if isinstance(event, reports_at) and (codes := files.take_changes()):
                await self._emit(FilesChanged(codes))
            await self._emit(event)

        attempt = Attempt(self._copilot, self._input, files.messages(), emit, self._meter)
        return await attempt.run(self._deps, self._calls, self._journal, self._capabilities), attempt.has_output


def _approved_calls(run_input: RunInput) -> list[ToolCallPart]:
    if not run_input.approved:
        return []
    response = next(message for message in reversed(run_input.messages) if isinstance(message, ModelResponse))
    return [call for call in response.tool_calls if call.tool_call_id in run_input.approved]


def _cancel_until_done(task: asyncio.Task[Ending], *, every: float) -> None:
    """A library or a tool can swallow a cancellation. The pause before the next one lets `finally` blocks finish."""
    if task.cancel():
        timer = task.get_loop().call_later(every, partial(_cancel_until_done, task, every=every))
        task.add_done_callback(lambda _: timer.cancel())


def _may_be_about_a_file(error: Exception) -> bool:
    cause = root_cause(error)
    # Ollama and llama.cpp answer 500 to a picture for a model that cannot see. Any other 500 may pass.
    is_server_error = isinstance(cause, exceptions.ModelServerError)
    names_a_file = is_server_error and bool(_NAMES_A_FILE.search(str(getattr(cause, "body", ""))))
    return names_a_file or is_rejection(error) or is_too_long(error) or isinstance(cause, NotImplementedError)
