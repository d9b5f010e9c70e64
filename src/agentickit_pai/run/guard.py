"""Around every server tool: its start is recorded first, and a crash ends only its call."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Container
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from pydantic_ai import RunContext, ToolCallPart, ToolDefinition, ToolReturn, ToolReturnPart, exceptions
from pydantic_ai.capabilities import (
    AbstractCapability,
    CapabilityOrdering,
    RawToolArgs,
    ValidatedToolArgs,
    WrapToolExecuteHandler,
    WrapToolValidateHandler,
)

from ..outcomes import Outcome
from .events import RunEvent, ToolCrashed
from .retries import is_out_of_tool_retries

BeforeTool = Callable[[str], Awaitable[None]]
"""Gets a call's id just before its server tool starts. If it raises, the tool does not start."""

# A tool raises these on purpose, to speak to the model or to steer the run.
_DELIBERATE = (
    exceptions.ApprovalRequired,
    exceptions.CallDeferred,
    exceptions.ModelRetry,
    exceptions.RunCancelled,
    exceptions.SkipToolExecution,
    exceptions.SkipToolValidation,
    exceptions.ToolFailed,
    exceptions.ToolFailedError,
    exceptions.ToolRetryError,
)


@dataclass
class Guard(AbstractCapability[Any]):
    browser_tools: Container[str]
    before_tool: BeforeTool
    emit: Callable[[RunEvent], Awaitable[None]]

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="outermost")

    async def wrap_tool_validate(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: RawToolArgs,
        handler: WrapToolValidateHandler,
    ) -> ValidatedToolArgs:
        # Here a ValidationError is the model's mistake. From a tool's body it is a crash, and quotes the app's data.
        async with self._contained(ValidationError):
            return await handler(args)

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: ValidatedToolArgs,
        handler: WrapToolExecuteHandler,
    ) -> Any:
        if ctx.tool_call_approved or call.tool_name not in self.browser_tools:
            await self.before_tool(call.tool_call_id)
        async with self._contained():
            result = await handler(args)
            # A result that cannot be written as JSON would otherwise fail the whole run, later.
            value: Any = result.return_value if isinstance(result, ToolReturn) else result  # pyright: ignore[reportUnknownMemberType]
            ToolReturnPart(call.tool_name, value).model_response_str()
            return result  # pyright: ignore[reportUnknownVariableType]

    @asynccontextmanager
    async def _contained(self, *expected: type[Exception]) -> AsyncGenerator[None]:
        try:
            yield
        except (*_DELIBERATE, *expected):
            raise
        except Exception as error:
            if is_out_of_tool_retries(error):
                raise
            await self.emit(ToolCrashed(error))
            raise exceptions.ToolFailed(Outcome.CRASHED.sentence) from error
