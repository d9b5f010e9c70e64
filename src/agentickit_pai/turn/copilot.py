"""What every request shares."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic_ai import FunctionToolset, Tool

from ..agents import READ_SKILL, HostedAgent
from ..approvals import Desk
from ..limits import Limits
from ..models import Models
from ..skills import Skills


@dataclass(frozen=True, kw_only=True)
class Copilot:
    hosted: HostedAgent
    models: Models
    system: str | None
    skills: Callable[[], Skills] | None
    desk: Desk
    get_provider_options: Callable[[], object] | None
    max_steps: int
    limits: Limits

    @cached_property
    def skill_tools(self) -> FunctionToolset[Any]:
        async def read_skill(name: str) -> str:
            """Read a skill, or a file that a skill refers to, by its name."""
            return self.skills().read(name) if self.skills else ""

        return FunctionToolset([Tool(read_skill, name=READ_SKILL)])
