"""One request's share of a turn: the pydantic-ai run, and what is added to it for a page."""

from .copilot import Copilot
from .run import Turn

__all__ = ["Copilot", "Turn"]
