"""A PowerPoint deck as Markdown, with each slide under its number."""

from collections.abc import Iterator
from copy import deepcopy
from xml.sax.saxutils import escape

import anydoc
from lxml import etree

from ..problems import Problem
from . import marks
from .package import Element, Package, attribute, child, children, every, is_true, remove, text_in
from .result import Converted

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"


def read_slides(package: Package) -> Converted:
    names = package.related(package.main, "slide")
    listed = children(child(package.xml(package.main), "sldIdLst"), "sldId")
    has_pictures = False
    for number, entry in enumerate(listed, start=1):
        slide = package.xml(name := names[attribute(entry, "id") or ""])
        (shapes,) = every(slide, "spTree")
        for properties in every(shapes, "cNvPr"):
            if is_true(properties.get("hidden")):
                remove(next(next(properties.iterancestors()).iterancestors()))
        if pictures := every(slide, "blip", "contentPart", "oleObj"):
            shapes.append(_box(shapes, marks.PICTURE))
        has_pictures |= bool(pictures)
        shapes.extend(_fixed_text(package, name))
        for placeholder in every(shapes, "ph"):
            # anydoc skips a footer and a date, but not a plain box.
            if placeholder.get("type") in ("ftr", "dt"):
                remove(placeholder)
        for part in (slide, *package.related_xml(name, "notesSlide", "diagramData")):
            spell_out(part)
        for comment in (each for part in package.related_xml(name, "comments") for each in children(part, "cm")):
            shapes.append(_box(shapes, marks.comment(comment.findtext("{*}text") or text_in(comment))))
        hidden = " (hidden)" if slide.get("show") in ("0", "false") else ""
        shapes.insert(0, _box(shapes, f"Slide {number}{hidden}", is_title=True))
    text = anydoc.to_markdown_bytes(package.to_bytes(), "pptx")
    return Converted(text, {Problem.PICTURES} if has_pictures else set())


def spell_out(drawing: Element) -> None:
    """The text boxes of a workbook have the same XML."""
    for run in every(drawing, "r"):
        if (text := child(run, "t")) is None or (properties := child(run, "rPr")) is None:
            continue
        words = text.text or ""
        font = child(properties, "sym" if marks.UNKNOWN_SYMBOLS.search(words) else "latin")
        words = marks.in_font(words, attribute(font, "typeface"))
        if height := float(properties.get("baseline", "0").rstrip("%")):
            words = marks.at_position(words, "superscript" if height > 0 else "subscript")
        text.text = words


def _fixed_text(package: Package, slide: str) -> Iterator[Element]:
    """Yields the text that a slide's layout and master put on it, such as "Prices exclude VAT"."""
    for layout in package.related(slide, "slideLayout").values():
        for name in (layout, *package.related(layout, "slideMaster").values()):
            shapes = every(package.xml(name), "sp")
            yield from (deepcopy(shape) for shape in shapes if text_in(shape) and not every(shape, "ph"))
            if package.xml(name).get("showMasterSp") in ("0", "false"):
                break


def _box(like: Element, text: str, *, is_title: bool = False) -> Element:
    placeholder = '<ph type="title"/>' if is_title else ""
    return etree.fromstring(
        f'<sp xmlns="{etree.QName(like).namespace}" xmlns:a="{_DRAWING}"><nvSpPr><nvPr>{placeholder}</nvPr></nvSpPr>'
        f"<txBody><a:p><a:r><a:t>{escape(text)}</a:t></a:r></a:p></txBody></sp>"
    )
