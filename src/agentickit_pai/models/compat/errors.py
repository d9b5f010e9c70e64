"""Tells from an error that the prompt was too long, or that the model used up its retries."""

from pydantic_ai.exceptions import (
    ModelAPIError,
    ModelContextWindowExceededError,
    ModelRetry,
    ToolRetryError,
    UnexpectedModelBehavior,
)
from pydantic_ai.messages import RetryFeedbackPart

from ...errors import is_rate_limit, root_cause

# pydantic-ai knows the usual words of the providers that it names. These are the others, and those that a gateway
# passes on under its own API.
_TOO_LONG = (
    "exceed_context_size_error",  # llama.cpp
    "exceeds the available context size",  # llama.cpp, and LM Studio on top of it
    "loaded with context length of only",  # LM Studio
    "greater than the context length",  # LM Studio
    "longer than the maximum model length",  # vLLM
    "longer than the model's context length",  # SGLang
    "longer than the context length",  # Ollama, where it does not cut
    "exceeds the context length",  # Ollama
    "exceed context limit",  # Anthropic, for the prompt and `max_tokens` together
    "prompt is too long",  # Anthropic
    "input is too long",  # Bedrock
    "exceeds the maximum number of tokens allowed",  # Gemini
    "exceeds the context window",  # OpenAI's Responses API
    "maximum prompt length",  # xAI
)


def is_too_long(error: BaseException) -> bool:
    cause = root_cause(error)
    if not isinstance(cause, ModelAPIError) or is_rate_limit(cause):
        return False
    message = str(cause).lower().replace("\\'", "'")
    return isinstance(cause, ModelContextWindowExceededError) or any(words in message for words in _TOO_LONG)


def is_out_of_tool_retries(error: BaseException, tool: str | None = None) -> bool:
    """pydantic-ai 2.81 has one error for this and for a provider that failed."""
    name = "" if tool is None else repr(tool)
    return isinstance(error, UnexpectedModelBehavior) and f"{name} exceeded max retries count" in error.message


def is_tool_timeout(error: BaseException) -> bool:
    """pydantic-ai gives up on a tool that outlasts its `timeout`, and asks the model to try again."""
    retry = error.__cause__ if isinstance(error, ToolRetryError) else error
    return isinstance(retry, ModelRetry) and retry.message.startswith("Timed out after")


def gave_no_output(error: BaseException) -> bool:
    cause = error.__cause__ if isinstance(error, UnexpectedModelBehavior) else None
    return isinstance(cause, ToolRetryError) and asks_for_output(cause.tool_retry)


def asks_for_output(feedback: object) -> bool:
    return isinstance(feedback, RetryFeedbackPart) and feedback.retry.cause == "no_output"
