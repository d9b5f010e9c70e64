"""A program that converts one file, from standard input to standard output.

It has a process of its own, so that a file that crashes a parser, or takes all its time or memory, costs nothing else.
It imports little of the package, since the rest would take longer than most conversions. The first line of its output
is `ok` or a problem's code, and the text or the JPEG follows.
"""

import csv
import io
import sys
from contextlib import suppress

from agentickit_pai.runtime.processes import limit_this_process

_MOST_PIXELS = 64_000_000
# Providers scale a larger picture down, or refuse it.
_LONGEST_SIDE = 2_048
_PICTURE_FORMATS = ("HEIF", "AVIF", "TIFF", "BMP")

_Result = tuple[str, bytes]


def _picture(data: bytes) -> _Result:
    from PIL import Image, ImageOps
    from pillow_heif import register_heif_opener  # pyright: ignore[reportUnknownVariableType]

    register_heif_opener()
    Image.MAX_IMAGE_PIXELS = None
    picture = Image.open(io.BytesIO(data), formats=_PICTURE_FORMATS)
    if picture.width * picture.height > _MOST_PIXELS:
        return "too-large", b""
    has_more_pages = picture.format == "TIFF" and getattr(picture, "is_animated", False)
    if picture.mode.startswith("I;16"):
        # Pillow would clip all but the darkest greys to white.
        picture = picture.convert("I").point(lambda value: value * (1 / 256))  # pyright: ignore[reportUnknownMemberType]
    picture = ImageOps.exif_transpose(picture).convert("RGBA")
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    # A new picture has none of the photo's metadata, such as where it was taken.
    flat = Image.new("RGB", picture.size, "white")
    flat.paste(picture, mask=picture)
    flat.save(jpeg := io.BytesIO(), "JPEG", quality=85)
    return "cut" if has_more_pages else "ok", jpeg.getvalue()


def _document(data: bytes, extension: str, characters: int) -> _Result:
    import anydoc
    from python_calamine import CalamineError

    found = anydoc.format_from_bytes(data)
    if found in ("xlsx", "ods"):
        # anydoc refuses a large sheet, of which the start is still of use. It is better at naming a fault.
        with suppress(CalamineError):
            return _text(_sheets(data, characters), characters)
    try:
        return _text(anydoc.to_markdown_bytes(data, found or anydoc.format_from_extension(extension)), characters)
    except anydoc.EncryptedError:
        return "password", b""
    except anydoc.ResourceLimitError:
        return "too-large", b""


def _sheets(data: bytes, characters: int) -> str:
    """Each as CSV under its name, up to the first row that passes the limit."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for about in book.sheets_metadata:
        is_shown = about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        if is_shown and (sheet := book.get_sheet_by_name(about.name)).height:
            text.write(f"\n## {about.name}\n")
            for row in sheet.iter_rows():
                writer.writerow(map(_cell, row))
                if text.tell() > characters + 2:
                    return text.getvalue()
    return text.getvalue()


def _cell(value: object) -> object:
    """A fraction has Excel's 15 digits, so 0.1 + 0.2 is 0.3. A whole number may be an id, and keeps all of its own."""
    if not isinstance(value, float):
        return value
    return int(value) if value.is_integer() and abs(value) <= 2**53 else f"{value:.15g}"


def _text(text: str, characters: int) -> _Result:
    text = text.strip("\n")
    if not text.strip():
        return "empty", b""
    return "cut" if len(text) > characters else "ok", text[:characters].encode()


def _main(kind: str, characters: str) -> None:
    limit_this_process()
    data = sys.stdin.buffer.read()
    try:
        code, content = _picture(data) if kind == "picture" else _document(data, kind, int(characters))
    except ImportError as error:
        code, content = "no-converter", str(error).encode()
    except MemoryError:
        code, content = "too-large", b""
    sys.stdout.buffer.write(f"{code}\n".encode() + content)


if __name__ == "__main__":
    _main(*sys.argv[1:])
