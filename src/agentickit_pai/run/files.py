"""The chat's files, as one model can take them. The model is told of each that is left out."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from pydantic_ai import BinaryContent, ModelMessage, ModelRequest, ModelRequestPart, ToolReturnPart, UserPromptPart
from pydantic_ai.profiles import ModelProfile

_TEXT_TYPES = ("text/", "application/json", "application/xml", "application/yaml", "application/x-yaml")
_COMMON_IMAGES = frozenset({"image/png", "image/jpeg", "image/gif", "image/webp"})
RESULT_FILE = "result"


@dataclass
class FileFilter:
    """In a prompt, a file's identifier is its name. The messages and their parts keep their positions."""

    profile: ModelProfile | None
    """None once the provider has refused the chat with its files in."""
    any_passed: bool = False

    def apply(self, messages: Sequence[ModelMessage]) -> list[ModelMessage]:
        return [
            replace(message, parts=[self._in_part(part) for part in message.parts])
            if isinstance(message, ModelRequest) and any(map(_may_hold_files, message.parts))
            else message
            for message in messages
        ]

    def _in_part(self, part: ModelRequestPart) -> ModelRequestPart:
        if isinstance(part, UserPromptPart) and not isinstance(part.content, str):
            items = [self._item(item, name=None) for item in part.content]
            return replace(part, content="\n\n".join(items) if all(type(item) is str for item in items) else items)
        if isinstance(part, ToolReturnPart) and part.files:
            result: Any = part.content
            if isinstance(result, list):
                return replace(part, content=[self._item(item, name=RESULT_FILE) for item in cast(list[Any], result)])
            return replace(part, content=self._item(result, name=RESULT_FILE))
        return part

    def _item(self, item: Any, *, name: str | None) -> Any:
        if not isinstance(item, BinaryContent):
            return item
        if item.media_type.startswith(_TEXT_TYPES):
            return f"The file {_quoted(name or item.identifier)}:\n{item.data.decode('utf-8-sig', 'replace')}"
        if not self._is_readable(item):
            return left_out(name or item.identifier, "this model cannot read it")
        self.any_passed = True
        if name:
            return item
        # Some providers would upload it under the user's own name for it.
        unnamed = BinaryContent(item.data, media_type=item.media_type, vendor_metadata=item.vendor_metadata)
        return BinaryContent.narrow_type(unnamed)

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


def left_out(name: str, reason: str) -> str:
    return f"[The file {_quoted(name)} was left out: {reason}.]"


def _quoted(name: str) -> str:
    return json.dumps(name[:200], ensure_ascii=False)


def _may_hold_files(part: ModelRequestPart) -> bool:
    return isinstance(part, UserPromptPart | ToolReturnPart) and not isinstance(part.content, str | dict)
