"""What a file is, and how one model gets it. A browser takes the type from the name, so the content decides first."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any, Self

from pydantic_ai import BinaryContent
from pydantic_ai.profiles import ModelProfile

from .content import PDF, RTF, UNKNOWN_TYPE, examine
from .conversions import convert
from .converter.result import Converted
from .problems import Problem

_COMMON_IMAGES = frozenset({"image/png", "image/jpeg", "image/gif", "image/webp"})
_IMAGES = _COMMON_IMAGES | {"image/apng", "image/heic", "image/heif", "image/avif", "image/tiff", "image/bmp"}
# A browser gives none of these to a text file, as it gives `video/mp2t` to TypeScript.
_NEVER_TEXT = _IMAGES | {PDF, "application/zip", "audio/mpeg", "audio/wav", "video/mp4"}
_DOCUMENT_TYPES = {
    PDF: "pdf",
    RTF: "rtf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "xlsx",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation": "pptx",
    "application/msword": "doc",
    "application/vnd.ms-excel": "xls",
    "application/vnd.ms-powerpoint": "ppt",
    "application/vnd.oasis.opendocument.text": "odt",
    "application/vnd.oasis.opendocument.spreadsheet": "ods",
    "application/vnd.oasis.opendocument.presentation": "odp",
}
_DOCUMENT_EXTENSIONS = {*_DOCUMENT_TYPES.values(), "docm", "xlsm", "xlsb", "pptm", "ppsx"}


@dataclass(frozen=True)
class Reading:
    text: str | None = None
    media: tuple[BinaryContent, ...] = ()
    """The provider reads these itself. There are several if a long picture was cut into pieces."""
    problems: frozenset[Problem] = frozenset()
    assumed_encoding: str | None = None

    @classmethod
    def left_out(cls, problem: Problem) -> Self:
        return cls(problems=frozenset({problem}))

    @classmethod
    def of(cls, converted: Converted) -> Self:
        pictures = tuple(_typed(data, converted.picture_type) for data in converted.pictures)
        return cls(converted.text or None, pictures, frozenset(converted.problems))

    def within(self, characters: int) -> Self:
        """A cut text ends with a whole line or word where it can, since a model would take 1250 cut short for 12."""
        if self.text is None or len(self.text) <= characters:
            return self
        ends = (self.text.rfind(mark, 0, characters + 1) for mark in "\n ")
        end = next((at for at in ends if at > characters * 0.9), characters)
        return replace(self, text=self.text[:end], problems=self.problems | {Problem.CUT})

    @property
    def is_left_out(self) -> bool:
        return self.text is None and not self.media

    @property
    def codes(self) -> str | None:
        """This is what a page is told of the file."""
        encoding = [f"encoding:{self.assumed_encoding}"] if self.assumed_encoding else []
        return " ".join([*sorted(self.problems), *encoding]) or None


async def read(file: BinaryContent, profile: ModelProfile, characters: int, *, deadline: float) -> Reading:
    """The file's identifier is its name. A conversion may last until the deadline, on the event loop's clock."""
    content = await asyncio.to_thread(examine, file.data, characters)
    if content.text is not None and file.media_type not in _NEVER_TEXT:
        return Reading(content.text, assumed_encoding=content.assumed_encoding).within(characters)
    found = content.media_type
    # Other signatures say less than a name does: many formats are a zip, and one container holds audio or video.
    is_certain = found.startswith("image/") or found in _DOCUMENT_TYPES
    media_type = found if is_certain or file.media_type in ("", UNKNOWN_TYPE) else file.media_type
    # It goes without its name, under which some providers would upload it.
    typed = _typed(file.data, media_type, vendor_metadata=file.vendor_metadata, identifier=content.identifier)
    as_it_is = Reading(media=(typed,)) if _takes(profile, typed) else None
    converted = partial(convert, file.data, content.digest, characters=characters, deadline=deadline)

    if media_type in _IMAGES and _takes(profile, _typed(b"", "image/jpeg")):
        if as_it_is and media_type in _COMMON_IMAGES and not content.needs_converting:
            return as_it_is
        return Reading.of(await converted("picture"))
    extension = PurePosixPath(file.identifier).suffix[1:].lower()
    named = extension if extension in _DOCUMENT_EXTENSIONS and not typed.is_image else None
    if (document := named or _DOCUMENT_TYPES.get(media_type)) and not (as_it_is and media_type == PDF):
        reading = Reading.of(await converted(document)).within(characters)
        return as_it_is if as_it_is and Problem.NO_CONVERTER in reading.problems else reading
    is_media = typed.is_image or typed.is_audio or typed.is_video
    return as_it_is or Reading.left_out(Problem.NOT_FOR_MODEL if is_media else Problem.UNSUPPORTED)


def _typed(data: bytes, media_type: str, **fields: Any) -> BinaryContent:
    return BinaryContent.narrow_type(BinaryContent(data, media_type=media_type, **fields))


def _takes(profile: ModelProfile, file: BinaryContent) -> bool:
    # A profile lists types of text too, but a file that gets here is not text.
    is_document = file.media_type in _DOCUMENT_TYPES
    for is_kind, switch, types, usual in (
        (file.is_image, "supports_image_input", "supported_image_media_types", _COMMON_IMAGES),
        (is_document, "supports_document_input", "supported_document_media_types", {PDF}),
        (file.is_audio, "supports_audio_file_input", "supported_audio_media_types", ()),
        (file.is_video, "supports_video_input", "supported_video_media_types", ()),
    ):
        if is_kind:
            return bool(profile.get(switch, True)) and file.media_type in profile.get(types, usual)
    return False
