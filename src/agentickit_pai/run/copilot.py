"""The agent, models and options that all the requests of a handler share."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic_ai import FunctionToolset, ModelRetry, RunContext, Tool

from ..limits import Limits
from ..models import Models, NamedModel
from ..models.compat.ollama import CutPrompts
from ..models.provider_options import ProviderOptions
from ..runtime.timings import Timings
from ..skills import Selection, Skills
from .compaction.summary import Summary
from .hosted_agent import READ_SKILL, HostedAgent


@dataclass(kw_only=True)
class Copilot:
    hosted: HostedAgent
    models: Models
    system: str | None
    skills: Callable[[], Skills] | None
    get_provider_options: Callable[[], object] | None
    max_steps: int
    limits: Limits
    timings: Timings
    cut_prompts: CutPrompts = field(default_factory=CutPrompts)

    def select_skills(self, user_messages: Sequence[str], summary: Summary | None) -> Selection | None:
        return self.skills().select(user_messages, summary.skills if summary else ()) if self.skills else None

    async def provider_options(self, model: NamedModel) -> ProviderOptions:
        options = self.get_provider_options() if self.get_provider_options else None
        return ProviderOptions(await options if inspect.isawaitable(options) else options, model)

    @cached_property
    def skill_tools(self) -> FunctionToolset[Any]:
        async def read_skill(ctx: RunContext[Any], name: str) -> str:
            """Read a skill, or a file that a skill refers to, by its name."""
            skills = self.skills and self.skills()
            if name in ctx.available_tool_names and not (skills and skills.has(name)):
                raise ModelRetry(f"That is a tool, not a skill. Call {name} directly.")
            return skills.read(name) if skills else ""

        return FunctionToolset([Tool(read_skill, name=READ_SKILL)])
