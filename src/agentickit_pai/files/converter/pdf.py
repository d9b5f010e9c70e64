"""A PDF's text, page by page, for a model that cannot take the file itself."""

import io
from contextlib import suppress
from typing import Any

import anydoc

from ..problems import Problem
from . import marks
from .result import Converted


def read_pdf(data: bytes, characters: int) -> Converted:
    import pypdfium2 as pdfium  # pyright: ignore[reportMissingTypeStubs]

    try:
        document: Any = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code != pdfium.raw.FPDF_ERR_PASSWORD:  # pyright: ignore[reportUnknownMemberType]
            raise
        return Converted.left_out(Problem.PASSWORD)
    document.init_forms()
    pages: list[str] = []
    length = 0
    while len(pages) < len(document) and length <= characters:
        single: Any = pdfium.PdfDocument.new()
        pages.append(_text_of(document, len(pages), single))
        length += len(pages[-1])
    if not length:
        return Converted.left_out(Problem.SCANNED)
    unread = marks.note("This page has no text. If it is a scan, it was left out.")
    text = "\n\n".join(f"{marks.note(f'Page {n}')}\n{page or unread}" for n, page in enumerate(pages, start=1))
    return Converted(text, {Problem.PDF_TEXT})


def _text_of(document: Any, index: int, single: Any) -> str:
    if document.formenv:
        # What was typed into a form becomes part of the page.
        document[index].flatten()
    plain: str = document[index].get_textpage().get_text_bounded().replace("\r\n", "\n").strip()
    # anydoc keeps a table's columns. But it reads a symbol as a letter, so that 25 µg would be 25 mg.
    if plain and not marks.UNKNOWN_SYMBOLS.search(plain):
        single.import_pages(document, [index])
        single.save(file := io.BytesIO())
        with suppress(anydoc.ConvertError):
            return anydoc.to_markdown_bytes(file.getvalue(), "pdf").strip() or plain
    return plain
