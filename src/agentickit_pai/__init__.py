"""The copilot endpoint: a React page's state, actions and forms, served by pydantic-ai."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api.toolset import ApiToolset
    from .calls.progress import Progress
    from .chats.archive import ChatList
    from .chats.transcripts import ChatSummary, Transcript
    from .handler import create_pilot_handler
    from .http.endpoint import PilotHandler
    from .limits import Limits
    from .tracing.tail import LiveTail

__all__ = [
    "ApiToolset",
    "ChatList",
    "ChatSummary",
    "Limits",
    "LiveTail",
    "PilotHandler",
    "Progress",
    "Transcript",
    "create_pilot_handler",
]

_HOMES = {
    "ApiToolset": ".api.toolset",
    "ChatList": ".chats.archive",
    "ChatSummary": ".chats.transcripts",
    "Limits": ".limits",
    "LiveTail": ".tracing.tail",
    "PilotHandler": ".http.endpoint",
    "Progress": ".calls.progress",
    "Transcript": ".chats.transcripts",
    "create_pilot_handler": ".handler",
}


if not TYPE_CHECKING:
    # pydantic-ai takes a second or two to import, which the command line and the pytest plugin should not pay.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__
