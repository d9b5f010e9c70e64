"""Files in the chat. One that is not inline is never fetched, and the model is told so."""

import base64
from typing import Any, cast
from urllib.parse import unquote_to_bytes

from pydantic_ai import BinaryContent, UserContent

from ..json_values import as_object
from ..run.files import RESULT_FILE, left_out
from .messages import File, Message, Text

_URL_KINDS = ("image-url", "audio-url", "video-url", "document-url", "uploaded-file")
_NOT_INLINE = "the server fetches no addresses"


def content_of(message: Message) -> str | list[UserContent]:
    content: list[UserContent] = []
    for part in message.parts:
        if isinstance(part, Text) and part.text.strip():
            content.append(part.text)
        elif isinstance(part, File):
            content.append(file_of(part))
    return joined(content)


def joined(content: list[UserContent]) -> str | list[UserContent]:
    texts = [item for item in content if isinstance(item, str)]
    return "\n\n".join(texts) if len(texts) == len(content) else content


def file_of(file: File) -> str | BinaryContent:
    """The file, with its name as its identifier, or the reason that there is none."""
    name = file.filename or "attachment"
    if file.url[:5].lower() != "data:":
        return left_out(name, _NOT_INLINE)
    header, _, payload = file.url[5:].partition(",")
    media_type = (header.partition(";")[0] or file.media_type or "").lower()
    if media_type == "application/octet-stream":
        media_type = file.media_type or media_type
    return _decode(name, media_type, payload, is_base64=header.endswith(";base64"))


def files_in_result(output: Any) -> Any:
    """pydantic-ai takes a tool's files from the top of its result, and gives them to the page in these shapes."""
    return [_in_item(item) for item in cast(list[Any], output)] if isinstance(output, list) else _in_item(output)


def _in_item(item: Any) -> Any:
    file = as_object(item)
    if file.get("kind") in _URL_KINDS:
        return left_out(RESULT_FILE, _NOT_INLINE)
    if file.get("kind") == "binary" and isinstance(file.get("data"), str) and "media_type" in file:
        return _decode(None, str(file["media_type"]), file["data"], is_base64=True)
    return item


def _decode(name: str | None, media_type: str, payload: str, *, is_base64: bool) -> str | BinaryContent:
    try:
        data = unquote_to_bytes(payload)
        data = base64.b64decode(data, altchars=b"-_") if is_base64 else data
    except ValueError:
        return left_out(name or RESULT_FILE, "it is damaged")
    if not data:
        return left_out(name or RESULT_FILE, "it is empty")
    file = BinaryContent(data, media_type=media_type.replace("image/jpg", "image/jpeg"), identifier=name)
    return BinaryContent.narrow_type(file)
