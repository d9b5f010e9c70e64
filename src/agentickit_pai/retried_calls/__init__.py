"""For chats that the page holds: a server tool that has finished does not run again when the page retries."""

from .finished import FinishedCalls
from .stores import ResultStore, open_results

__all__ = ["FinishedCalls", "ResultStore", "open_results"]
