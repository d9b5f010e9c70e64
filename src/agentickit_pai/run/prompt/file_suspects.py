"""Which files to do without when a provider refuses a request. No provider says which one it could not take."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

_MOST_TRIED_ALONE = 4


class Suspect(Protocol):
    @property
    def is_pdf(self) -> bool: ...
    @property
    def size(self) -> int: ...


_File = TypeVar("_File", bound=Suspect)


def suspects(older: Sequence[_File], newest: Sequence[_File], *, is_too_long: bool) -> list[Sequence[_File]]:
    """Returns the groups to try without, each in its turn. Those that lose the least come first."""
    pdfs = sorted((file for file in (*older, *newest) if file.is_pdf), key=lambda file: -file.size)
    if is_too_long:
        # A PDF still goes as text. The user is asked to attach less sooner than have a new picture dropped.
        rest = [file for file in older if not file.is_pdf]
        groups = [pdfs[:1], pdfs, [*pdfs, *rest[: len(rest) // 2]], [*pdfs, *rest]]
    else:
        # The chat's files were taken before the newest came, so as many of the oldest may make room for them.
        oldest = [file for file in older if not file.is_pdf][: sum(not file.is_pdf for file in newest)]
        half = len(newest) // 2
        some = [[file] for file in newest] if len(newest) <= _MOST_TRIED_ALONE else [newest[half:], newest[:half]]
        groups = [pdfs[:1], oldest, *some, newest, [*older, *newest]]
    distinct = {frozenset(map(id, group)): group for group in groups if group}
    return list(distinct.values())
