"""An Excel workbook as CSV, with each cell at its address and in its format."""

import csv
import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import IO

from lxml import etree

from ..problems import Problem
from . import marks
from .cell_formats import changes_what_cells_say
from .cell_texts import CellTexts
from .drawings import objects_in, spell_out
from .package import Element, Package, attribute, child, children, every, is_true, text_in
from .result import Converted

_LAYOUT = ("col", "mergeCell", "conditionalFormatting", "oddHeader", "oddFooter", "control", "oleObject")
_TAGS = [f"{{*}}{name}" for name in ("row", *_LAYOUT)]
_ADDRESS = re.compile(r"([A-Z]+)(\d+)")
_HEADER_CODES = re.compile(r'&(?:"[^"]*"|K\w{6}|\d+|[A-Z])')


@dataclass
class _Sheet:
    name: str
    rows: dict[int, dict[int, int | str]] = field(default_factory=dict[int, dict[int, int | str]])
    """A cell is its text, or its number among the `CellTexts`."""
    hidden_rows: set[int] = field(default_factory=set[int])
    hidden_columns: list[range] = field(default_factory=list[range])
    areas: dict[str, str] = field(default_factory=dict[str, str])
    """Each has one value, since it is merged or is filled by one formula. The word says which."""
    comments: dict[str, str] = field(default_factory=dict[str, str])
    notes: list[str] = field(default_factory=list[str])
    problems: set[Problem] = field(default_factory=set[Problem])

    def add_picture(self) -> None:
        self.notes.append(marks.PICTURE)
        self.problems.add(Problem.PICTURES)


def read_sheets(package: Package, most_cells: int) -> Converted:
    cells = CellTexts(package)
    parts = package.related(package.main, "worksheet")
    rules = {rule for styles in package.related_xml(package.main, "styles") for rule in changes_what_cells_say(styles)}
    sheets: list[_Sheet] = []
    for entry in children(child(package.xml(package.main), "sheets"), "sheet"):
        sheets.append(sheet := _Sheet(entry.get("name", "")))
        part = parts.get(attribute(entry, "id") or "")
        if entry.get("state", "visible") != "visible":
            sheet.notes.append(marks.note("This sheet is hidden, and was left out."))
        elif part is None:
            sheet.add_picture()
        else:
            _add_cells(sheet, package.open(part), cells, most_cells, rules)
            _add_comments_and_drawings(sheet, package, part)
    texts = cells.formatted()
    problems = cells.problems.union(*(sheet.problems for sheet in sheets))
    return Converted("\n".join(_as_csv(sheet, texts) for sheet in sheets if sheet.rows or sheet.notes), problems)


def _add_cells(sheet: _Sheet, xml: IO[bytes], cells: CellTexts, most_cells: int, rules: set[str]) -> None:
    """A sheet's XML may be far larger than the memory, so it is read a row at a time."""
    number = 0
    for _, element in etree.iterparse(xml, tag=_TAGS, resolve_entities=False):
        if etree.QName(element).localname != "row":
            _add_layout(sheet, element, rules)
        elif cells.count < most_cells:
            number = int(element.get("r", number + 1))
            if row := dict(_cells_in(element, cells, sheet)):
                sheet.rows[number] = row
            if row and _is_hidden(element):
                sheet.hidden_rows.add(number)
        elif next(element.iter("{*}v", "{*}is"), None) is not None:
            sheet.problems.add(Problem.CUT)
        element.clear()


def _add_layout(sheet: _Sheet, element: Element, rules: set[str]) -> None:
    match etree.QName(element).localname:
        case "col" if _is_hidden(element):
            sheet.hidden_columns.append(range(int(element.attrib["min"]), int(element.attrib["max"]) + 1))
        case "mergeCell":
            sheet.areas[element.attrib["ref"]] = "merged"
        case "conditionalFormatting" if any(rule.get("dxfId") in rules for rule in element):
            sheet.problems.add(Problem.FORMATS)
            sheet.notes.append(marks.note(f"{element.get('sqref')} has a conditional format."))
        case "oddHeader" | "oddFooter" if words := _HEADER_CODES.sub(" ", element.text or "").split():
            sheet.notes.append(marks.note(f"Printed on each page: {' '.join(words)}"))
        case "control" | "oleObject":
            sheet.add_picture()
        case _:
            pass


def _is_hidden(row_or_column: Element) -> bool:
    return is_true(row_or_column.get("hidden")) or row_or_column.get("width", row_or_column.get("ht")) == "0"


def _cells_in(row: Element, cells: CellTexts, sheet: _Sheet) -> Iterator[tuple[int, int | str]]:
    column = 0
    for cell in children(row, "c"):
        column = _place_of(address)[1] if (address := cell.get("r")) else column + 1
        if (text := cells.add(cell)) is not None:
            yield column, text
        if isinstance(text, str) and attribute(formula := child(cell, "f"), "t") == "array":
            sheet.areas[attribute(formula, "ref") or "A1"] = "fills"


def _add_comments_and_drawings(sheet: _Sheet, package: Package, part: str) -> None:
    for comment in (each for comments in package.related_xml(part, "comments") for each in every(comments, "comment")):
        sheet.comments[comment.attrib["ref"]] = marks.comment(text_in(comment))
        row, column = _place_of(comment.attrib["ref"])
        sheet.rows.setdefault(row, {}).setdefault(column, "")
    for drawing in package.related_xml(part, "drawing"):
        spell_out(drawing)
        sheet.notes += [marks.note(f"Text box: {text}") for box in every(drawing, "txBody") if (text := text_in(box))]
        if objects_in(drawing):
            sheet.add_picture()


def _as_csv(sheet: _Sheet, texts: list[str]) -> str:
    rows = {
        number: {column: texts[cell] if isinstance(cell, int) else cell for column, cell in row.items()}
        for number, row in sorted(sheet.rows.items())
    }
    _mark_areas(rows, sheet.areas)
    for address, comment in sheet.comments.items():
        row, column = _place_of(address)
        rows[row][column] = f"{rows[row].get(column, '')} {comment}".strip()

    file = io.StringIO()
    file.writelines(f"{line}\n" for line in (f"## {sheet.name}", *dict.fromkeys(sheet.notes)))
    columns = sorted({column for row in rows.values() for column in row})
    writer = csv.writer(file, lineterminator="\n")
    if rows:
        hidden = {column for column in columns if any(column in each for each in sheet.hidden_columns)}
        writer.writerow(["Row", *(_heading(_letters(column), is_hidden=column in hidden) for column in columns)])
    for number, row in rows.items():
        used = columns[: bisect_right(columns, max(row, default=0))]
        writer.writerow([_heading(str(number), is_hidden=number in sheet.hidden_rows), *map(row.get, used)])
    return file.getvalue()


def _mark_areas(rows: dict[int, dict[int, str]], areas: dict[str, str]) -> None:
    """The value is given once, since a sum would count it again."""
    numbers = list(rows)
    for area, word in areas.items():
        first, _, last = area.partition(":")
        (top, left), (bottom, right) = _place_of(first), _place_of(last or first)
        value = rows.get(top, {}).get(left)
        for number in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
            # A covered cell may still hold a value, which nobody sees.
            rows[number] = {column: text for column, text in rows[number].items() if not left <= column <= right}
            if value:
                is_first = number == top
                rows[number][left] = (
                    f"{value} {marks.note(f'{word} {area}')}" if is_first else marks.note(f"see {first}")
                )


def _heading(name: str, *, is_hidden: bool) -> str:
    return f"{name} (hidden)" if is_hidden else name


def _place_of(address: str) -> tuple[int, int]:
    letters, row = _ADDRESS.findall(address.upper())[0]
    column = 0
    for letter in letters:
        column = column * 26 + ascii_uppercase.index(letter) + 1
    return int(row), column


def _letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (_letters(before) if before else "") + ascii_uppercase[last]
