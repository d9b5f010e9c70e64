"""Makes anydoc count and mark a Word document's lists as Word does."""

from collections.abc import Iterator
from itertools import islice

from . import marks
from .package import Element, Package, attribute, child, children, every, remove, text_in

# anydoc skips an empty paragraph, even one whose number is all that a table's cell shows.
_WORD_JOINER = "\u2060"

_Pair = tuple[str | None, str | None]


def join_continued_lists(package: Package, body: Element) -> None:
    """Lists with one definition count on from each other, unless one overrides it."""
    counts_as: dict[str | None, str | None] = {}
    first_with: dict[str | None, str | None] = {}
    for each in (each for part in package.related_xml(package.main, "numbering") for each in children(part, "num")):
        if child(each, "lvlOverride") is None:
            name = attribute(each, "numId")
            counts_as[name] = first_with.setdefault(attribute(child(each, "abstractNumId"), "val"), name)
    for part in (body, *package.related_xml(package.main, "styles")):
        for reference in every(part, "numId"):
            for key, name in reference.items():
                reference.set(key, counts_as.get(name) or name)


def remove_deleted_paragraphs(body: Element) -> None:
    """anydoc would keep a number for each."""
    for paragraph in _paragraphs_with(body, "del", "moveFrom"):
        is_deleted = any(child(paragraph, "pPr", "rPr", name) is not None for name in ("del", "moveFrom"))
        if is_deleted and all(
            next(each.iterancestors("{*}moveFrom"), None) is not None for each in every(paragraph, "t")
        ):
            remove(paragraph)


def prefixes_of_items(package: Package, body: Element) -> dict[Element, str]:
    """Returns the text to put at the start of paragraphs."""
    bullets = dict(each for part in package.related_xml(package.main, "numbering") for each in _bullets_in(part))
    prefixes: dict[Element, str] = {}
    for paragraph in _paragraphs_with(body, "numPr"):
        properties = child(paragraph, "pPr")
        if (name := attribute(child(properties, "numPr", "numId"), "val")) not in (None, "0"):
            level = attribute(child(properties, "numPr", "ilvl"), "val") or "0"
            if tick := marks.tick(*bullets.get((name, level), (None, None))):
                prefixes[paragraph] = f"{tick} "
            elif not text_in(paragraph):
                prefixes[paragraph] = _WORD_JOINER
    return prefixes


def _paragraphs_with(body: Element, *names: str) -> list[Element]:
    found = (paragraph for each in every(body, *names) for paragraph in islice(each.iterancestors("{*}p"), 1))
    return list(dict.fromkeys(found))


def _bullets_in(numbering: Element) -> Iterator[tuple[_Pair, _Pair]]:
    """Yields a list's id and level, and its bullet and that bullet's font."""
    definitions = {attribute(each, "abstractNumId"): each for each in children(numbering, "abstractNum")}
    for each in children(numbering, "num"):
        for level in children(definitions.get(attribute(child(each, "abstractNumId"), "val")), "lvl"):
            bullet, font = attribute(child(level, "lvlText"), "val"), attribute(child(level, "rPr", "rFonts"), "ascii")
            yield (attribute(each, "numId"), attribute(level, "ilvl")), (bullet, font)
