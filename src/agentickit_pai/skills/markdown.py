"""A Markdown file's lines, each with what its place in the file makes of it."""

import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from .problems import UnreadableError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    heading: int = 0
    """Its level, if the line is a heading."""
    fenced: bool = False


@cache
def _block_parser() -> "MarkdownIt":
    """It is imported late, since an app may have no skills."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable("inline")


def read_lines(source: list[str], *, skip: int = 0) -> list[Line]:
    """The lines after the first `skip`, without block comments: those are the authors' notes to each other."""
    lines = {at: Line(skip + at + 1, text.rstrip()) for at, text in enumerate(source[skip:])}
    for token, following in pairwise([*_block_parser().parse("\n".join(source[skip:])), None]):
        if not token or not token.map:
            continue
        span = range(*token.map)
        if token.type == "fence":
            lines.update({at: replace(lines[at], fenced=True) for at in span})
        # A rule under a loosely written table would make a heading of its rows.
        elif token.type == "heading_open" and following and (token.markup[0] == "#" or "|" not in following.content):
            lines[span[0]] = replace(lines[span[0]], heading=int(token.tag[1]))
        elif token.type == "html_block" and token.level == 0 and token.content.lstrip().startswith("<!--"):
            if "-->" not in token.content:
                raise UnreadableError(lines[span[0]].number, "The comment that starts here never ends. Add -->.")
            last = [lines.pop(at) for at in span][-1]
            if rest := _COMMENT.sub("", token.content).strip():
                lines[span[-1]] = replace(last, text=rest)
    return [lines[at] for at in sorted(lines)]


def join_lines(lines: list[Line]) -> str:
    """The text for the model, where a run of blank lines would only cost tokens."""
    kept = [line.text for above, line in pairwise([Line(0, ""), *lines]) if line.text or line.fenced or above.text]
    return "\n".join(kept).rstrip()


def first_paragraph(lines: list[Line]) -> str:
    """The first run of prose, or failing that the first heading."""
    words: list[str] = []
    for line in lines:
        if not line.heading and not line.fenced and line.text.strip("-=*_ "):
            words += line.text.split()
        elif words:
            break
    return " ".join(words) or next((line.text.strip("# ") for line in lines if line.heading), "")
