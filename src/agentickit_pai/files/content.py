"""What a file's bytes show it to be, and its text if it is text."""

import re
import sys
from dataclasses import dataclass
from hashlib import sha256

from pydantic_ai import BinaryContent

from .cache import Cache
from .converter.pictures import needs_converting

UNKNOWN_TYPE = "application/octet-stream"
PDF = "application/pdf"
RTF = "application/rtf"
# A tenth of random bytes are these. Text may have NUL, with which exports pad a field, and a terminal's escapes.
_CONTROLS = re.compile("[\x01-\x07\x0e-\x19\x1c-\x1f]")
_MOST_CONTROLS = 0.02
_SAMPLE_CHARACTERS = 8_000


@dataclass(frozen=True)
class Content:
    digest: bytes
    media_type: str
    text: str | None = None
    """It has one character more than was asked for, if the file has more."""
    assumed_encoding: str | None = None
    needs_converting: bool = False
    identifier: str | None = None
    """It is the one that pydantic-ai gives a file with no name, and would hash the file for in every model call."""


_examined = Cache[Content](lambda content: sys.getsizeof(content.text))


def examine(data: bytes, characters: int) -> Content:
    digest = sha256(data).digest()
    return _examined.get_or_make((digest, characters), lambda: _examine(data, digest, characters))


def _examine(data: bytes, digest: bytes, characters: int) -> Content:
    # Most chats have no files, so start-up does not wait for these.
    import filetype  # pyright: ignore[reportMissingTypeStubs]
    import webencodings
    from chardetng_py import detect  # pyright: ignore[reportMissingTypeStubs]

    media_type: str | None = filetype.guess_mime(data)  # pyright: ignore[reportUnknownMemberType]
    # A short signature proves nothing by itself: "BMW,Audi" starts as a bitmap does.
    if media_type and (media_type in (PDF, RTF) or b"\0" in data):
        must_convert = media_type.startswith("image/") and needs_converting(data)
        identifier = BinaryContent(data, media_type=media_type).identifier
        return Content(digest, media_type, needs_converting=must_convert, identifier=identifier)
    # The two libraries have different names for the Thai encoding.
    text, encoding = webencodings.decode(data, detect(data, allow_utf8=True).replace("cp874", "windows-874"))
    start = text[:_SAMPLE_CHARACTERS]
    if len(_CONTROLS.findall(start)) > len(start) * _MOST_CONTROLS or not start.strip("\0"):
        return Content(digest, UNKNOWN_TYPE)
    assumed = None if encoding.name.startswith("utf-") else encoding.name
    return Content(digest, UNKNOWN_TYPE, text[: characters + 1].replace("\0", " "), assumed)
