"""A Word document as Markdown."""

import re
from collections.abc import Iterator

import anydoc
from lxml import etree

from ..problems import Problem
from . import marks
from .drawings import drop_misread_series, objects_in
from .package import Element, Package, attribute, child, children, every, is_on, text_in
from .result import Converted
from .word_lists import join_continued_lists, prefixes_of_items, remove_deleted_paragraphs

_LIFTED = re.compile(r"[4-9]|[1-9]\d")
_EXPONENT = re.compile(r"[-−]?\d{1,2}")
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d+)(?:.*\\f\s*"([^"]*)")?')


def read_word(package: Package) -> Converted:
    (body,) = every(package.xml(package.main), "body")
    _add_headers_and_footers(package, body)
    drop_misread_series(package, package.main)
    remove_deleted_paragraphs(body)
    join_continued_lists(package, body)
    for paragraph, prefix in prefixes_of_items(package, body).items():
        paragraph.insert(1, _run(body, prefix))
    styles = _Styles(package)
    comments = package.related_xml(package.main, "comments")
    has_pictures = False
    # The comments come first, so that their symbols are text by the time that they are quoted.
    for part in (*comments, body, *package.related_xml(package.main, "footnotes", "endnotes")):
        # anydoc skips a table's rows and cells that are inside a content control.
        etree.strip_elements(part, "{*}sdtPr", "{*}sdtEndPr", "{*}rt")
        etree.strip_tags(part, "{*}sdt", "{*}sdtContent", _tag(body, "customXml"))
        _spell_out_fields(part)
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
    return {} if properties is None else {_name_of(each): each for each in properties}


def _name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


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
    match _name_of(content):
        case "t":
            return marks.in_font(content.text or "", font)
        case "ruby":
            return text_in(content)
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


def _spell_out_fields(part: Element) -> None:
    """A field that draws a symbol or an equation has no saved text."""
    instructions: list[str] = []
    for each in every(part, "fldChar", "instrText", "fldSimple"):
        step = attribute(each, "fldCharType")
        if step == "begin":
            instructions.append("")
        elif instructions and each.tag == _tag(part, "instrText"):
            instructions[-1] += each.text or ""
        elif instructions and step == "end" and (text := _drawn_by(instructions.pop())):
            next(each.iterancestors()).addnext(_run(part, text))
        elif text := _drawn_by(attribute(each, "instr") or ""):
            each[:] = [_run(part, text)]


def _drawn_by(instruction: str) -> str | None:
    if symbol := _SYMBOL_FIELD.match(instruction):
        return marks.in_font(chr(int(symbol[1])), symbol[2])
    return marks.note(f"Equation field: {instruction.strip()}") if instruction.split()[:1] == ["EQ"] else None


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
    objects = objects_in(part)
    for place, note in {
        next(each.iterancestors(_tag(part, "r")), each): note for each, note in objects.items()
    }.items():
        place.addprevious(_run(part, note) if place.tag == _tag(part, "r") else _paragraph(part, note))
    return bool(objects)


def _quote_comments(part: Element, comments: list[Element]) -> None:
    by_id = {attribute(comment, "id"): comment for each in comments for comment in each}
    for reference in every(part, "commentReference"):
        if (comment := by_id.get(attribute(reference, "id"))) is not None:
            reference.addnext(_text(part, " " + marks.comment(text_in(comment), attribute(comment, "author"))))


def _add_headers_and_footers(package: Package, body: Element) -> None:
    for label, part in dict.fromkeys(_shown_margins(package, body)):
        if not (text_in(part) or every(part, "textpath", "sym") or objects_in(part)):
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
    namespace, brace, _ = str(like.tag).rpartition("}")
    return namespace + brace + name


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
