"""Refuses a reply that did not finish. pydantic-ai would act on half a sentence or half a call."""

from pydantic_ai import ModelResponse
from pydantic_ai.exceptions import ContentFilterError, ModelAPIError, ModelConnectionError, OutputTokenLimitExceeded
from pydantic_ai.models import Model

from ..choice import is_a, models_in

# These are providers' own finish reasons, which pydantic-ai passes on as none.
_FAILED = {
    *("cancelled", "error", "failed", "other", "timeout"),
    "abort",  # vLLM, SGLang
    *("aborted", "insufficient_system_resource"),  # DeepSeek
    "network_error",  # Z.ai
}
_TOO_LONG = {"length", "max_tokens", "model_length"}
_FILTERED = {"content_filter", "guardrail_intervened", "sensitive"}


def check_finished(response: ModelResponse, model: Model) -> None:
    """Text may end at the token limit or at a filter, and is shown as far as it goes. A call may not."""
    name = response.model_name or model.model_name
    reason = _providers_reason(response)
    has_no_end = not reason and any(_lacks_its_finish_reason(response, each) for each in models_in(model))
    if response.state == "incomplete" or has_no_end:
        raise ModelConnectionError(name, "The stream ended before the provider's last event.", phase="read")
    # Gemini's malformed call is an error with no output, after which pydantic-ai asks again.
    if reason in _FAILED or (response.finish_reason == "error" and (response.text or response.tool_calls)):
        raise ModelAPIError(name, f"The reply ended with the finish reason {reason or 'error'!r}.")
    if response.tool_calls and {reason, response.finish_reason} & _TOO_LONG:
        raise OutputTokenLimitExceeded("The model reached its token limit in a reply with tool calls. None was run.")
    if response.tool_calls and {reason, response.finish_reason} & _FILTERED:
        raise ContentFilterError("The provider's content filter ended a reply with tool calls. None was run.")


def was_cut_off(response: ModelResponse) -> bool:
    """Tells whether it ended at the token limit or at a filter."""
    return bool({_providers_reason(response), response.finish_reason} & (_TOO_LONG | _FILTERED))


def _providers_reason(response: ModelResponse) -> str:
    return str((response.provider_details or {}).get("finish_reason") or "").lower()


def _lacks_its_finish_reason(response: ModelResponse, model: Model) -> bool:
    """pydantic-ai takes any end of a Chat Completions stream for the reply's. Other models need not give a reason."""
    if model.system != response.provider_name:
        return False
    if is_a(model, "OpenAIChatModel") and response.finish_reason == "stop":
        # Snowflake gives none for Claude.
        return bool(model.profile.get("openai_chat_streaming_requires_finish_reason", model.system != "snowflake"))
    return is_a(model, "GroqModel") and response.finish_reason is None
