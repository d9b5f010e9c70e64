"""A store knows a chat by one id, so ours joins the user's and the page's."""

from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import quote, unquote

PREFIX = "pilot:"


def scope_of(user: str) -> str:
    """A digest has one length and no separator in it, whatever the app's ids are like."""
    return PREFIX + sha256(user.encode(errors="surrogatepass")).hexdigest()


def chat_id_of(conversation_id: str) -> str:
    return unquote(conversation_id.rpartition(":")[2])


@dataclass(frozen=True)
class ChatKey:
    scope: str
    chat_id: str

    @property
    def conversation_id(self) -> str:
        return f"{self.scope}:{quote(self.chat_id, safe='')}"
