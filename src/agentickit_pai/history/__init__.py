"""From the chat that a page holds to one that every provider accepts."""

from .aliases import with_accepted_ids
from .enclosures import ENCLOSURE_PART, enclose
from .page_state import STATE_PART, PageState
from .repair import History, Reader, repair

__all__ = ["ENCLOSURE_PART", "STATE_PART", "History", "PageState", "Reader", "enclose", "repair", "with_accepted_ids"]
