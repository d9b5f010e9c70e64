"""For chats that the page holds: a server tool that has finished does not run again when the page retries."""

from .approved import ApprovedCalls
from .finished import FinishedCalls, owner_of
from .stores import open_results

__all__ = ["ApprovedCalls", "FinishedCalls", "open_results", "owner_of"]
