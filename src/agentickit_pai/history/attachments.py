"""Files in the chat. One that is not inline is never fetched, and the model is told of each that is left out."""

import base64
import json
from dataclasses import dataclass
from typing import Any, cast
from urllib.parse import unquote_to_bytes

from pydantic_ai import BinaryContent
from pydantic_ai.profiles import ModelProfile

from ..request import File
from ..request.messages import as_object

_TEXT_TYPES = ("text/", "application/json", "application/xml", "application/yaml", "application/x-yaml")
_COMMON_IMAGES = frozenset({"image/png", "image/jpeg", "image/gif", "image/webp"})
_ADDRESSES = ("image-url", "audio-url", "video-url", "document-url", "uploaded-file")


@dataclass
class Attachments:
    profile: ModelProfile | None
    """None once the provider has refused the chat with its files in."""
    any_passed: bool = False

    def from_part(self, file: File) -> str | BinaryContent:
        label = json.dumps((file.filename or "attachment")[:200], ensure_ascii=False)
        if file.url[:5].lower() != "data:":
            return _left_out(label, "the server fetches no addresses")
        header, _, payload = file.url[5:].partition(",")
        media_type = (header.partition(";")[0] or file.media_type or "").lower()
        if media_type == "application/octet-stream":
            media_type = file.media_type or media_type
        return self._inline(label, media_type, payload, is_base64=header.endswith(";base64"))

    def in_result(self, output: Any) -> Any:
        """pydantic-ai takes a tool's files from the top of its result, and gives them to the page in these shapes."""
        if isinstance(output, list):
            return [self._in_item(item) for item in cast(list[Any], output)]
        return self._in_item(output)

    def _in_item(self, item: Any) -> Any:
        file = as_object(item)
        if file.get("kind") in _ADDRESSES:
            return _left_out('"result"', "the server fetches no addresses")
        if file.get("kind") == "binary" and isinstance(file.get("data"), str) and "media_type" in file:
            return self._inline('"result"', str(file["media_type"]), file["data"], is_base64=True)
        return item

    def _inline(self, label: str, media_type: str, payload: str, *, is_base64: bool) -> str | BinaryContent:
        try:
            data = unquote_to_bytes(payload)
            data = base64.b64decode(data, altchars=b"-_") if is_base64 else data
        except ValueError:
            return _left_out(label, "it is damaged")
        if not data:
            return _left_out(label, "it is empty")
        if media_type.startswith(_TEXT_TYPES):
            return f"The file {label}:\n{data.decode('utf-8-sig', 'replace')}"
        file = BinaryContent.narrow_type(BinaryContent(data, media_type=media_type.replace("image/jpg", "image/jpeg")))
        if not self._is_readable(file):
            return _left_out(label, "this model cannot read it")
        self.any_passed = True
        return file

    def _is_readable(self, file: BinaryContent) -> bool:
        if self.profile is None:
            return False
        for is_kind, switch, types, usual in (
            (file.is_image, "supports_image_input", "supported_image_media_types", _COMMON_IMAGES),
            (file.is_document, "supports_document_input", "supported_document_media_types", {"application/pdf"}),
            (file.is_audio, "supports_audio_file_input", "supported_audio_media_types", ()),
            (file.is_video, "supports_video_input", "supported_video_media_types", ()),
        ):
            if is_kind:
                return bool(self.profile.get(switch, True)) and file.media_type in self.profile.get(types, usual)
        return False


def _left_out(label: str, reason: str) -> str:
    return f"[The file {label} was left out: {reason}.]"
