"""The conversation as a log at INFO level, which pytest shows below a test that fails."""

import json
import logging
from collections.abc import Iterator, Sequence

from ...redaction import Redactor, keys_in_environment
from .replies import Call, name_of
from .values import Json

logger = logging.getLogger("agentickit_pai.testing")

_LONGEST_LINE = 500


class Transcript:
    def __init__(self) -> None:
        self._logged: set[tuple[object, ...]] = set()

    def add(self, messages: Sequence[Json]) -> None:
        """Logs what is new in the last two messages. Anything earlier was logged when it was new."""
        if not logger.isEnabledFor(logging.INFO):
            return
        redactor = Redactor(keys_in_environment())
        for message in messages[-2:]:
            for number, part in enumerate(message["parts"]):
                for line in _lines_of(message["role"], part, redactor):
                    if (key := (message.get("id"), part.get("toolCallId", number), line)) not in self._logged:
                        self._logged.add(key)
                        logger.info("%s%s", line[:_LONGEST_LINE], "…" * (len(line) > _LONGEST_LINE))


def _lines_of(role: str, part: Json, redactor: Redactor) -> Iterator[str]:
    def shown(value: object) -> str:
        """No text can start a line of its own, or reach the terminal as a control character."""
        text = json.dumps(redactor.value(value), ensure_ascii=False, default=repr)
        return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)

    if part["type"] == "text" and part["text"].strip():
        yield f"{role}: {shown(part['text'])}"
    elif part["type"] == "file":
        yield f"{role} attaches {shown(part.get('filename') or part.get('mediaType'))}"
    elif "toolCallId" in part and part.get("state") != "input-streaming":
        call, name = Call.of(part), shown(name_of(part))[1:-1]
        yield f"assistant calls {name} {shown(call.input)}"
        if part.get("approval", {}).get("approved"):
            yield f"user approves {name}"
        if call.error is not None:
            yield f"{name} fails: {shown(call.error)}"
        elif "output" in part or call.output is not None:
            yield f"{name} returns {shown(call.output)}"
