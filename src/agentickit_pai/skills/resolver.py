"""The rows of RESOLVER.md.

They are read a line at a time. A Markdown parser ends a table at a blank line or a missing rule, and would
silently drop rows that their author can plainly see.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .markdown import Line
from .references import Paths, path_key
from .triggers import split_triggers

_ALWAYS_ON = re.compile(r"(?<!not )(?<![a-z])always[\W_]*on(?![a-z])", re.IGNORECASE)
_LIST_ITEM = re.compile(r"\s*([-*+]|\d+[.)])\s")
_BAR = re.compile(r"(?<!\\)[|｜]")
_TRIGGER_HEADER = re.compile(r"\W*triggers?( (words|phrases?))?\W*", re.IGNORECASE)
_RULE = re.compile(r"[\s:–—-]*")


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]
    heading: str
    always_on: bool
    trigger_column: int | None
    """Known when the table's header names it."""
    is_header: bool
    """True of the rule below the header too."""


@dataclass(frozen=True)
class Route:
    """A row's word on one file."""

    line: int
    path: str
    """Empty when the row has triggers and points nowhere."""
    always_on: bool
    triggers: tuple[str, ...]


def read_routes(lines: list[Line], paths: Paths, names: Mapping[str, str]) -> Iterator[Route]:
    """A cell points at a file by its path, or at a skill by one of `names`."""
    for row in read_rows(lines):
        if not row.is_header:
            yield from _routes(row, paths, names)


def _routes(row: Row, paths: Paths, names: Mapping[str, str]) -> list[Route]:
    targets: list[str] = []
    trigger_cell, points = None, False
    for column, cell in enumerate(row.cells):
        mentions = [] if column == row.trigger_column else list(paths.mentions(cell, source=""))
        named = names.get(path_key(cell).strip("`*/ ")) if column != (row.trigger_column or 0) else None
        if mentions or named:
            points = True
            targets += [named] if named else [target for mention in mentions for target in mention.targets]
        elif trigger_cell is None and row.trigger_column in (None, column):
            trigger_cell = cell
    # A table that names no triggers may be there for the model alone, such as a glossary.
    if not points and trigger_cell and (row.trigger_column is not None or trigger_cell[0] in '"“'):
        targets = [""]
    triggers = () if row.always_on else tuple(split_triggers(trigger_cell or ""))
    return [Route(row.line, target, row.always_on, triggers) for target in dict.fromkeys(targets)]


def read_rows(lines: list[Line]) -> Iterator[Row]:
    heading, always_on_level, trigger_column = "", 0, None
    for line in lines:
        if line.heading:
            heading, trigger_column = line.text.strip("# "), None
            if line.heading <= max(always_on_level, 2) or not always_on_level:
                always_on_level = line.heading if _ALWAYS_ON.search(heading) else 0
        elif line.fenced:
            continue
        elif _BAR.search(line.text):
            cells = _cells(line.text)
            header = next((at for at, cell in enumerate(cells) if _TRIGGER_HEADER.fullmatch(cell)), None)
            is_header = header is not None and not any(sign in line.text for sign in '"“`/')
            trigger_column = header if is_header else trigger_column
            is_header = is_header or all(map(_RULE.fullmatch, cells))
            yield Row(line.number, cells, heading, bool(always_on_level), trigger_column, is_header)
        elif always_on_level and (item := _LIST_ITEM.match(line.text)):
            yield Row(line.number, ("", line.text[item.end() :]), heading, True, 0, False)


def _cells(text: str) -> tuple[str, ...]:
    cells = [cell.strip().replace("\\|", "|") for cell in _BAR.split(text.strip())]
    return tuple(cells[not cells[0] : len(cells) - (not cells[-1])])
