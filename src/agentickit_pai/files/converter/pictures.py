"""A picture as every provider takes it: upright, with no metadata, and in pieces if it is too long to read whole."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from ..problems import Problem
from .result import Converted

if TYPE_CHECKING:
    from PIL.Image import Image

_COMMON_FORMATS = ("JPEG", "PNG", "GIF", "WEBP")
_MOST_PIXELS = 64_000_000
# Claude refuses a longer side once a request has more than 20 pictures, and more bytes than make 5 MB in base64.
_LONGEST_SIDE = 2_000
_MOST_BYTES = 3_750_000
# A long picture is cut into pieces if shrinking it would leave it narrower than this, since its text would be lost.
_NARROWEST = 768
_WIDEST_PIECE = 1_500
_LIGHT = 230
_OVERLAP = 100
_MOST_PIECES = 10
# These start EXIF, XMP and IPTC data. A search also finds them after the pixels, where a header does not tell of them.
_METADATA = re.compile(rb"Exif\0\0|eXIf|EXIF|<x:xmpmeta|XML:com\.adobe\.xmp|Raw profile type|Photoshop 3\.0")


def needs_converting(data: bytes) -> bool:
    """It decodes no pixels, so the server's own process may ask of a picture in a common format."""
    from PIL import Image

    if len(data) > _MOST_BYTES or _METADATA.search(data):
        return True
    try:
        with Image.open(io.BytesIO(data), formats=_COMMON_FORMATS) as picture:
            return max(picture.size) > _LONGEST_SIDE or _has_more_frames(picture)
    except Exception as error:
        # A provider may read a header that Pillow cannot. Any other fault is for the converter to name.
        return not isinstance(error, OSError)


def convert_picture(data: bytes) -> Converted:
    from PIL import Image, ImageOps

    Image.MAX_IMAGE_PIXELS = None
    picture = _open(data)
    # Most of a phone's photo would be thrown away, so it is decoded at a smaller scale.
    picture.draft(None, (_LONGEST_SIDE, _LONGEST_SIDE))
    if picture.width * picture.height > _MOST_PIXELS:
        return Converted.left_out(Problem.TOO_LARGE)
    is_drawing, has_more = picture.format in ("PNG", "GIF"), _has_more_frames(picture)
    ImageOps.exif_transpose(picture, in_place=True)
    pieces = list(islice(_pieces(picture), _MOST_PIECES + 1))
    problems = {Problem.CUT} if has_more or len(pieces) > _MOST_PIECES else set[Problem]()
    pieces = pieces[:_MOST_PIECES]
    # JPEG blurs small text, so a screenshot stays a PNG while that is small enough.
    if is_drawing and sum(map(len, files := _saved(pieces, "PNG"))) <= _MOST_BYTES:
        return Converted("", problems, files, "image/png")
    return Converted("", problems, _saved(pieces, "JPEG"), "image/jpeg")


def _open(data: bytes) -> Image:
    from PIL import Image

    try:
        return Image.open(io.BytesIO(data), formats=(*_COMMON_FORMATS, "AVIF", "TIFF", "BMP"))
    except Image.UnidentifiedImageError:
        if data[4:8] != b"ftyp":
            raise
    from pillow_heif import register_heif_opener  # pyright: ignore[reportUnknownVariableType]

    register_heif_opener()
    return Image.open(io.BytesIO(data), formats=("HEIF",))


def _has_more_frames(picture: Image) -> bool:
    # The further frames of a phone's photo are previews and depth maps.
    return picture.format not in ("MPO", "HEIF") and getattr(picture, "is_animated", False)


def _pieces(picture: Image) -> Iterator[Image]:
    short, long = sorted(picture.size)
    scale = min(1, _LONGEST_SIDE / long)
    if short * scale < min(short, _NARROWEST) and long > 2 * short:
        scale = min(1, _WIDEST_PIECE / short)
    length, overlap = round(_LONGEST_SIDE / scale), round(_OVERLAP / scale)
    for start in range(0, max(long - overlap, 1), length - overlap):
        end = min(start + length, long)
        box = (0, start, short, end) if picture.height == long else (start, 0, end, short)
        piece = _flattened(picture.crop(box))
        piece.thumbnail((max(round(piece.width * scale), 1), max(round(piece.height * scale), 1)))
        yield piece


def _flattened(picture: Image) -> Image:
    """A new picture has none of the old one's metadata, such as where it was taken."""
    from PIL import Image, ImageStat

    if picture.mode.startswith("I;16"):
        # Pillow would clip all but the darkest greys to white.
        picture = picture.convert("I").point(lambda value: value * (1 / 256))  # pyright: ignore[reportUnknownMemberType]
    if not picture.has_transparency_data:
        return Image.frombytes("RGB", picture.size, picture.convert("RGB").tobytes())
    picture = picture.convert("RGBA")
    # A light drawing on a transparent ground would vanish on white.
    drawn = ImageStat.Stat(picture.convert("L"), picture.getchannel("A"))
    flat = Image.new("RGB", picture.size, "black" if drawn.sum[0] > drawn.count[0] * _LIGHT else "white")
    flat.paste(picture, mask=picture)
    return flat


def _saved(pieces: list[Image], kind: str) -> tuple[bytes, ...]:
    files = [io.BytesIO() for _ in pieces]
    for piece, file in zip(pieces, files, strict=True):
        piece.save(file, kind, quality=85)
    return tuple(file.getvalue() for file in files)
