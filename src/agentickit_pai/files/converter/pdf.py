"""A PDF's text, page by page, for a model that cannot take the file itself."""

import io
import re
import unicodedata
from collections import Counter
from contextlib import suppress
from typing import Any

import anydoc
import pypdfium2 as pdfium  # pyright: ignore[reportMissingTypeStubs]

from ..problems import Problem
from . import marks
from .result import Converted

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def read_pdf(data: bytes, characters: int) -> Converted:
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
        pages.append(_text_of(document, len(pages)))
        length += len(pages[-1])
    if not length:
        return Converted.left_out(Problem.SCANNED)
    unread = marks.note("This page has no text. If it is a scan, it was left out.")
    text = "\n\n".join(f"{marks.note(f'Page {n}')}\n{page or unread}" for n, page in enumerate(pages, start=1))
    return Converted(text, {Problem.PDF_TEXT})


def _text_of(document: Any, index: int) -> str:
    if document.formenv:
        # What was typed into a form becomes part of the page.
        document[index].flatten()
    plain: str = document[index].get_textpage().get_text_bounded().replace("\r\n", "\n").strip()
    # anydoc keeps a table's columns. But it reverses Hebrew and Arabic, and reads the µ of a symbol font as m.
    if plain and not marks.UNKNOWN_SYMBOLS.search(plain) and not _RIGHT_TO_LEFT.search(plain):
        single: Any = pdfium.PdfDocument.new()
        single.import_pages(document, [index])
        single.save(file := io.BytesIO())
        with suppress(anydoc.ConvertError):
            return _with_every_number(anydoc.to_markdown_bytes(file.getvalue(), "pdf").strip(), plain)
    return plain


def _with_every_number(markdown: str, plain: str) -> str:
    """anydoc drops a number that is alone on its line, since it may be the page's."""
    lines = plain.splitlines()
    texts = (markdown, f"{markdown}\n{lines[-1]}", f"{lines[0]}\n{markdown}")
    return next((text for text in texts if markdown and _digits(plain) <= _digits(text)), plain)


def _digits(text: str) -> Counter[str]:
    return Counter(filter(str.isdigit, unicodedata.normalize("NFKC", text)))
