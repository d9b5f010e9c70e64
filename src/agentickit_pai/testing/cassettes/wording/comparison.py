"""Compares a recorded request with one that a later release sends, apart from their wording."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..exchanges import Response
from .separation import Separated, separate
from .templates import DIGEST, Templates, Wording, merged, released

_NAME = re.compile(r'("name"\s*:\s*")([\w-]+)(?=")')


@dataclass(frozen=True)
class Comparison:
    recorded: Any
    sent: Any
    """The user's part of each request."""
    is_reworded: bool
    """If not, any difference is the user's, even one of spacing or order that these parts do not show."""
    new_names: Mapping[str, str]
    """Of the package's tools that were renamed."""

    @property
    def matches(self) -> bool:
        return self.is_reworded and json.dumps(self.recorded) == json.dumps(self.sent)

    def adapt(self, response: Response) -> Response:
        """The recorded model calls a tool by the name that it had then."""
        body = response.body
        return replace(response, body=_rename(body, self.new_names)) if isinstance(body, str) else response


class Comparer:
    def __init__(self, noted: Wording, current: Wording) -> None:
        """`noted` is where the cassette's wording differs from the first release's."""
        self._noted = noted
        self._current = current
        self._templates = Templates(merged(released(), noted, current))
        # A call stays in the history after its tool has left the page.
        self._names: dict[str, str] = {}
        self.is_another_wording = list(noted.get(DIGEST, released()[DIGEST])) != current[DIGEST]

    def compare(self, recorded: object, sent: object) -> Comparison:
        old, new = separate(recorded, self._templates), separate(sent, self._templates)
        names = self._names | _new_names(old, new)
        renamed = json.loads(_rename(json.dumps(old.users_part), names))
        is_reworded = old.wording != new.wording or (self.is_another_wording and bool(old.wording))
        comparison = Comparison(renamed, new.users_part, is_reworded, names)
        if comparison.matches:
            self._names = names
        return comparison

    def to_note(self, requests: Iterable[object], *, keeps_old_requests: bool) -> Wording:
        """What a later release will need to know about these requests, and cannot find in `released.yaml`."""
        used = {key for request in requests for key in separate(request, self._templates).keys}
        old = {DIGEST: released()[DIGEST], **self._noted} if keeps_old_requests else {}
        wording = merged(old, self._current)
        return {
            key: templates
            for key, templates in wording.items()
            if (key in used or (used and key == DIGEST)) and templates != released().get(key)
        }


def _new_names(old: Separated, new: Separated) -> dict[str, str]:
    names: dict[str, str] = {}
    for subject, before in old.tool_names.items():
        now = new.tool_names.get(subject, [])
        gone, added = [name for name in before if name not in now], [name for name in now if name not in before]
        if len(gone) == len(added):
            names |= zip(gone, added, strict=True)
    return names


def _rename(text: str, names: Mapping[str, str]) -> str:
    return _NAME.sub(lambda match: match[1] + names.get(match[2], match[2]), text)
