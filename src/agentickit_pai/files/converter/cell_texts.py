"""What each cell of a workbook shows.

anydoc applies number formats, but loses a cell's address, drops hidden rows and refuses a large sheet. So it is given
the cells that are needed as one list.
"""

import re
from xml.sax.saxutils import escape

import anydoc
from lxml import etree

from ..problems import Problem
from . import marks
from .package import Element, Package, attribute, child, children, every, is_on, is_true, remove, text_in

_SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
# Excel would round such a number to 15 digits, but another program wrote it, and it is likely an id.
_LONG_WHOLE_NUMBER = re.compile(r"\d{16,}")
# In this stock format only the colour says that a number is negative: `0.00;[Red]0.00`.
_NEGATIVE_BY_COLOUR = re.compile(r"^([^;<>=]*;\[[A-Za-z]+\s*\d*\])(?![^;]*(?:(?<!_)\(|-(?![0-9A-Fa-f]+\])))")


class CellTexts:
    def __init__(self, package: Package) -> None:
        self.problems: set[Problem] = set()
        self._package = package
        self.count = 0
        self._numbers: dict[tuple[str, str, str], int] = {}
        # XlsxWriter saves 0 for every formula, and asks Excel to work them out.
        self._has_stale_zeros = is_true(attribute(child(package.xml(package.main), "calcPr"), "fullCalcOnLoad"))

    def add(self, cell: Element) -> int | str | None:
        """Returns the cell's text, or its index in what `formatted` will return, or None if it is empty."""
        if not len(cell):
            return None
        self.count += 1
        kind, value, formula = cell.get("t", "n"), cell.findtext("{*}v") or "", cell.findtext("{*}f")
        if (inline := child(cell, "is")) is not None:
            _spell_out(inline)
            kind, value = "str", text_in(inline)
        elif formula is not None and kind != "str" and (not value or (value == "0" and self._has_stale_zeros)):
            self.problems.add(Problem.FORMULAS)
            return f"={formula} {marks.note('no saved value')}"
        if not value:
            return None
        if kind == "n" and _LONG_WHOLE_NUMBER.fullmatch(value):
            return value
        return self._numbers.setdefault((cell.get("s", "0"), kind, value), len(self._numbers))

    def formatted(self) -> list[str]:
        package = self._package
        if not self._numbers:
            return []
        struck = self._prepare_styles()
        for name in package.related(package.main, "sharedStrings").values():
            if re.search(rb"vertAlign|strike|Symbol|dings", package.read(name)):
                _spell_out(package.xml(name))
        # Blank rows at either end would be trimmed, so a second column is filled.
        rows = (
            f'<row><c s="{int(style)}" t="{escape(kind)}"><v>{escape(value)}</v></c><c><v>0</v></c></row>'
            for style, kind, value in self._numbers
        )
        self._keep_only(
            f'<worksheet xmlns="{_SHEET}"><sheetData><row><c><v>0</v></c></row>{"".join(rows)}</sheetData></worksheet>'
        )
        (table,) = (block.table for block in anydoc.to_document(package.to_bytes(), "xlsx").blocks if block.table)
        texts = (_text_of(row[0]) for row in table.grid[1:])
        styles = (int(style) for style, _, _ in self._numbers)
        return [f"~~{text}~~" if style in struck else text for style, text in zip(styles, texts, strict=True)]

    def _prepare_styles(self) -> set[int]:
        """Returns those that strike a cell through."""
        struck: set[int] = set()
        for styles in self._package.related_xml(self._package.main, "styles"):
            for each in children(child(styles, "numFmts"), "numFmt"):
                each.set("formatCode", _NEGATIVE_BY_COLOUR.sub(r"\1-", each.get("formatCode", "")))
            fonts = children(child(styles, "fonts"), "font")
            struck_fonts = {str(index) for index, font in enumerate(fonts) if is_on(child(font, "strike"))}
            formats = children(child(styles, "cellXfs"), "xf")
            struck |= {index for index, each in enumerate(formats) if each.get("fontId") in struck_fonts}
        return struck

    def _keep_only(self, sheet: str) -> None:
        package = self._package
        names = package.related(package.main, "worksheet")
        for name in names.values():
            package.replace(name, b"")
        entries = every(package.xml(package.main), "sheet")
        kept = next(entry for entry in entries if attribute(entry, "id") in names)
        package.replace(names[attribute(kept, "id") or ""], sheet.encode())
        kept.attrib.pop("state", None)
        for entry in entries:
            if entry is not kept:
                remove(entry)


def _spell_out(strings: Element) -> None:
    # These are the readings above Japanese text.
    etree.strip_elements(strings, "{*}rPh")
    for run in every(strings, "r"):
        if (text := child(run, "t")) is None:
            continue
        words = marks.in_font(text.text or "", attribute(child(run, "rPr", "rFont"), "val"))
        words = marks.at_position(words, attribute(child(run, "rPr", "vertAlign"), "val"))
        text.text = f"~~{words}~~" if is_on(child(run, "rPr", "strike")) else words


def _text_of(slot: anydoc.CellSlot) -> str:
    blocks = slot.cell.blocks if slot.cell else []
    inlines = (inline for block in blocks for inline in block.content or ())
    return "".join("\n" if inline.kind == "line_break" else inline.text or "" for inline in inlines)
