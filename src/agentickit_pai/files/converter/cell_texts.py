"""What each cell of a workbook shows.

anydoc applies number formats, but loses a cell's address, drops hidden rows and refuses a large sheet. So it is given
the cells that are needed as one list.
"""

import re
from xml.sax.saxutils import escape, quoteattr

import anydoc
from lxml import etree

from ..problems import Problem
from . import marks
from .cell_formats import Style, prepare_styles
from .package import Element, Package, attribute, child, every, is_on, is_true, remove, text_in

_SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
# Excel would round such a number to 15 digits, but another program wrote it, and it is likely an id.
_LONG_WHOLE_NUMBER = re.compile(r"\d{16,}")
# anydoc gives this back as it is for a format that it cannot apply.
_PROBE = "1234.56789012"
_PLAIN = Style()
_TIME = re.compile(r"\d+:\d\d(:\d\d)?")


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
        if cell.get("vm") and cell.get("t") == "e":
            self.problems.add(Problem.PICTURES)
            return marks.PICTURE
        kind, value, formula = cell.get("t", "n"), cell.findtext("{*}v") or "", cell.findtext("{*}f")
        if (inline := child(cell, "is")) is not None:
            _spell_out(inline)
            kind, value = "inlineStr", text_in(inline)
        elif formula is not None and kind != "str" and (not value or (value == "0" and self._has_stale_zeros)):
            self.problems.add(Problem.FORMULAS)
            return f"={formula} {marks.note('no saved value')}"
        if not value:
            return None
        if kind == "n" and _LONG_WHOLE_NUMBER.fullmatch(value):
            return value
        return self._numbers.setdefault((cell.get("s", "0"), kind, value), len(self._numbers))

    def formatted(self) -> list[str]:
        if not self._numbers:
            return []
        parts = self._package.related_xml(self._package.main, "styles")
        styles = {str(index): style for part in parts for index, style in enumerate(prepare_styles(part))}
        probes = [(index, "n", _PROBE) for index, style in styles.items() if style.number_format]
        texts = self._ask_anydoc([*probes, *self._numbers])
        unapplied = {index for (index, _, _), text in zip(probes, texts, strict=False) if text == _PROBE}
        shown: list[str] = []
        for (index, kind, value), text in zip(self._numbers, texts[len(probes) :], strict=True):
            style = styles.get(index, _PLAIN)
            if kind == "n" and index in unapplied and (style.number_format or "").lower() not in ("general", "@"):
                text = f"{text} {marks.note(f'in the format {style.number_format}')}"
            elif kind == "n" and value.startswith("-") and _TIME.fullmatch(text):
                text = f"-{text}"
            text = marks.in_font(text, style.font)
            shown.append(f"~~{text}~~" if style.is_struck else text)
        return shown

    def _ask_anydoc(self, cells: list[tuple[str, str, str]]) -> list[str]:
        package = self._package
        for name in package.related(package.main, "sharedStrings").values():
            if re.search(rb"vertAlign|strike|Symbol|dings", package.read(name)):
                _spell_out(package.xml(name))
        # Blank rows at either end would be trimmed, and so would a blank column, so other cells are filled.
        rows = "".join(f"<row>{_as_xml(*cell)}<c><v>0</v></c></row>" for cell in [("0", "n", "0"), *cells])
        self._keep_only(f'<worksheet xmlns="{_SHEET}"><sheetData>{rows}</sheetData></worksheet>')
        (table,) = (block.table for block in anydoc.to_document(package.to_bytes(), "xlsx").blocks if block.table)
        return [_text_of(row[0]) for row in table.grid[1:]]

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


def _as_xml(style: str, kind: str, value: str) -> str:
    content = f"<is><t>{escape(value)}</t></is>" if kind == "inlineStr" else f"<v>{escape(value)}</v>"
    return f'<c s="{int(style)}" t={quoteattr(kind)}>{content}</c>'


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
    # Excel saves a carriage return in this way.
    return "".join(inline.text or "" for inline in inlines).replace("_x000D_", "")
