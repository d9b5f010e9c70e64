"""A run: the agent works in a task of its own, and whoever reads its events sets the pace."""

import asyncio
import re
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from pydantic_ai import PartStartEvent, ToolCallPart, exceptions
from pydantic_ai.capabilities import AbstractCapability

from ..errors import is_rejection, root_cause
from ..models.refusals import is_too_long
from ..usage import Meter
from .attempt import Attempt
from .copilot import Copilot
from .events import (
    Ending,
    Failed,
    FilesChanged,
    ModelResponded,
    ResponseAccepted,
    RestartedWithoutFiles,
    RunEvent,
    StepStarted,
    Stopped,
    SummaryMade,
)
from .files import ChatFiles
from .guard import AroundTool
from .input import RunInput

# The provider is read no further ahead of the reader than this.
_MOST_UNREAD = 32
_NAMES_A_FILE = re.compile(r"\b(image|audio|multimodal)", re.IGNORECASE)


async def _allow(_call: ToolCallPart, execute: Callable[[], Awaitable[Any]]) -> Any:
    return await execute()


class Run:
    """Iterate over `events()` to its end. `stop()` cancels the agent and never the reader, who may be saving a step."""

    def __init__(
        self,
        copilot: Copilot,
        given: RunInput,
        *,
        deps: Any = None,
        around_tool: AroundTool = _allow,
        capabilities: Sequence[AbstractCapability[Any]] = (),
        meter: Meter | None = None,
    ) -> None:
        self._copilot = copilot
        self._given = given
        self._deps = deps
        self._around_tool = around_tool
        self._capabilities = capabilities
        self._meter = meter or Meter()
        self._unread = asyncio.Queue[RunEvent | None]()
        self._task: asyncio.Task[Ending] | None = None
        self._stopped_as: Ending | None = None
        self._is_cancelled = False
        self._waits_for_approved_tools = bool(given.approved)

    async def events(self) -> AsyncGenerator[RunEvent]:
        self._task = task = asyncio.create_task(self._work())
        task.add_done_callback(lambda _: self._unread.put_nowait(None))
        self._cancel_if_due()
        try:
            while event := await self._next():
                try:
                    yield event
                finally:
                    self._unread.task_done()
        except BaseException:
            # The reader has gone, and an approved tool must still finish.
            self.stop()
            await asyncio.shield(self._discard_events())
            raise
        yield (self._stopped_as or Stopped()) if task.cancelled() else task.result()

    def stop(self, ending: Ending | None = None, *, at_once: bool = False) -> None:
        """Ends the run as soon as its approved tools have finished, unless it is `at_once`. Nothing else cancels it."""
        self._stopped_as = self._stopped_as or ending or Stopped()
        self._waits_for_approved_tools &= not at_once
        self._cancel_if_due()

    def _cancel_if_due(self) -> None:
        # The task's own `cancelling()` cannot tell, since libraries cancel it too, as AnyIO does to end a connect.
        if self._stopped_as and self._task and not (self._waits_for_approved_tools or self._is_cancelled):
            self._is_cancelled = True
            _cancel_until_done(self._task, every=self._copilot.timings.cleanup)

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
        files = await ChatFiles.read(self._given.messages, self._given.model.first, self._copilot.limits)
        ending, has_output = await self._attempt(files, reports_at=(StepStarted,))
        # No profile knows every model, and a file that one cannot read would fail each later request of the chat.
        while isinstance(ending, Failed) and not has_output and _may_be_about_a_file(ending.error) and files.withhold():
            await self._emit(RestartedWithoutFiles(ending.error))
            # Only an answer shows that the files were the cause.
            ending, has_output = await self._attempt(files, reports_at=(PartStartEvent, ModelResponded))
        return ending

    async def _attempt(self, files: ChatFiles, *, reports_at: tuple[type[RunEvent], ...]) -> tuple[Ending, bool]:
        async def emit(event: RunEvent) -> None:
            if isinstance(event, reports_at) and (problems := files.take_changes()):
                await self._emit(FilesChanged(problems))
            await self._emit(event)

        attempt = Attempt(self._copilot, self._given, files.messages(), emit, self._meter)
        return await attempt.run(self._deps, self._around_tool, self._capabilities), attempt.has_output


def _cancel_until_done(task: asyncio.Task[Ending], *, every: float) -> None:
    """A library or a tool can swallow a cancellation. The pause before the next one lets `finally` blocks finish."""
    if task.cancel():
        timer = task.get_loop().call_later(every, partial(_cancel_until_done, task, every=every))
        task.add_done_callback(lambda _: timer.cancel())


def _may_be_about_a_file(error: Exception) -> bool:
    cause = root_cause(error)
    # Ollama and llama.cpp answer 500 to a picture for a model that cannot see. Any other 500 may pass.
    names_a_file = isinstance(cause, exceptions.ModelServerError) and _NAMES_A_FILE.search(
        str(getattr(cause, "body", ""))
    )
    return bool(names_a_file or is_rejection(error) or isinstance(cause, NotImplementedError)) and not is_too_long(
        error
    )
