"""What becomes of a call: its states, its question, its result, and the journal that lets it run at most once."""

from .display import ToolDisplay
from .journal import CallResult, Journal
from .open_calls import CallEnded, OpenCalls, OutcomeUnknown, ToolCrashed
from .questions import Approval, Question
from .states import Event, Outcome, State

__all__ = [
    "Approval",
    "CallEnded",
    "CallResult",
    "Event",
    "Journal",
    "OpenCalls",
    "Outcome",
    "OutcomeUnknown",
    "Question",
    "State",
    "ToolCrashed",
    "ToolDisplay",
]
