"""An OpenDocument file as Markdown."""

from typing import cast

import anydoc
from lxml import etree

from ..problems import Problem
from . import marks
from .package import Element, Package, attribute, child, children, every, remove
from .result import Converted

_TEXT = "urn:oasis:names:tc:opendocument:xmlns:text:1.0"
_CONTENT = "content.xml"
# Each takes several elements, so fewer fit in the memory than of a workbook's.
_MOST_CELLS = 100_000


def read_open_document(package: Package, kind: anydoc.Format, most_cells: int) -> Converted:
    content, is_cut = _start_of(package, min(most_cells, _MOST_CELLS))
    styles = every(content, "style")
    hidden = {attribute(s, "name") for s in styles if attribute(child(s, "table-properties"), "display") == "false"}
    for table in every(content, "table"):
        if hidden and attribute(table, "style-name") in hidden:
            remove(table)
    _empty_hidden_text(content)
    # anydoc would run a comment's author, date and words into the text around it.
    for comment in every(content, "annotation"):
        words = " ".join("".join(paragraph.itertext()) for paragraph in children(comment, "p"))
        text = f"{marks.comment(words, comment.findtext('{*}creator'))} "
        comment.clear(keep_tail=True)
        is_in_text = next(comment.iterancestors("{*}p", "{*}h"), None) is not None
        comment.tag, comment.text = f"{{{_TEXT}}}{'span' if is_in_text else 'p'}", text
    package.replace(_CONTENT, etree.tostring(content, encoding="utf-8"))
    problems = {Problem.PLAIN_TEXT, Problem.CUT} if is_cut else {Problem.PLAIN_TEXT}
    return Converted(anydoc.to_markdown_bytes(package.to_bytes(), kind), problems)


def _empty_hidden_text(content: Element) -> None:
    styles = every(content, "style")
    hidden = {attribute(s, "name") for s in styles if attribute(child(s, "text-properties"), "display") == "none"}
    for element in every(content, "span", "p", "h") if hidden else ():
        if attribute(element, "style-name") in hidden:
            element.clear(keep_tail=True)
    for section in every(content, "section"):
        if attribute(section, "display") == "none":
            remove(section)


def _start_of(package: Package, most_cells: int) -> tuple[Element, bool]:
    """Returns the content up to that many cells, and whether there was more. anydoc refuses a large sheet."""
    rows = etree.iterparse(package.open(_CONTENT), tag="{*}table-row", resolve_entities=False)
    for _, row in rows:
        if (most_cells := most_cells - len(row)) < 0:
            # The parser has read ahead.
            for element in (row, *row.iterancestors()):
                for later in list(element.itersiblings()):
                    remove(later)
            return row.getroottree().getroot(), True
    return cast(Element, rows.root), False
