"""From a run's events to frames that every page accepts. Nothing here does I/O."""

from .calls import Calls
from .frames import Frame, Translator
from .steps import Reply

__all__ = ["Calls", "Frame", "Reply", "Translator"]
