"""Chats that the server keeps, over a pydantic-ai `ConversationStore`."""

from .chats import Chats
from .keys import ChatKey, scope_of
from .opening import open_store

__all__ = ["ChatKey", "Chats", "open_store", "scope_of"]
