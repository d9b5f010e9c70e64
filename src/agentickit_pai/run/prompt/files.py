"""The chat's files, as one model can take them. The model and the page are told of whatever is missing."""

import asyncio
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, cast

from pydantic_ai import BinaryContent, ModelMessage, ModelRequest, ModelRequestPart, ToolReturnPart, UserPromptPart
from pydantic_ai.models import Model
from pydantic_ai.profiles import ModelProfile

from ...files.content import PDF
from ...files.problems import Problem
from ...files.reading import Reading, read
from ...limits import Limits
from ...models.tokens import characters_for, most_characters_in, tokens_in
from ..compaction.window import Window
from .file_notes import RESULT_FILE, for_the_model
from .file_suspects import suspects
from .page_state import PageState

_ATTACHMENT_KEY = "pilot"
# The files of one message get this share of the window. It depends on nothing else, so a cut file stays cached.
_SHARE = 0.5
# To find these again would cost each request a failed model call or conversion.
_LASTING = (Problem.REFUSED, Problem.NO_ROOM, Problem.TOO_LARGE, Problem.TIMED_OUT, Problem.DAMAGED, Problem.PASSWORD)
_TAKES_NO_PDF = ModelProfile(supports_document_input=False)


@dataclass(frozen=True)
class Attachment:
    """It identifies one of the user's files. It travels in the history with the file, and never reaches the model."""

    message_id: str | None
    index: int
    """It counts only the message's files."""
    reported: str | None
    """These are the codes that the chat has for the file so far."""
    problem: Problem | None = None
    """It says why the file has no bytes."""

    def with_file(self, name: str, file: BinaryContent | Problem) -> BinaryContent:
        if isinstance(file, Problem):
            return replace(self, problem=file).with_file(name, BinaryContent(b"", media_type=""))
        noted = {_ATTACHMENT_KEY: self}
        return BinaryContent(file.data, media_type=file.media_type, identifier=name, vendor_metadata=noted)


class _File:
    def __init__(self, item: BinaryContent, characters: int, *, is_result: bool) -> None:
        noted = (item.vendor_metadata or {}).get(_ATTACHMENT_KEY)
        self.attachment = noted if isinstance(noted, Attachment) else None
        self.reported = self.attachment.reported if self.attachment else None
        self._item = replace(item, vendor_metadata=None) if self.attachment else item
        self._characters = characters
        self._is_result = is_result
        self.size = len(item.data)
        self.whole = Reading()
        """This is how the model should take it, as far as its profile tells."""
        self.sent = Reading()

    @property
    def is_pdf(self) -> bool:
        return any(each.media_type == PDF for each in self.whole.media)

    async def read(self, profile: ModelProfile, deadline: float) -> Reading:
        codes = set((self.reported or "").split())
        if self._item.is_image:
            # No picture is slow by itself. It waited behind others, as many do when a worker has just started.
            codes.discard(Problem.TIMED_OUT)
        known = self.attachment and self.attachment.problem
        if problem := known or next((each for each in _LASTING if each in codes), None):
            return Reading.left_out(problem)
        if Problem.PDF_REFUSED in codes:
            return await self.read_as_text(Problem.REFUSED, deadline)
        return await read(self._item, profile, self._characters, deadline=deadline)

    async def read_as_text(self, cause: Problem, deadline: float) -> Reading:
        """Reads a PDF that the provider would not take."""
        reading = await read(self._item, _TAKES_NO_PDF, self._characters, deadline=deadline)
        if reading.text is None:
            return reading if Problem.PASSWORD in reading.problems else Reading.left_out(cause)
        return replace(reading, problems=reading.problems - {Problem.PDF_TEXT} | {Problem.PDF_REFUSED})

    def for_the_model(self) -> Sequence[Any]:
        sent = self.sent
        if self._is_result and sent.media:
            # The result refers to its file by the identifier.
            first, *rest = sent.media
            sent = replace(sent, media=(replace(self._item, data=first.data, media_type=first.media_type), *rest))
        return for_the_model(self._item.identifier if self.attachment else RESULT_FILE, sent)


class ChatFiles:
    """In a prompt, a file's identifier is its name. The messages and their parts keep their positions."""

    def __init__(self, messages: Sequence[ModelMessage], model: Model, limits: Limits) -> None:
        self._messages = messages
        self._seconds = limits.file_seconds
        found = list(_files_in(messages))
        self._room = _SHARE * Window(limits.context_tokens, PageState()).tokens(model) if found else 0
        # The keys are the `id()` of a file's part, and its index in that part.
        self._files: dict[int, dict[int, _File]] = {}
        for part, index, item in found:
            is_result = isinstance(part, ToolReturnPart)
            # No more of an attachment is converted than could be sent. A result's end is sent too.
            characters = min(limits.file_characters, math.inf if is_result else most_characters_in(self._room))
            self._files.setdefault(id(part), {})[index] = _File(item, int(characters), is_result=is_result)
        self._all = [file for part in self._files.values() for file in part.values()]
        self._suspects: Iterator[Sequence[_File]] | None = None

    @classmethod
    async def read(cls, messages: Sequence[ModelMessage], model: Model, limits: Limits) -> Self:
        self = cls(messages, model, limits)
        deadline = self._deadline()
        readings = await asyncio.gather(*(file.read(model.profile, deadline) for file in self._all))
        for file, reading in zip(self._all, readings, strict=True):
            file.whole = reading
        self._send({})
        return self

    def messages(self) -> list[ModelMessage]:
        return [
            replace(message, parts=[self._in_part(part) for part in message.parts])
            if isinstance(message, ModelRequest) and any(id(part) in self._files for part in message.parts)
            else message
            for message in self._messages
        ]

    async def withhold(self, *, is_too_long: bool) -> bool:
        """Does without the next group of suspects, and takes back the last. Returns whether there was one."""
        if self._suspects is None:
            parts = [[file for file in part.values() if file.whole.media] for part in self._files.values()]
            *older, newest = [part for part in parts if part] or [[]]
            self._suspects = iter(suspects([file for part in older for file in part], newest, is_too_long=is_too_long))
        cause, deadline = Problem.NO_ROOM if is_too_long else Problem.REFUSED, self._deadline()
        withheld = {
            file: await file.read_as_text(cause, deadline) if file.is_pdf else Reading.left_out(cause)
            for file in next(self._suspects, ())
        }
        self._send(withheld)
        return bool(withheld)

    def take_changes(self) -> dict[str, dict[int, str | None]]:
        changes: dict[str, dict[int, str | None]] = {}
        for file in self._all:
            if file.attachment and file.attachment.message_id and file.reported != file.sent.codes:
                file.reported = file.sent.codes
                changes.setdefault(file.attachment.message_id, {})[file.attachment.index] = file.reported
        return changes

    def _deadline(self) -> float:
        return asyncio.get_running_loop().time() + self._seconds

    def _send(self, withheld: dict[_File, Reading]) -> None:
        for file in self._all:
            file.sent = withheld.get(file, file.whole)
        for of_one_part in self._files.values():
            # A tool's result is cut as a whole, later.
            _cut_to_fit([file for file in of_one_part.values() if file.attachment], self._room)

    def _in_part(self, part: ModelRequestPart) -> ModelRequestPart:
        if not (isinstance(part, UserPromptPart | ToolReturnPart) and (files := self._files.get(id(part)))):
            return part
        items: list[Any] = []
        for index, item in enumerate(_items_of(part)):
            items += files[index].for_the_model() if index in files else [item]
        if isinstance(part, UserPromptPart):
            return replace(part, content="\n\n".join(items) if all(type(item) is str for item in items) else items)
        return replace(part, content=items[0] if isinstance(part.content, BinaryContent) and len(items) == 1 else items)


def _cut_to_fit(files: Sequence[_File], room: float) -> None:
    """Small files stay whole, and the large ones share what is left."""
    texts = [(tokens_in(text), text, file) for file in files if (text := file.sent.text) is not None]
    for done, (size, text, file) in enumerate(sorted(texts, key=lambda each: each[0])):
        share = min(size, room / (len(texts) - done))
        if size > share:
            file.sent = file.sent.within(characters_for(share, text))
        room -= share


def _files_in(messages: Sequence[ModelMessage]) -> Iterator[tuple[ModelRequestPart, int, BinaryContent]]:
    for part in (part for message in messages if isinstance(message, ModelRequest) for part in message.parts):
        if isinstance(part, UserPromptPart | ToolReturnPart):
            yield from ((part, at, item) for at, item in enumerate(_items_of(part)) if isinstance(item, BinaryContent))


def _items_of(part: UserPromptPart | ToolReturnPart) -> Sequence[Any]:
    content: Any = part.content
    is_sequence = not isinstance(content, str) if isinstance(part, UserPromptPart) else isinstance(content, list)
    return cast(Sequence[Any], content) if is_sequence else [content]
