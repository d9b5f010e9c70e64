"""A store knows a chat by one id, so ours joins the user's and the page's."""

from dataclasses import dataclass
from urllib.parse import quote, unquote


def chat_id_of(conversation_id: str) -> str:
    return unquote(conversation_id.rpartition(":")[2])


@dataclass(frozen=True)
class ChatKey:
    scope: str
    chat_id: str
    user: str = ""
    """The user's id. A new chat keeps it, since the scope holds only a digest."""

    @property
    def conversation_id(self) -> str:
        return f"{self.scope}:{quote(self.chat_id, safe='')}"
