"""What the model is sent: the system prompt in its order, page state in its places, and settings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from pydantic_ai import InstructionPart, ModelSettings, RunContext
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.models import ModelRequestContext

from ..models.choice import unwrap
from ..models.defaults import with_defaults
from .aliases import with_accepted_ids
from .copilot import Copilot
from .input import RunInput
from .page_state import StatePlacer


@dataclass
class Prompt(AbstractCapability[Any]):
    copilot: Copilot
    given: RunInput
    state: StatePlacer

    def get_ordering(self) -> CapabilityOrdering:
        # The agent's own capabilities have had their say by then, a history processor for one.
        return CapabilityOrdering(position="innermost")

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        model = unwrap(request_context.model)
        settings = with_defaults(
            {**(request_context.model_settings or {}), **self.given.provider_options},
            model,
            first_event_seconds=self.copilot.limits.first_event_seconds,
        )
        parameters = request_context.model_request_parameters
        instructions = self._instructions(parameters.instruction_parts or [])
        request_context.model_request_parameters = replace(parameters, instruction_parts=instructions)
        request_context.model_settings = cast(ModelSettings, settings)
        messages = self.state.place(request_context.messages, mark_cache=settings.get("cache") is True)
        request_context.messages = with_accepted_ids(messages, model.system)
        return request_context

    def _instructions(self, agents: Sequence[InstructionPart]) -> list[InstructionPart]:
        # Providers put what is static first, so what follows a dynamic part must count as dynamic to keep its place.
        is_dynamic = any(part.dynamic for part in agents)
        before = [InstructionPart(self.copilot.system)] if self.copilot.system else []
        after = "\n\n".join(filter(None, [self.given.skills and self.given.skills.prompt, *self.given.instructions]))
        parts = [*before, *agents, *([InstructionPart(after, dynamic=is_dynamic)] if after else [])]
        if len(parts) > 1 and not is_dynamic and all(part.on_change == "rewrite" for part in parts):
            # One system message, which is all that some servers take.
            return [InstructionPart(InstructionPart.join(parts) or "")]
        return parts
