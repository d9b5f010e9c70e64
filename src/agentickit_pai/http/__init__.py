"""The ASGI edge: it reads requests, starts runs, and writes their frames or an envelope."""

from .endpoint import PilotHandler
from .page_chats import PageChats
from .sign_in import SignIn
from .stored_chats import StoredChats

__all__ = ["PageChats", "PilotHandler", "SignIn", "StoredChats"]
