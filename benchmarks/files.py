"""The wait for a reply to each kind of attachment, beside a new process in which a library reads the same file."""

# The libraries that write documents have no full types.
# pyright: basic

import asyncio
import base64
import io
import json
import statistics
import subprocess
import sys
from collections.abc import Callable
from secrets import token_hex
from time import perf_counter

import docx
import pptx
import xlsxwriter
from PIL import Image

from .bodies import question
from .client import post
from .cost import report
from .processes import Server, serving

_ROUNDS = 3
_LINE = "The van left the depot at dawn, and reached the coast by noon."
_ANYDOC = "import anydoc, sys; anydoc.to_markdown_bytes(sys.stdin.buffer.read(), {!r})"
_PILLOW = """import io, sys, PIL.Image
picture = PIL.Image.open(sys.stdin.buffer); picture.thumbnail((2000, 2000)); picture.save(io.BytesIO(), "JPEG")"""


def _csv(rows: int) -> bytes:
    return "".join(f"{row};Café {token_hex(4)};{row * 1.5}\n" for row in range(rows)).encode("cp1252")


def _word(paragraphs: int) -> bytes:
    document = docx.Document()
    for _ in range(paragraphs):
        document.add_paragraph(f"{_LINE} {token_hex(4)}")
    document.save(file := io.BytesIO())
    return file.getvalue()


def _excel(rows: int) -> bytes:
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for row in range(rows):
            sheet.write_row(row, 0, [row, token_hex(4), row * 1.5, "Depot"])
    return file.getvalue()


def _slides(count: int) -> bytes:
    deck = pptx.Presentation()
    for _ in range(count):
        for shape in deck.slides.add_slide(deck.slide_layouts[1]).placeholders:
            shape.text = f"{_LINE} {token_hex(4)}"  # pyright: ignore[reportAttributeAccessIssue]
    deck.save(file := io.BytesIO())
    return file.getvalue()


def _photo(width: int) -> bytes:
    noise = Image.effect_noise((width // 8, width // 10), 40)
    noise.resize((width, width * 3 // 4)).convert("RGB").save(file := io.BytesIO(), "JPEG", comment=token_hex(4))
    return file.getvalue()


def _pdf(pages: int) -> bytes:
    first, *others = (Image.effect_noise((300, 400), 40) for _ in range(pages))
    first.save(file := io.BytesIO(), "PDF", save_all=True, append_images=others, title=token_hex(4))
    return file.getvalue()


# Each has its writer, a small and a large size, and the peer's program. A PDF goes to this model as it is.
_KINDS: dict[str, tuple[Callable[[int], bytes], tuple[int, int], str]] = {
    "csv": (_csv, (30, 90_000), _ANYDOC.format("csv")),
    "docx": (_word, (20, 6_000), _ANYDOC.format("docx")),
    "xlsx": (_excel, (30, 40_000), _ANYDOC.format("xlsx")),
    "pptx": (_slides, (4, 250), _ANYDOC.format("pptx")),
    "jpg": (_photo, (900, 4_600), _PILLOW),
    "pdf": (_pdf, (1, 60), "import pypdfium2, sys; pypdfium2.PdfDocument(sys.stdin.buffer.read())"),
}


async def first_reads(provider: Server) -> None:
    """No two files are the same, since the server remembers what it has read."""
    with serving("ours", provider) as server:
        await post(server.port, _message("warm.csv", _csv(1)))
        for extension, (write, sizes, program) in _KINDS.items():
            for size in sizes:
                files = [write(size) for _ in range(_ROUNDS)]
                answers = [await post(server.port, _message(f"file.{extension}", data)) for data in files]
                peers = [await asyncio.to_thread(_seconds_of, program, data) for data in files]
                waits = {"ours": [answer.expect_words(5).seconds for answer in answers], "library": peers}
                title = f"files: {extension} of {len(files[0]) // 1000} kB, ms"
                report(title, {name: statistics.median(seconds) * 1000 for name, seconds in waits.items()})


def _message(name: str, data: bytes) -> bytes:
    kind, message = "application/octet-stream", question("say 5 0")
    url = f"data:{kind};base64,{base64.b64encode(data).decode()}"
    message["parts"].insert(0, {"type": "file", "filename": name, "mediaType": kind, "url": url})
    return json.dumps({"messages": [message]}).encode()


def _seconds_of(program: str, data: bytes) -> float:
    start = perf_counter()
    subprocess.run([sys.executable, "-c", program], input=data, check=True)
    return perf_counter() - start
