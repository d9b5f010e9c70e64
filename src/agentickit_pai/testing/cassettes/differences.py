"""What was recorded and what is sent now, as a diff that fits on a screen."""

from collections.abc import Iterable
from difflib import unified_diff
from itertools import groupby, islice

from .files import as_yaml

_MOST_LINES = 60
_LONGEST_LINE = 240


def difference(pairs: Iterable[tuple[object, object]]) -> str:
    """Each request repeats the chat so far, so a hunk is left out if earlier pairs have shown all of its changes."""
    lines: list[str] = []
    for recorded, sent in pairs:
        earlier = set(lines)
        for hunk in _hunks(recorded, sent):
            if any(line[0] != " " and line not in earlier for line in hunk):
                lines += ["@@", *hunk]
    shown = [_shortened(line, lines) for line in lines[:_MOST_LINES]]
    more = [f"… and {len(lines) - _MOST_LINES} more lines"] if len(lines) > _MOST_LINES else []
    return "\n".join(["--- recorded", "+++ sent now", *shown, *more])


def _hunks(recorded: object, sent: object) -> list[list[str]]:
    old, new = (as_yaml(each).split("\n") for each in (recorded, sent))
    # The first two lines name the files.
    lines = islice(unified_diff(old, new, lineterm="", n=2), 2, None)
    return [list(hunk) for is_header, hunk in groupby(lines, lambda line: line.startswith("@@")) if not is_header]


def _shortened(line: str, lines: list[str]) -> str:
    """A long line is cut down to where its two versions differ. A state entry, for one, is a single line."""
    if len(line) <= _LONGEST_LINE:
        return line
    other = {"+": "-", "-": "+"}.get(line[0])
    shared = max((_shared_length(line[1:], each[1:]) for each in lines if each[0] == other), default=0)
    start = max(1, shared - _LONGEST_LINE // 3)
    end = start + _LONGEST_LINE
    return f"{line[0]}{'…' * (start > 1)}{line[start:end]}{'…' * (end < len(line))}"


def _shared_length(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
