"""A converted picture's bytes depend on Pillow and its codecs, so a cassette names the file that it was made from."""

from base64 import b64encode, urlsafe_b64encode
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from unittest import mock

from ...files import reading
from ...files.converter.result import Converted
from .privacy import Sent, digest_of

MADE_FROM = "made from <"


class Conversions:
    def __init__(self) -> None:
        self.has_read_a_document = False
        self._names: dict[bytes, str] = {}

    @contextmanager
    def watch(self) -> Generator[None]:
        convert = vars(reading)["convert"]

        async def convert_and_note(data: bytes, digest: bytes, kind: str, *arguments: Any, **options: Any) -> Converted:
            converted: Converted = await convert(data, digest, kind, *arguments, **options)
            self.has_read_a_document |= kind != "picture"
            for number, picture in enumerate(converted.pictures, 1):
                for encode in (b64encode, urlsafe_b64encode):
                    self._names[encode(picture)] = f"picture {number} {MADE_FROM}{digest_of(data)[1:]}"
            return converted

        with mock.patch.object(reading, "convert", convert_and_note):
            yield

    def named(self, sent: Sent, name_of_all: str = "") -> Sent:
        """The request with a name in place of each converted picture."""
        body = sent.body
        for picture, name in tuple(self._names.items()):
            body = body.replace(picture, (name_of_all or name).encode())
        return replace(sent, body=body)
