"""The agent and our capabilities. A run takes pydantic-ai messages and yields events. It knows no frame or socket."""

from .browser_tools import BrowserTool
from .copilot import Copilot
from .edit_check import check_edits
from .history import History, HistoryBuilder
from .input import RunInput
from .page_state import PageState, StateEntry
from .run import Run
from .summary import Summary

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
