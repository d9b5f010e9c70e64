"""The chat's files, as one model can take them. The model and the page are told of each that is left out or cut."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, cast

from pydantic_ai import BinaryContent, ModelMessage, ModelRequest, ModelRequestPart, ToolReturnPart, UserPromptPart
from pydantic_ai.models import Model

from ...files import Problem, Reading, read
from ...limits import Limits
from ...models.tokens import characters_for, tokens_in
from ..compaction.window import Window
from .page_state import PageState

RESULT_FILE = "result"
_ATTACHMENT_KEY = "pilot"
# The files of one message get this share of the window. It depends on nothing else, so a cut file stays cached.
_SHARE = 0.5
_REASONS: dict[Problem | None, str] = {
    Problem.TOO_LARGE: "it is too large",
    Problem.TIMED_OUT: "it took too long to open",
    Problem.DAMAGED: "it is damaged",
    Problem.PASSWORD: "it is protected by a password",
    Problem.EMPTY: "it is empty",
    Problem.LINKED: "the server fetches no addresses",
}
# To find these again would cost each request a failed model call or conversion.
_LASTING = (Problem.REFUSED, Problem.TOO_LARGE, Problem.TIMED_OUT, Problem.DAMAGED, Problem.PASSWORD)


@dataclass(frozen=True)
class Attachment:
    """It identifies one of the user's files. It travels in the history with the file, and never reaches the model."""

    message_id: str | None
    index: int
    """It counts only the message's files."""
    reported: Problem | None
    """This is what the chat says of the file so far."""
    problem: Problem | None = None
    """It says why the file has no bytes."""

    def with_file(self, name: str, file: BinaryContent | Problem) -> BinaryContent:
        if isinstance(file, Problem):
            return replace(self, problem=file).with_file(name, BinaryContent(b"", media_type=""))
        noted = {_ATTACHMENT_KEY: self}
        return BinaryContent(file.data, media_type=file.media_type, identifier=name, vendor_metadata=noted)


@dataclass
class _File:
    name: str
    attachment: Attachment | None
    reading: Reading

    def for_the_model(self) -> list[str | BinaryContent]:
        content, problem = self.reading.content, self.reading.problem
        if content is None:
            return [note_on(self.name, problem)]
        shown = f"The file {_quoted(self.name)}:\n{content}" if isinstance(content, str) else content
        cut = f"[Only the start of the file {_quoted(self.name)} is shown. The rest was left out.]"
        return [shown, cut] if problem else [shown]


class ChatFiles:
    """In a prompt, a file's identifier is its name. The messages and their parts keep their positions."""

    def __init__(self, messages: Sequence[ModelMessage], files: dict[int, dict[int, _File]]) -> None:
        self._messages = messages
        # The keys are the `id()` of a file's part, and its index in that part.
        self._files = files
        self._has_withheld = False

    @classmethod
    async def read(cls, messages: Sequence[ModelMessage], model: Model, limits: Limits) -> Self:
        deadline = asyncio.get_running_loop().time() + limits.file_seconds
        files: dict[int, dict[int, _File]] = {}
        for part, index, item in _files_in(messages):
            noted = (item.vendor_metadata or {}).get(_ATTACHMENT_KEY)
            attachment = noted if isinstance(noted, Attachment) else None
            if attachment and (attachment.problem or attachment.reported in _LASTING):
                reading = Reading(None, attachment.problem or attachment.reported)
            else:
                file = replace(item, vendor_metadata=None) if attachment else item
                reading = await read(file, model.profile, limits, deadline=deadline)
            is_result = isinstance(part, ToolReturnPart)
            if is_result and isinstance(passed := reading.content, BinaryContent):
                # The result refers to it by its identifier.
                reading = replace(reading, content=replace(item, data=passed.data, media_type=passed.media_type))
            name = RESULT_FILE if is_result else item.identifier
            files.setdefault(id(part), {})[index] = _File(name, attachment, reading)
        room = _SHARE * Window(limits.context_tokens, PageState()).tokens(model)
        for of_one_part in files.values():
            # A tool's result is cut as a whole, later.
            _cut_to_fit([file for file in of_one_part.values() if file.attachment], room)
        return cls(messages, files)

    def messages(self) -> list[ModelMessage]:
        return [
            replace(message, parts=[self._in_part(part) for part in message.parts])
            if isinstance(message, ModelRequest) and any(id(part) in self._files for part in message.parts)
            else message
            for message in self._messages
        ]

    def withhold(self) -> bool:
        """Leaves out the newest files that the provider must read, and next time all. Returns whether it found any."""
        parts = [
            [file for file in part.values() if isinstance(file.reading.content, BinaryContent)]
            for part in self._files.values()
        ]
        parts = [part for part in parts if part]
        for part in parts if self._has_withheld else parts[-1:]:
            for file in part:
                file.reading = Reading(None, Problem.REFUSED)
        self._has_withheld = True
        return bool(parts)

    def take_changes(self) -> dict[str, dict[int, Problem | None]]:
        changes: dict[str, dict[int, Problem | None]] = {}
        for file in (file for part in self._files.values() for file in part.values()):
            attachment, problem = file.attachment, file.reading.problem
            if attachment and attachment.message_id and attachment.reported != problem:
                changes.setdefault(attachment.message_id, {})[attachment.index] = problem
                file.attachment = replace(attachment, reported=problem)
        return changes

    def _in_part(self, part: ModelRequestPart) -> ModelRequestPart:
        if not (isinstance(part, UserPromptPart | ToolReturnPart) and (files := self._files.get(id(part)))):
            return part
        items: list[Any] = []
        for index, item in enumerate(_items_of(part)):
            items += files[index].for_the_model() if index in files else [item]
        if isinstance(part, UserPromptPart):
            return replace(part, content="\n\n".join(items) if all(type(item) is str for item in items) else items)
        return replace(part, content=items[0] if isinstance(part.content, BinaryContent) and len(items) == 1 else items)


def note_on(name: str, problem: Problem | None) -> str:
    """Returns what the model gets in place of a file."""
    reason = _REASONS.get(problem, "this model cannot read it")
    return f"[The file {_quoted(name)} was left out: {reason}.]"


def _quoted(name: str) -> str:
    return json.dumps(name[:200], ensure_ascii=False)


def _cut_to_fit(files: Sequence[_File], room: float) -> None:
    """Small files stay whole, and the large ones share what is left."""
    texts = [(tokens_in(text), text, file) for file in files if isinstance(text := file.reading.content, str)]
    for done, (size, text, file) in enumerate(sorted(texts, key=lambda each: each[0])):
        share = min(size, room / (len(texts) - done))
        if size > share:
            file.reading = Reading(text[: characters_for(share, text)], Problem.CUT)
        room -= share


def _files_in(messages: Sequence[ModelMessage]) -> Iterator[tuple[ModelRequestPart, int, BinaryContent]]:
    for part in (part for message in messages if isinstance(message, ModelRequest) for part in message.parts):
        if isinstance(part, UserPromptPart | ToolReturnPart):
            yield from ((part, at, item) for at, item in enumerate(_items_of(part)) if isinstance(item, BinaryContent))


def _items_of(part: UserPromptPart | ToolReturnPart) -> Sequence[Any]:
    content: Any = part.content
    is_sequence = not isinstance(content, str) if isinstance(part, UserPromptPart) else isinstance(content, list)
    return cast(Sequence[Any], content) if is_sequence else [content]
