"""What an exported file leaves out: secrets, and the bytes of files."""

import re
from typing import Any, cast

from ...chats.transcripts import Transcript
from ...json_values import Json
from ...redaction import Redactor, keys_in_environment

SECRET = "[redacted]"
FILE = "[a file, left out]"
_SHORTEST_SECRET = 4
_DATA_URL = re.compile(r"data:[\w.+-]{1,100}/[\w.+-]{1,100}(?:;[\w=.-]{1,100}){0,5},[\w%+/=-]*", re.ASCII)
_IS_BASE64 = re.compile(r"(?=.*[0-9A-Z])[A-Za-z0-9+/_-]{1024,}={0,2}").fullmatch


class Privacy(Redactor):
    """A file is kept for longer than a span, so even a password that is a plain word is hidden wherever it appears."""

    def __init__(self, chat: Transcript) -> None:
        super().__init__(keys_in_environment(), mask=SECRET)
        self._secrets: set[str] = set()
        # A user may type a password some turns before a call shows what it is.
        for turn in (*chat.turns, *chat.rated_elsewhere):
            calls = [[call.input, call.output, call.error, dict(call.edits), call.reason] for call in turn.calls]
            self.value([turn.message, turn.reply, turn.rating and turn.rating.comment, calls])
        longest_first = sorted(self._secrets, key=len, reverse=True)
        self._known = re.compile(
            rf"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![A-Za-z0-9])"
        )

    def hide(self, secret: str) -> str:
        if len(secret) >= _SHORTEST_SECRET and secret not in SECRET:
            self._secrets.add(secret)
        return super().hide(secret)

    def cleaned(self, value: object) -> Any:
        return self._cleaned(self.value(value))

    def _cleaned(self, value: object) -> Any:
        match value:
            case {"kind": "binary", "data": str()}:
                return FILE
            case dict():
                return {key: self._cleaned(each) for key, each in cast(Json, value).items()}
            case list():
                return [self._cleaned(each) for each in cast(list[object], value)]
            case str():
                return FILE if _IS_BASE64(value) else self._known.sub(SECRET, _DATA_URL.sub(FILE, value))
            case _:
                return value
