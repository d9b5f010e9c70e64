"""All that is decided about a run before it starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from pydantic_ai import ModelMessage

from ..calls import Approval
from ..models import NamedModel
from ..models.provider_options import ProviderOptions
from ..skills import Selection
from .compaction.summary import Summary
from .prompt.page_state import PageState
from .tools.browser_tools import BrowserTool


@dataclass(frozen=True, kw_only=True)
class RunInput:
    messages: Sequence[ModelMessage]
    model: NamedModel
    steps_left_in_turn: int
    turns: frozenset[datetime] = frozenset()
    """These are the timestamps of the user's own messages."""
    summary: Summary | None = None
    """The messages begin with it."""
    is_held_by_the_page: bool = False
    """If the page holds the chat, it is sent each summary."""
    page_discards: bool = False
    """The page can take back text that it has shown."""
    is_crowded: bool = False
    """The page's request is near a limit, and a summary would let it post less."""
    approved: Mapping[str, Approval] = field(default_factory=dict[str, Approval])
    """These calls of the last response are to run first."""
    browser_tools: Mapping[str, BrowserTool] = field(default_factory=dict[str, BrowserTool])
    state: PageState = field(default_factory=PageState)
    instructions: Sequence[str] = ()
    skills: Selection | None = None
    provider_options: ProviderOptions = field(default_factory=ProviderOptions)
    chat_id: str | None = None
