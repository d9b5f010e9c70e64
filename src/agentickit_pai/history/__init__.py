"""From the chat that a page holds to one that every provider accepts."""

from .aliases import with_accepted_ids
from .page_state import STATE_PART, PageState
from .repair import History, Reader, repair

__all__ = ["STATE_PART", "History", "PageState", "Reader", "repair", "with_accepted_ids"]
