"""Tells a model that used up its retries from a provider that failed. pydantic-ai 2.81 has one error for both."""

from pydantic_ai.exceptions import ToolRetryError, UnexpectedModelBehavior
from pydantic_ai.messages import RetryFeedbackPart


def is_out_of_tool_retries(error: BaseException, tool: str | None = None) -> bool:
    name = "" if tool is None else repr(tool)
    return isinstance(error, UnexpectedModelBehavior) and f"{name} exceeded max retries count" in error.message


def gave_no_output(error: BaseException) -> bool:
    cause = error.__cause__ if isinstance(error, UnexpectedModelBehavior) else None
    feedback = cause.tool_retry if isinstance(cause, ToolRetryError) else None
    return isinstance(feedback, RetryFeedbackPart) and feedback.retry.cause == "no_output"
