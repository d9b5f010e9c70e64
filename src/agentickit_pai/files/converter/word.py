"""A Word document as Markdown."""

import re
from collections.abc import Iterator

import anydoc
from lxml import etree

from ..problems import Problem
from . import marks
from .package import Element, Package, attribute, child, children, every, is_on, text_in
from .result import Converted

_LIFTED = re.compile(r"[4-9]|[1-9]\d")
_EXPONENT = re.compile(r"[-−]?\d{1,2}")
_NOT_TEXT = ("blip", "imagedata", "contentPart", "altChunk")


def read_word(package: Package) -> Converted:
    (body,) = every(package.xml(package.main), "body")
    _add_headers_and_footers(package, body)
    styles = _Styles(package)
    comments = package.related_xml(package.main, "comments")
    has_pictures = False
    # The comments come first, so that their symbols are text by the time that they are quoted.
    for part in (*comments, body, *package.related_xml(package.main, "footnotes", "endnotes")):
        for run in list(part.iter(_tag(body, "r"))):
            _spell_out(run, styles)
        has_pictures |= _mark_pictures(part)
        _quote_comments(part, comments)
    text = anydoc.to_markdown_bytes(package.to_bytes(), "docx")
    return Converted(text, {Problem.PICTURES} if has_pictures else set())


class _Styles:
    def __init__(self, package: Package) -> None:
        parts = package.related_xml(package.main, "styles")
        self._by_id = {attribute(style, "styleId"): style for part in parts for style in children(part, "style")}
        self._inherited: dict[str | None, dict[str, Element]] = {None: {}}

    def properties_of(self, run: Element) -> dict[str, Element]:
        paragraph = next(run.iterancestors(_tag(run, "p")), None)
        own = _by_name(child(run, "rPr"))
        return self._of(child(paragraph, "pPr", "pStyle")) | self._of(own.get("rStyle")) | own

    def _of(self, reference: Element | None) -> dict[str, Element]:
        name = attribute(reference, "val")
        if name not in self._inherited:
            # A style that is based on itself ends here.
            self._inherited[name] = {}
            style = self._by_id.get(name)
            self._inherited[name] = self._of(child(style, "basedOn")) | _by_name(child(style, "rPr"))
        return self._inherited[name]


def _by_name(properties: Element | None) -> dict[str, Element]:
    return {} if properties is None else {etree.QName(each).localname: each for each in properties}


def _spell_out(run: Element, styles: _Styles) -> None:
    properties = styles.properties_of(run)
    if is_on(properties.get("vanish")):
        for content in run.iterchildren("{*}t", "{*}sym", "{*}drawing", "{*}pict"):
            run.remove(content)
        return
    font = attribute(properties.get("rFonts"), "ascii")
    position = attribute(properties.get("vertAlign"), "val")
    # A file that was made from a PDF lifts a digit by a distance.
    if _LIFTED.fullmatch(attribute(properties.get("position"), "val") or "") and _EXPONENT.fullmatch(text_in(run)):
        position = "superscript"
    for content in list(run):
        if (text := _text_of(content, font)) is None:
            continue
        text = marks.at_position(text, position)
        if content.tag == _tag(run, "t"):
            content.text = text
        elif content.tag == _tag(run, "fldChar"):
            # What is inside a field's instruction is not shown, so this goes before it.
            run.addprevious(_run(run, text))
        else:
            content.addnext(_text(run, text))


def _text_of(content: Element, font: str | None) -> str | None:
    match etree.QName(content).localname:
        case "t":
            return marks.in_font(content.text or "", font)
        case "noBreakHyphen":
            return "\u2011"
        case "sym":
            code = int(attribute(content, "char") or "20", 16)
            return marks.in_font(chr(code | 0xF000 if code < 0x100 else code), attribute(content, "font"))
        case "fldChar":
            return _value_of_field(child(content, "ffData"))
        case "pict":
            # A watermark is drawn along a path.
            return " ".join(path.get("string", "") for path in every(content, "textpath")) or None
        case _:
            return None


def _value_of_field(field: Element | None) -> str | None:
    if (box := child(field, "checkBox")) is not None:
        return "☒" if is_on(_first(box, "checked", "default")) else "☐"
    if entries := list(children(choice := child(field, "ddList"), "listEntry")):
        index = int(attribute(_first(choice, "result", "default"), "val") or 0)
        return attribute(entries[index], "val") if index < len(entries) else None
    return None


def _first(element: Element | None, *names: str) -> Element | None:
    return next((found for name in names if (found := child(element, name)) is not None), None)


def _mark_pictures(part: Element) -> bool:
    pictures = every(part, *_NOT_TEXT)
    runs = (next(each.iterancestors(_tag(part, "r")), each) for each in pictures)
    # A newer file has a picture twice in one run, the second time for older programs.
    for place in dict.fromkeys(runs):
        is_run = place.tag == _tag(part, "r")
        place.addprevious(_run(part, marks.PICTURE) if is_run else _paragraph(part, marks.PICTURE))
    return bool(pictures)


def _quote_comments(part: Element, comments: list[Element]) -> None:
    by_id = {attribute(comment, "id"): comment for each in comments for comment in each}
    for reference in every(part, "commentReference"):
        if (comment := by_id.get(attribute(reference, "id"))) is not None:
            reference.addnext(_text(part, " " + marks.comment(text_in(comment), attribute(comment, "author"))))


def _add_headers_and_footers(package: Package, body: Element) -> None:
    for label, part in dict.fromkeys(_shown_margins(package, body)):
        if not (text_in(part) or every(part, "textpath", "sym", *_NOT_TEXT)):
            continue
        # The body has other links under the same ids.
        for link in every(part, "hyperlink"):
            link.attrib.clear()
        content = [_paragraph(body, marks.note(f"{label}:")), *part, _paragraph(body, marks.note("End"))]
        at = 0 if label == "Page header" else len(body)
        body[at:at] = content


def _shown_margins(package: Package, body: Element) -> Iterator[tuple[str, Element]]:
    """A file keeps the headers of first and even pages when they are switched off."""
    names = package.related(package.main, "header", "footer")
    has_even = any(is_on(child(each, "evenAndOddHeaders")) for each in package.related_xml(package.main, "settings"))
    for section in every(body, "sectPr"):
        is_shown = {"even": has_even, "first": is_on(child(section, "titlePg"))}
        for kind in ("header", "footer"):
            for reference in children(section, f"{kind}Reference"):
                name = names.get(attribute(reference, "id") or "")
                if name and is_shown.get(attribute(reference, "type") or "", True):
                    yield f"Page {kind}", package.xml(name)


def _tag(like: Element, name: str) -> str:
    return etree.QName(etree.QName(like).namespace, name).text


def _text(like: Element, text: str) -> Element:
    element = like.makeelement(_tag(like, "t"), {"{http://www.w3.org/XML/1998/namespace}space": "preserve"})
    element.text = text
    return element


def _run(like: Element, text: str) -> Element:
    (run := like.makeelement(_tag(like, "r"))).append(_text(like, text))
    return run


def _paragraph(like: Element, text: str) -> Element:
    (paragraph := like.makeelement(_tag(like, "p"))).append(_run(like, text))
    return paragraph
