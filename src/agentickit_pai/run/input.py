"""All that is decided about a run before it starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_ai import ModelMessage

from ..models import NamedModel
from ..skills import Selection
from .browser_tools import BrowserTool
from .page_state import PageState


@dataclass(frozen=True, kw_only=True)
class RunInput:
    messages: Sequence[ModelMessage]
    model: NamedModel
    steps_left_in_turn: int
    approved: frozenset[str] = frozenset()
    """The calls of the last response that are to run first."""
    browser_tools: Mapping[str, BrowserTool] = field(default_factory=dict[str, BrowserTool])
    state: PageState = field(default_factory=PageState)
    instructions: Sequence[str] = ()
    skills: Selection | None = None
    provider_options: Mapping[str, Any] = field(default_factory=dict[str, Any])
    chat_id: str | None = None
