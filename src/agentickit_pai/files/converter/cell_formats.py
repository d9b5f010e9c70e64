"""A workbook's cell styles, with their number formats rewritten where anydoc would misread them."""

import re
from dataclasses import dataclass

from .package import Element, attribute, child, children, is_on

# In this stock format only the colour says that a number is negative: `0.00;[Red]0.00`.
_NEGATIVE_BY_COLOUR = re.compile(r"^([^;<>=]*;\[[A-Za-z]+\s*\d*\])(?![^;]*(?:(?<!_)\(|-(?![0-9A-Fa-f]+\])))")
# Excel shows a sign such as £ or °C without quotes around it. The first group is what must stay as it is.
_UNQUOTED = re.compile(r'("[^"]*"|\[[^]]*\]|[\\_*].)|°[CF]|[^\x00-\x7f]')
_SPLITS_SECONDS = re.compile(r"[sS]\]?\.0")
_EAST_ASIAN_DATES = {*range(27, 32), 36, *range(50, 55), 57, 58}
_DATE = "14"


@dataclass(frozen=True)
class Style:
    number_format: str | None = None
    """This is the workbook's own code. A built-in format has none."""
    font: str | None = None
    is_struck: bool = False


def prepare_styles(styles: Element) -> list[Style]:
    """Returns them in the order by which cells refer to them."""
    codes: dict[str | None, str] = {}
    for each in children(child(styles, "numFmts"), "numFmt"):
        codes[each.get("numFmtId")] = code = each.get("formatCode", "")
        quoted = _UNQUOTED.sub(lambda match: match[1] or f'"{match[0]}"', _NEGATIVE_BY_COLOUR.sub(r"\1-", code))
        # anydoc would round a lap time to whole seconds.
        each.set("formatCode", "General" if _SPLITS_SECONDS.search(code) else quoted)
    fonts = {str(index): font for index, font in enumerate(children(child(styles, "fonts"), "font"))}
    prepared: list[Style] = []
    for each in children(child(styles, "cellXfs"), "xf"):
        number, font = each.get("numFmtId", "0"), fonts.get(each.get("fontId", ""))
        if number not in codes and int(number) in _EAST_ASIAN_DATES:
            each.set("numFmtId", _DATE)
        prepared.append(Style(codes.get(number), attribute(child(font, "name"), "val"), is_on(child(font, "strike"))))
    return prepared


def changes_what_cells_say(styles: Element) -> set[str]:
    """Returns the ids of the conditional formats that do more than colour a cell."""
    formats = enumerate(children(child(styles, "dxfs"), "dxf"))
    return {
        str(index)
        for index, each in formats
        if child(each, "numFmt") is not None or is_on(child(each, "font", "strike"))
    }
