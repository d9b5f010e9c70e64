"""The ids that a chat's server tools gave. The test's server will give others, so it cannot assert on them."""

import json
import re

from ...chats.transcripts import Transcript

UUID = r"[0-9a-f]{8}-[0-9a-f-]{27}"
_NAME_OF_AN_ID = re.compile(r"(?:^|[_-])(?i:(?:uu)?ids?)$|[a-z]I[dD]s?$")


class ServerIds:
    def __init__(self, chat: Transcript) -> None:
        results = [call.output for turn in chat.turns for call in turn.calls if call.place == "server"]
        self._results = json.dumps(results, ensure_ascii=False)
        self._typed = "\n".join(turn.message for turn in chat.turns)

    @property
    def has_a_uuid(self) -> bool:
        return bool(re.search(UUID, self._results))

    def has(self, name: str, value: object) -> bool:
        """Returns whether an argument of this name is such an id. One that the user typed will be typed again."""
        if type(value) not in (str, int) or not (text := str(value)):
            return False
        word = re.compile(rf"(?<![\w-]){re.escape(text)}(?![\w-])")
        is_an_id = _NAME_OF_AN_ID.search(name) or re.fullmatch(UUID, text)
        return bool(is_an_id and word.search(self._results) and not word.search(self._typed))
