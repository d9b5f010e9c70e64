"""The agent and our capabilities. A run takes pydantic-ai messages and yields events. It knows no frame or socket."""

from .compaction.summary import Summary
from .copilot import Copilot
from .input import RunInput
from .prompt.history import History, HistoryBuilder
from .prompt.page_state import PageState, StateEntry
from .run import Run
from .tools.browser_tools import BrowserTool
from .tools.edit_check import check_edits

__all__ = [
    "BrowserTool",
    "Copilot",
    "History",
    "HistoryBuilder",
    "PageState",
    "Run",
    "RunInput",
    "StateEntry",
    "Summary",
    "check_edits",
]
