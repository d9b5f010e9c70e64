"""Chats that the server keeps, over a pydantic-ai `ConversationStore`."""

from .chats import Chats
from .entries import Claim
from .following import Follower
from .keys import ChatKey, scope_of
from .opening import open_store

__all__ = ["ChatKey", "Chats", "Claim", "Follower", "open_store", "scope_of"]
