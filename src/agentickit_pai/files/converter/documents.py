"""A document's text, with what was left out of it."""

import io
from zipfile import is_zipfile

import anydoc

from ..problems import Problem
from .marks import UNKNOWN_SYMBOLS, with_plain_brackets
from .open_document import read_open_document
from .package import Package
from .result import Converted
from .rich_text import without_hidden_text
from .sheets import read_sheets
from .slides import read_slides
from .word import read_word

# A cell's text is known only once it is formatted, so a large sheet is cut by its number of cells.
_CELL_CHARACTERS = 6
_MOST_CELLS = 250_000


def convert_document(data: bytes, extension: str, characters: int) -> Converted:
    try:
        read = _read(data, anydoc.format_from_bytes(data) or anydoc.format_from_extension(extension), characters)
    except anydoc.EncryptedError:
        return Converted.left_out(Problem.PASSWORD)
    except anydoc.ResourceLimitError:
        return Converted.left_out(Problem.TOO_LARGE)
    if not read.text.strip():
        return Converted.left_out(min(read.problems & {Problem.PASSWORD, Problem.SCANNED}, default=Problem.EMPTY))
    text, symbols = UNKNOWN_SYMBOLS.subn("[symbol]", with_plain_brackets(read.text.strip("\n")))
    if symbols:
        read.problems.add(Problem.SYMBOLS)
    # The one character more shows that there is more.
    return Converted(text[: characters + 1], read.problems)


def _read(data: bytes, kind: anydoc.Format | None, characters: int) -> Converted:
    if kind == "pdf":
        # No other kind of file waits for PDFium to load.
        from .pdf import read_pdf

        return read_pdf(data, characters)
    # An encrypted file and the older formats are no zip.
    if is_zipfile(io.BytesIO(data)):
        package, most_cells = Package(data), min(characters // _CELL_CHARACTERS, _MOST_CELLS)
        if kind == "docx":
            return read_word(package)
        if kind == "pptx":
            return read_slides(package)
        if kind == "xlsx" and package.main.endswith(".xml"):
            return read_sheets(package, most_cells)
        if kind in ("odt", "ods", "odp"):
            return read_open_document(package, kind, most_cells)
    if kind == "rtf":
        data = without_hidden_text(data)
    return Converted(anydoc.to_markdown_bytes(data, kind), {Problem.PLAIN_TEXT})
