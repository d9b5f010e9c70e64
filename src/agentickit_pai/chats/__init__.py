"""Chats that the server keeps, over a pydantic-ai `ConversationStore`."""

from .chats import Chats
from .counters import StoreCounters
from .entries import Claim
from .keys import ChatKey
from .opening import open_store
from .running.following import Follower

__all__ = ["ChatKey", "Chats", "Claim", "Follower", "StoreCounters", "open_store"]
