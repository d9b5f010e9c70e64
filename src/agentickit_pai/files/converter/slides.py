"""A PowerPoint deck as Markdown, with each slide under its number."""

import sys
from collections.abc import Iterator
from copy import deepcopy
from xml.sax.saxutils import escape

import anydoc
from lxml import etree

from ..problems import Problem
from . import marks
from .drawings import drop_misread_series, objects_in, spell_out
from .package import Element, Package, attribute, child, children, every, is_true, remove, text_in
from .result import Converted

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
# Shapes within half an inch of each other are read as one row. An inch is 914,400 of these units.
_ROW_HEIGHT = 457_200


def read_slides(package: Package) -> Converted:
    names = package.related(package.main, "slide")
    listed = children(child(package.xml(package.main), "sldIdLst"), "sldId")
    problems: set[Problem] = set()
    for number, entry in enumerate(listed, start=1):
        slide = package.xml(name := names[attribute(entry, "id") or ""])
        (shapes,) = every(slide, "spTree")
        _arrange(shapes)
        if notes := dict.fromkeys(objects_in(slide).values()):
            problems.add(Problem.PICTURES)
        drop_misread_series(package, name)
        shapes.extend(_fixed_text(package, name))
        for part in (slide, *package.related_xml(name, "notesSlide", "diagramData")):
            spell_out(part)
        shapes.extend(_box(shapes, text) for text in (*notes, *_comments(package, name)))
        hidden = " (hidden)" if _is_off(slide.get("show")) else ""
        shapes.insert(0, _box(shapes, f"Slide {number}{hidden}", is_title=True))
    return Converted(anydoc.to_markdown_bytes(package.to_bytes(), "pptx"), problems)


def _arrange(shapes: Element) -> None:
    """Leaves the shapes that are shown, in the order of reading. A file has them from back to front."""
    for properties in every(shapes, "cNvPr"):
        if is_true(properties.get("hidden")):
            remove(next(next(properties.iterancestors()).iterancestors()))
    for placeholder in every(shapes, "ph"):
        # anydoc skips a footer and a date, but not a plain box.
        if placeholder.get("type") in ("ftr", "dt"):
            remove(placeholder)
    shapes[:] = sorted(shapes, key=_place_of)


def _place_of(shape: Element) -> tuple[int, int]:
    """A placeholder has its place from the layout, and comes first."""
    offset = next(shape.iter("{*}off"), None)
    if offset is None or every(shape, "ph"):
        return -sys.maxsize, 0
    return round(int(offset.get("y", "0")) / _ROW_HEIGHT), int(offset.get("x", "0"))


def _comments(package: Package, slide: str) -> Iterator[str]:
    for comment in (each for part in package.related_xml(slide, "comments") for each in children(part, "cm")):
        for each in (comment, *every(comment, "reply")):
            body = child(each, "txBody")
            yield marks.comment(each.findtext("{*}text", "") if body is None else text_in(body))


def _is_off(value: str | None) -> bool:
    return value in ("0", "false")


def _fixed_text(package: Package, slide: str) -> Iterator[Element]:
    """Yields the text that a slide's layout and master put on it, such as "Prices exclude VAT"."""
    name: str | None = slide
    for kind in ("slideLayout", "slideMaster"):
        if _is_off(package.xml(name).get("showMasterSp")) or not (
            name := next(iter(package.related(name, kind).values()), None)
        ):
            return
        shapes = every(package.xml(name), "sp")
        yield from (deepcopy(shape) for shape in shapes if text_in(shape) and not every(shape, "ph"))


def _box(like: Element, text: str, *, is_title: bool = False) -> Element:
    placeholder = '<ph type="title"/>' if is_title else ""
    return etree.fromstring(
        f'<sp xmlns="{etree.QName(like).namespace}" xmlns:a="{_DRAWING}"><nvSpPr><nvPr>{placeholder}</nvPr></nvSpPr>'
        f"<txBody><a:p><a:r><a:t>{escape(text)}</a:t></a:r></a:p></txBody></sp>"
    )
