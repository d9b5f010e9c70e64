"""A user's message in the store. Its files are kept once, for the model, and the page's copy refers to them."""

import secrets
from hashlib import sha256

from pydantic_ai import BinaryContent, ModelRequest, UserContent, UserPromptPart

from ..errors import Failure, Issue
from ..files.problems import Problem
from ..json_values import Json
from ..run.prompt.file_notes import note_on
from ..wire.attachments import Reports, content_of, file_of, joined, name_of
from ..wire.messages import File, Message, Text, read_message
from ..wire.operations import one_line
from .chat import Chat
from .entries import Entry, UserMessage

_REFERENCE = "pilot-file:"
_INLINE_BYTES = 32 * 1024
_TITLE_CHARACTERS = 60


def add_user_message(chat: Chat, posted: Json) -> None:
    content: list[UserContent] = []
    shown: list[Json] = []
    references: list[str] = []
    for part, as_posted in zip(read_message(posted).parts, posted["parts"], strict=True):
        shown.append(dict(as_posted))
        if isinstance(part, Text) and part.text.strip():
            content.append(part.text)
        elif isinstance(part, File):
            file = find_file(chat, part.url) if part.url.startswith(_REFERENCE) else file_of(part)
            content.append(note_on(name_of(part), file) if isinstance(file, Problem) else file)
            if isinstance(file, BinaryContent):
                references.append(_reference_to(file))
                shown[-1]["url"] = references[-1]
    message = {"id": posted.get("id") or secrets.token_hex(8), "role": "user", "parts": shown}
    metadata = {"metadata": posted["metadata"]} if "metadata" in posted else {}
    asked = UserMessage(message | metadata, tuple(references))
    chat.add(asked, ModelRequest([UserPromptPart(joined(content) or "(empty message)")]))
    chat.title = chat.title or _title(asked.text, shown)


def is_unchanged(stored: UserMessage, posted: Message) -> bool:
    """Whether a message that is posted again has the same words and files, and so is no edit."""
    return stored.text == posted.text and _named_files(read_message(stored.shown or {})) == _named_files(posted)


def _named_files(message: Message) -> list[tuple[str, str]]:
    files = [(part, file_of(part)) for part in message.parts if isinstance(part, File)]
    return [(name_of(part), part.url if isinstance(file, Problem) else _reference_to(file)) for part, file in files]


def _reference_to(file: BinaryContent) -> str:
    return _REFERENCE + sha256(file.data).hexdigest()


def content_with_files(entry: Entry, shown: Json, reports: Reports) -> str | list[UserContent]:
    """From the page's copy, since the stored prompt has only a sentence for a file that came without bytes."""
    files = _files(entry)
    return content_of(read_message(shown), reports, lambda part: files.get(part.url) or file_of(part))


def find_file(chat: Chat, reference: str) -> BinaryContent:
    for entry in chat.entries.values():
        if file := _files(entry).get(reference):
            return file
    chat.require_whole()
    raise Failure.invalid(Issue("url", "This chat has no such file. Attach it again."), status=404)


def with_small_files(entry: Entry, shown: Json) -> Json:
    """A page asks for a large file when it shows it, so that opening a chat stays quick."""
    small = {reference: file for reference, file in _files(entry).items() if len(file.data) <= _INLINE_BYTES}
    parts = [
        {**part, "url": small[part["url"]].data_uri} if part["type"] == "file" and part["url"] in small else part
        for part in shown["parts"]
    ]
    return {**shown, "parts": parts}


def _files(entry: Entry) -> dict[str, BinaryContent]:
    if not (isinstance(entry.event, UserMessage) and entry.event.files):
        return {}
    content = [item for part in entry.message.parts if isinstance(part, UserPromptPart) for item in part.content]
    return dict(zip(entry.event.files, (item for item in content if isinstance(item, BinaryContent)), strict=True))


def _title(text: str, parts: list[Json]) -> str:
    names = [part.get("filename") or "" for part in parts if part["type"] == "file"]
    line = one_line((text.strip() or " ".join(names))[: 10 * _TITLE_CHARACTERS])
    if len(line) <= _TITLE_CHARACTERS:
        return line
    whole_words = line[: _TITLE_CHARACTERS + 1].rpartition(" ")[0]
    return f"{whole_words if len(whole_words) > _TITLE_CHARACTERS / 2 else line[:_TITLE_CHARACTERS]}…"
