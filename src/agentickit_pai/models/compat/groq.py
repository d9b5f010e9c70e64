"""Keeps what Groq's models write by mistake out of the answer.

Groq ends a stream with a `tool_use_failed` error when it cannot read a call. pydantic-ai passes on the unreadable
call as one last piece of text, or the invalid one as a call, in a response with no finish reason.
"""

from collections.abc import AsyncGenerator, AsyncIterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic_ai import (
    AgentStreamEvent,
    ModelMessage,
    ModelResponse,
    ModelSettings,
    PartDeltaEvent,
    PartEndEvent,
    PartStartEvent,
    RetryModelRequest,
    RunContext,
    TextPart,
    ThinkingPart,
    ToolCallPart,
)
from pydantic_ai.exceptions import UnexpectedModelBehavior
from pydantic_ai.models import Model, ModelRequestContext, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel

from ...capability import Capability
from ...errors import root_cause
from ..choice import models_in


@dataclass
class GroqMistakes(Capability):
    _model: "_GroqModel | None" = field(default=None, repr=False)

    def get_wrapper_model(self, model: Model) -> Model | None:
        self._model = _GroqModel(model) if any(each.system == "groq" for each in models_in(model)) else None
        return self._model

    async def wrap_run_event_stream(
        self, ctx: RunContext[Any], *, stream: AsyncIterable[AgentStreamEvent]
    ) -> AsyncIterable[AgentStreamEvent]:
        is_hiding = False
        async for event in stream:
            if isinstance(event, PartStartEvent):
                is_hiding = isinstance(event.part, TextPart) and event.part == self._failed_call()
            if not (is_hiding and isinstance(event, PartStartEvent | PartDeltaEvent | PartEndEvent)):
                yield event

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        if response.provider_name != "groq" or "finish_reason" in (response.provider_details or {}):
            return response
        failed = self._failed_call()
        if isinstance(failed, ToolCallPart):
            # The call is whole, and its check tells the model what is wrong with it.
            return replace(response, finish_reason="tool_call")
        shown = response.parts[:-1] if isinstance(failed, TextPart) else response.parts
        if all(isinstance(part, ThinkingPart) for part in shown):
            # The error may quote no call. pydantic-ai asks again after a response that says nothing.
            return replace(response, parts=shown, finish_reason="stop")
        if failed:
            # A second attempt would repeat what the user has read.
            raise _unreadable_call()
        return response

    async def on_model_request_error(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, error: Exception
    ) -> ModelResponse:
        if getattr(root_cause(error), "provider_error_code", None) == "tool_use_failed":
            raise RetryModelRequest() if request_context.attempt == 1 else _unreadable_call() from error
        raise error

    def _failed_call(self) -> object:
        """Nothing public tells this part from the last piece of a stream that was cut."""
        parts = getattr(self._model and self._model.stream, "_parts_manager", None)
        return parts and parts.get_part_by_vendor_id("tool_use_failed")


def _unreadable_call() -> Exception:
    return UnexpectedModelBehavior("Groq could not read the model's tool call (tool_use_failed).")


class _GroqModel(WrapperModel):
    stream: StreamedResponse | None = None

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        sent = [_without_reasoning(message) for message in messages]
        async with self.wrapped.request_stream(sent, model_settings, model_request_parameters, run_context) as stream:
            self.stream = stream
            yield stream


def _without_reasoning(message: ModelMessage) -> ModelMessage:
    """pydantic-ai would send it back as `<think>` text, which a model then copies into its answers."""
    if not (isinstance(message, ModelResponse) and message.provider_name == "groq"):
        return message
    return replace(message, parts=[part for part in message.parts if not isinstance(part, ThinkingPart)])
