"""Around every server tool: an approval is spent before it runs, and a crash ends only its call."""

from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager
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

from ..approvals import Desk, Ticket

_CRASHED = "The tool failed on the server."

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
    exceptions.ToolRetriesExceeded,
    exceptions.ToolRetryError,
)


@dataclass
class Guard(AbstractCapability[Any]):
    desk: Desk
    tickets: Mapping[str, Ticket]
    report: Callable[[Exception], None]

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
        with self._contained(ValidationError):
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
        if ticket := self.tickets.get(call.tool_call_id):
            await self.desk.spend(ticket)
        with self._contained():
            result = await handler(args)
            # A result that cannot be written as JSON would otherwise fail the whole run, later.
            value: Any = result.return_value if isinstance(result, ToolReturn) else result  # pyright: ignore[reportUnknownMemberType]
            ToolReturnPart(call.tool_name, value).model_response_str()
            return result  # pyright: ignore[reportUnknownVariableType]

    @contextmanager
    def _contained(self, *expected: type[Exception]) -> Generator[None]:
        try:
            yield
        except (*_DELIBERATE, *expected):
            raise
        except Exception as error:
            self.report(error)
            raise exceptions.ToolFailed(_CRASHED) from error
