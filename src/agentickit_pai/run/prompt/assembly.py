"""Assembles each model request: the instructions in their order, page state in its places, and the settings."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any

from pydantic_ai import InstructionPart, ModelMessage, ModelSettings, RunContext
from pydantic_ai.models import Model, ModelRequestContext, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel

from ...capability import Capability
from ...models.adapted import ModelAdapter
from ...models.choice import models_in, unwrap
from ...models.compat.empty_lists import with_empty_lists_written
from ...models.compat.ollama import is_ollama
from ...models.compat.withdrawals import without_withdrawals
from ...usage import Meter
from ..compaction.window import Window
from ..copilot import Copilot
from ..input import RunInput
from .advice import with_skill_after_an_empty_reply
from .page_state import StatePlacer
from .state_text import with_page_state


@dataclass
class Prompt(Capability):
    copilot: Copilot
    run_input: RunInput
    state: StatePlacer
    window: Window
    meter: Meter
    adapter: ModelAdapter
    adds_cache_point: bool = False

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        parameters = request_context.model_request_parameters
        instructions = self._instructions(parameters.instruction_parts or [])
        request_context.model_request_parameters = replace(parameters, instruction_parts=instructions)
        return request_context

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        """This hook comes again for each model that a capability falls back to."""
        model, given = request_context.model, request_context.model_settings or {}
        request_context.model_settings = self.adapter.shared_settings(model, given)
        self.adds_cache_point = any(
            self.adapter.settings_for(each, given).get("cache") is True for each in models_in(model)
        )
        return request_context

    def get_wrapper_model(self, model: Model) -> Model:
        return _PromptedModel(model, self)

    def _instructions(self, agents: Sequence[InstructionPart]) -> list[InstructionPart]:
        # Providers put what is static first, so what follows a dynamic part must count as dynamic to keep its place.
        is_dynamic = any(part.dynamic for part in agents)
        before = [InstructionPart(self.copilot.system)] if self.copilot.system else []
        after = "\n\n".join(
            filter(None, [self.run_input.skills and self.run_input.skills.prompt, *self.run_input.instructions])
        )
        parts = [*before, *agents, *([InstructionPart(after, dynamic=is_dynamic)] if after else [])]
        if len(parts) > 1 and not is_dynamic and all(part.on_change == "rewrite" for part in parts):
            # They make one system message, which is all that some servers take.
            return [InstructionPart(InstructionPart.join(parts) or "")]
        return parts


class _PromptedModel(WrapperModel):
    """No hook comes after compaction, so a summary would hold page state that a hook had placed, or drop it."""

    def __init__(self, wrapped: Model, prompt: Prompt) -> None:
        super().__init__(wrapped)
        self._prompt = prompt
        self._adapted = prompt.adapter.adapted(wrapped)

    def prepare_messages(
        self, messages: list[ModelMessage], model_request_parameters: ModelRequestParameters | None = None
    ) -> list[ModelMessage]:
        prompt, parameters = self._prompt, model_request_parameters or ModelRequestParameters()
        messages = without_withdrawals(messages, listed={tool.name for tool in parameters.function_tools})
        messages = with_empty_lists_written(messages)
        prompt.window.send(messages, parameters)
        is_small, run_input, places = is_ollama(unwrap(self)), prompt.run_input, prompt.state.places(messages)
        placed = with_page_state(
            messages, places, run_input.turns, advises=is_small, adds_cache_point=prompt.adds_cache_point
        )
        if is_small:
            placed = with_skill_after_an_empty_reply(placed, run_input.skills)
        return self._adapted.prepare_messages(placed, model_request_parameters)

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        prompt = self._prompt
        opening = self._adapted.request_stream(messages, model_settings, model_request_parameters, run_context)
        async with prompt.meter.stream(opening, self, prompt.window.count_sent) as stream:
            yield stream
        for model in models_in(self):
            if model.system == stream.provider_name:
                prompt.copilot.cut_prompts.check(model, stream.usage.input_tokens, prompt.window.count_sent)
