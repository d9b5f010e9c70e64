"""The boundary around every server tool. It records the start first, and lets a crash end only that call."""

import asyncio
import json
from collections.abc import AsyncGenerator, Awaitable, Callable, Container
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from pydantic_ai import Agent, RunContext, ToolCallPart, ToolDefinition, exceptions
from pydantic_ai.capabilities import RawToolArgs, ValidatedToolArgs, WrapToolExecuteHandler, WrapToolValidateHandler
from starlette.exceptions import HTTPException

from ..capability import Capability
from ..models.compat.errors import is_out_of_tool_retries, is_tool_timeout
from ..redaction.masking import MASK, MASK_IS_NO_VALUE
from .journal import Journal
from .open_calls import OpenCall, OpenCalls, OutcomeUnknown, ToolCrashed
from .questions import Questions
from .sendable import make_enqueued_text_valid, read_iterator, sendable, with_valid_text
from .states import Event, Outcome, State

# A tool raises these on purpose, to speak to the model or to steer the run.
_DELIBERATE = (
    exceptions.ApprovalRequired,
    exceptions.CallDeferred,
    exceptions.ModelRetry,
    exceptions.RunCancelled,
    exceptions.SkipToolExecution,
    exceptions.SkipToolValidation,
)
_UNWRITABLE = "The tool finished, but its result cannot be shown. Do not call it again for that."


@dataclass
class ToolBoundary(Capability):
    calls: OpenCalls
    journal: Journal
    questions: Questions
    browser_tools: Container[str]
    emit: Callable[[ToolCrashed], Awaitable[None]]
    result_characters: int
    has_own_threads: bool

    async def wrap_tool_validate(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: RawToolArgs,
        handler: WrapToolValidateHandler,
    ) -> ValidatedToolArgs:
        deferral: Exception | None = None
        # Here a ValidationError is the model's mistake. From a tool's body it is a crash, and quotes the app's data.
        async with self._contained(call, ValidationError):
            try:
                args = await handler(args)
            except exceptions.SkipToolValidation as skip:
                self.questions.note_valid(call, tool_def, skip.validated_args)
                raise
            except Exception as error:
                if not _is_deferral(error):
                    raise
                deferral = error
        if deferral or (tool_def.kind == "unapproved" and not ctx.tool_call_approved):
            async with self._contained(call):
                await self.questions.make_preview(ctx, call)
        if deferral:
            raise deferral
        assert not isinstance(args, str)
        return args

    async def after_tool_validate(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: ValidatedToolArgs
    ) -> ValidatedToolArgs:
        # A model that saves a record which it has read would write the mask over the secret.
        if call.tool_name not in self.browser_tools and MASK in str(call.args_as_dict()):
            raise exceptions.ModelRetry(MASK_IS_NO_VALUE)
        self.questions.note_valid(call, tool_def, args)
        return args

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: ValidatedToolArgs,
        handler: WrapToolExecuteHandler,
    ) -> Any:
        opened = self.calls.get(call)
        if ctx.tool_call_approved or call.tool_name not in self.browser_tools:
            if tool_def.sequential and self.calls.has_started_one and self.calls.is_stopping:
                # A Stop waits for the approved call in progress, and not for those that are queued behind it.
                raise ending_as(opened, Outcome.NOT_RUN)
            self.calls.has_started_one = True
            earlier = await self.journal.start(call.tool_call_id) if opened.state is State.WAITING else None
            # The run may have been stopped meanwhile.
            opened.state = opened.state.after(Event.START)
            if opened.state is not State.RUNNING:
                raise ending_as(opened, Outcome.NOT_RUN)
            if earlier:
                opened.outcome, opened.reason = earlier.outcome, earlier.reason
                if earlier.error is None:
                    return earlier.output
                raise exceptions.ToolFailed(earlier.error)
        try:
            async with asyncio.timeout(None) as opened.cancel_scope, self._contained(call):
                result = await self._execute(ctx, call, opened, lambda: handler(args))
        except TimeoutError:
            raise ending_as(opened, Outcome.INTERRUPTED) from None
        except (exceptions.ModelRetry, exceptions.ToolRetryError) as error:
            if is_tool_timeout(error):
                raise ending_as(opened, Outcome.INTERRUPTED) from error
            raise
        finally:
            opened.cancel_scope = None
        opened.is_awaited = True
        return await self._sendable(result)

    async def _execute(
        self, ctx: RunContext[Any], call: ToolCallPart, opened: OpenCall, execute: Callable[[], Awaitable[Any]]
    ) -> Any:
        await self.questions.check_preview(ctx, call)
        try:
            with nullcontext() if self.has_own_threads else Agent.using_thread_executor(opened.threads):
                result = await execute()
        except exceptions.ApprovalRequired:
            await self.questions.make_preview(ctx, call)
            raise
        make_enqueued_text_valid(ctx)
        return read_iterator(result, self.result_characters)

    async def _sendable(self, result: Any) -> Any:
        """The tool has had its effect, so it is done whatever it has returned."""
        try:
            return sendable(result, self.result_characters)
        except Exception as error:
            await self.emit(ToolCrashed(error))
            return _UNWRITABLE

    @asynccontextmanager
    async def _contained(self, call: ToolCallPart, *expected: type[Exception]) -> AsyncGenerator[None]:
        opened = self.calls.get(call)
        try:
            yield
        except exceptions.ToolRetryError as error:
            error.tool_retry.content = with_valid_text(error.tool_retry.content)
            raise
        except exceptions.ToolFailedError as error:
            error.tool_failed.content = with_valid_text(error.tool_failed.content)
            opened.reason = str(error.tool_failed.content)
            if isinstance(error.__cause__, OutcomeUnknown):
                opened.outcome, opened.reason = Outcome.INTERRUPTED, error.__cause__.reason
            raise
        except exceptions.ToolFailed as error:
            opened.reason = None if opened.outcome else str(with_valid_text(error.message))
            raise
        except (*_DELIBERATE, *expected, GeneratorExit, KeyboardInterrupt):
            raise
        except BaseException as error:
            # This includes `sys.exit()` in a library, and the cancellation of a task that the tool awaited.
            if _is_cancelled(error) or is_out_of_tool_retries(error, call.tool_name):
                raise
            if isinstance(error, HTTPException) and 400 <= error.status_code < 500:
                opened.reason = with_valid_text(_detail_of(error))
                raise exceptions.ToolFailed(str(opened.reason)) from error
            await self.emit(ToolCrashed(error))
            raise ending_as(opened, Outcome.CRASHED) from error


def ending_as(call: OpenCall, outcome: Outcome) -> exceptions.ToolFailed:
    call.outcome = outcome
    return exceptions.ToolFailed(outcome.sentence)


def _detail_of(error: HTTPException) -> str:
    """The app wrote it for its user. FastAPI allows any JSON there."""
    return error.detail if type(error.detail) is str else json.dumps(error.detail, ensure_ascii=False, default=str)


def _is_deferral(error: BaseException | None) -> bool:
    """A validator may ask for approval, and pydantic-ai carries that out in an exception of its own."""
    deferrals = (exceptions.ApprovalRequired, exceptions.CallDeferred)
    return error is not None and (isinstance(error, deferrals) or _is_deferral(error.__cause__))


def _is_cancelled(error: BaseException) -> bool:
    task = asyncio.current_task()
    return not isinstance(error, Exception) and task is not None and task.cancelling() > 0
