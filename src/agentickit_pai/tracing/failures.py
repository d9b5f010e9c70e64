"""Puts a failed call's real error on its span, where pydantic-ai would record what the model is told, or nothing."""

import time
from typing import Any

from opentelemetry import trace
from pydantic import ValidationError
from pydantic_ai import RunContext, ToolCallPart, ToolDefinition, exceptions
from pydantic_ai.capabilities import (
    AbstractCapability,
    CapabilityOrdering,
    Instrumentation,
    RawToolArgs,
    ValidatedToolArgs,
    WrapToolExecuteHandler,
    WrapToolValidateHandler,
)

from ..calls import Outcome
from ..calls.boundary import ToolBoundary

FAILED_RESULT = "tool_error"
"""The `error.type` of a call that raised nothing. OpenTelemetry's conventions for MCP have the same."""

_FOR_THE_MODEL = (exceptions.ToolFailed, exceptions.ToolFailedError, exceptions.ModelRetry, exceptions.ToolRetryError)


def real_error(error: BaseException) -> BaseException:
    """Returns what a sentence for the model was raised from."""
    seen = [error]
    while isinstance(error, _FOR_THE_MODEL) and error.__cause__ and error.__cause__ not in seen:
        seen.append(error := error.__cause__)
    return error


def type_of(error: BaseException) -> str:
    return f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")


class FailedCalls(AbstractCapability[Any]):
    """Only a run that is traced has it."""

    def __init__(self) -> None:
        self._mistakes: list[Exception] = []

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="outermost", wrapped_by=[Instrumentation], wraps=[ToolBoundary])

    async def wrap_tool_validate(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: RawToolArgs,
        handler: WrapToolValidateHandler,
    ) -> ValidatedToolArgs:
        """pydantic-ai writes a span for a mistake in the arguments, and none for a validator or preview that fails."""
        began = time.time_ns()
        try:
            return await handler(args)
        except _FOR_THE_MODEL as error:
            if error not in self._mistakes:
                _record_unstarted(ctx, call, error, began)
            raise

    async def on_tool_validate_error(
        self, ctx: RunContext[Any], *, error: ValidationError | exceptions.ModelRetry, **_: Any
    ) -> ValidatedToolArgs:
        self._mistakes.append(error)
        raise error

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: ValidatedToolArgs,
        handler: WrapToolExecuteHandler,
    ) -> Any:
        result, span = await handler(args), trace.get_current_span()
        # An agent that is not instrumented leaves the request's span current.
        is_the_calls = getattr(span, "attributes", {}).get("gen_ai.tool.call.id") == call.tool_call_id
        if is_the_calls and Outcome.of_output(getattr(result, "return_value", result)) is Outcome.FAILED:
            span.set_status(trace.StatusCode.ERROR)
            span.set_attribute("error.type", FAILED_RESULT)
        return result


def _record_unstarted(ctx: RunContext[Any], call: ToolCallPart, error: Exception, began: int) -> None:
    attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": call.tool_name,
        "gen_ai.tool.call.id": call.tool_call_id,
        "gen_ai.tool.call.arguments": call.args_as_json_str() if ctx.trace_include_content else None,
        "gen_ai.conversation.id": ctx.conversation_id,
        "logfire.msg": f"failed before it ran: {call.tool_name}",
    }
    known = {name: value for name, value in attributes.items() if value}
    span = ctx.tracer.start_span(f"execute_tool {call.tool_name}", attributes=known, start_time=began)
    if ctx.trace_include_content:
        span.record_exception(error, escaped=True)
    else:
        span.add_event("exception", {"exception.type": type_of(error)})
    span.set_status(trace.StatusCode.ERROR)
    span.end()
