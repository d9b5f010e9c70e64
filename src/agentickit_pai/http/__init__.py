"""The ASGI edge: it reads requests, starts runs, and writes their frames or an envelope."""

from .endpoint import PilotHandler
from .page_chats import PageChats

__all__ = ["PageChats", "PilotHandler"]
