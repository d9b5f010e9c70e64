"""Files in the chat, and what its replies say became of them. One that is not inline is never fetched."""

import base64
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any, cast
from urllib.parse import unquote_to_bytes

from pydantic_ai import BinaryContent, UserContent

from ..files.problems import Problem
from ..json_values import Json, as_object
from ..run.events import FilesChanged
from ..run.prompt.file_notes import RESULT_FILE, UNNAMED_FILE, note_on
from ..run.prompt.files import Attachment
from .messages import File, Message, Text

FILES_PART = "data-pilot-files"

Reports = Mapping[str, Mapping[str, Any]]
"""By a message's id, the codes for each of its files' indexes."""

# A page that had no room to save a file gives it this URL.
_LOST_FILE = "pilot-lost:"
_URL_KINDS = ("image-url", "audio-url", "video-url", "document-url", "uploaded-file")


def files_frame(event: FilesChanged) -> Json:
    data = {
        message_id: {str(index): codes for index, codes in of_files.items()}
        for message_id, of_files in event.codes.items()
    }
    return {"type": FILES_PART, "data": data}


def reports_in(data: Iterable[object]) -> Reports:
    """From the data of a chat's `FILES_PART`s, oldest first. A page may write anything there."""
    reports: dict[str, Json] = {}
    for each in data:
        for message_id, codes in as_object(each).items():
            reports.setdefault(message_id, {}).update(as_object(codes))
    return reports


def file_of(file: File) -> BinaryContent | Problem:
    """The file, with its name as its identifier, or the reason that there is none."""
    if file.url[:5].lower() != "data:":
        return Problem.LOST if file.url == _LOST_FILE else Problem.LINKED
    header, _, payload = file.url[5:].partition(",")
    media_type = (header.partition(";")[0] or file.media_type or "").lower()
    if media_type == "application/octet-stream":
        media_type = file.media_type or media_type
    return _decode(name_of(file), media_type, payload, is_base64=header.endswith(";base64"))


def name_of(file: File) -> str:
    return file.filename or UNNAMED_FILE


def content_of(
    message: Message, reports: Reports, load: Callable[[File], BinaryContent | Problem] = file_of
) -> str | list[UserContent]:
    message_id = message.id if isinstance(message.id, str) else None
    codes, indexes = reports.get(message_id or "", {}), count()
    content: list[UserContent] = []
    for part in message.parts:
        if isinstance(part, Text) and part.text.strip():
            content.append(part.text)
        elif isinstance(part, File):
            code = codes.get(str(index := next(indexes)))
            reported = code if isinstance(code, str) else None
            content.append(Attachment(message_id, index, reported).with_file(name_of(part), load(part)))
    return joined(content)


def joined(content: list[UserContent]) -> str | list[UserContent]:
    texts = [item for item in content if isinstance(item, str)]
    return "\n\n".join(texts) if len(texts) == len(content) else content


def files_in_result(output: Any) -> Any:
    """pydantic-ai takes a tool's files from the top of its result, and gives them to the page in these shapes."""
    return [_in_item(item) for item in cast(list[Any], output)] if isinstance(output, list) else _in_item(output)


def _in_item(item: Any) -> Any:
    file = as_object(item)
    if file.get("kind") in _URL_KINDS:
        return note_on(RESULT_FILE, Problem.LINKED)
    if file.get("kind") == "binary" and isinstance(file.get("data"), str) and "media_type" in file:
        decoded = _decode(None, str(file["media_type"]), file["data"], is_base64=True)
        return note_on(RESULT_FILE, decoded) if isinstance(decoded, Problem) else decoded
    return item


def _decode(name: str | None, media_type: str, payload: str, *, is_base64: bool) -> BinaryContent | Problem:
    try:
        data = unquote_to_bytes(payload)
        data = base64.b64decode(data, altchars=b"-_") if is_base64 else data
    except ValueError:
        return Problem.DAMAGED
    if not data:
        return Problem.EMPTY
    file = BinaryContent(data, media_type=media_type.replace("image/jpg", "image/jpeg"), identifier=name)
    return BinaryContent.narrow_type(file)
