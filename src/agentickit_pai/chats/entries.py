"""The stored format. A chat is a tree of entries that only grows.

Each entry is a pydantic-ai message, which is what the model sees. Its metadata holds our note: what happened, and how
that changed the reply that a page shows.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, Literal, Self, cast

from pydantic import Discriminator, TypeAdapter
from pydantic_ai import ModelMessage, ModelMessagesTypeAdapter, ModelRequest
from pydantic_ai.conversation_store import ConversationEntry

from ..errors import Failure
from ..json_values import Json, as_object, whole_characters
from ..run import Summary

FORMAT = 2
_NOTE_KEY = "pilot"
_RESULT_FIELDS = ("output", "errorText", "preliminary", "resultProviderMetadata")


@dataclass(frozen=True)
class UserMessage:
    shown: Json | None
    """As a page holds it, with references for its files. None where the assistant speaks first."""
    files: tuple[str, ...] = ()
    """The reference of each file in the entry's message, in order."""
    kind: Literal["user message"] = "user message"

    @property
    def id(self) -> str | None:
        return self.shown["id"] if self.shown else None

    @cached_property
    def has_files(self) -> bool:
        return bool(self.shown) and any(part["type"] == "file" for part in self.shown["parts"])

    @cached_property
    def text(self) -> str:
        return "\n".join(part["text"] for part in self.shown["parts"] if part["type"] == "text") if self.shown else ""


@dataclass(frozen=True)
class RunStart:
    reply_id: str
    state: Mapping[str, str | None] = field(default_factory=dict[str, str | None])
    """The digest of each state entry that changed."""
    answered: tuple[str, ...] = ()
    """The calls whose answers started this run."""
    replaced_id: str | None = None
    """The reply that this one is a regeneration of."""
    kind: Literal["run start"] = "run start"


@dataclass(frozen=True)
class Checkpoint:
    """What a request must know of all the entries before this one, so that it need not read them."""

    size: int
    message_ids: str
    """As `id_filter` writes them."""


@dataclass(frozen=True)
class Output:
    """A model's response, a call's result, what came with one, a summary and its checkpoint, or new arguments."""

    summary: Summary | None = None
    checkpoint: Checkpoint | None = None
    arguments: Mapping[str, Json] = field(default_factory=dict[str, Json])
    """By call, those that the user approved in place of the model's."""
    kind: Literal["output"] = "output"


@dataclass(frozen=True)
class ToolStart:
    call_id: str
    kind: Literal["tool start"] = "tool start"


@dataclass(frozen=True)
class Claim:
    """A page's right to run a browser call."""

    tab: str | None = None
    token: str = ""


SENDER = Claim()
"""That of the page that posted the turn, if it names no tab."""


@dataclass(frozen=True)
class RunEnd:
    """Its message is the text of a step that was not completed. Another follows for each change while calls wait."""

    at: float
    finish_reason: str | None = None
    error: str | None = None
    tab: str | None = None
    """The one that posted the turn, or has claimed a call since."""
    claims: Mapping[str, Claim | None] = field(default_factory=dict[str, Claim | None])
    """For each browser call that waits, or None while it is free. One that is left out is the sender's."""
    error_details: Json = field(default_factory=Json)
    kind: Literal["run end"] = "run end"

    @property
    def is_paused(self) -> bool:
        return self.finish_reason == "tool-calls"


@dataclass(frozen=True)
class LateResult:
    """It takes the place of the result that a call was closed with, in whichever turn or branch."""

    reply_id: str | None
    call_id: str
    fields: Json
    """These replace the result on the call's part."""
    message: str
    """This is what the model is told, as JSON."""
    kind: Literal["late result"] = "late result"

    @classmethod
    def of(cls, reply_id: str | None, call_id: str, fields: Json, for_the_model: ModelRequest) -> Self:
        return cls(reply_id, call_id, json.loads(_as_json(fields)), _message_as_json(for_the_model))

    @staticmethod
    def applied(fields: Json, part: Json) -> Json:
        return {name: value for name, value in part.items() if name not in _RESULT_FIELDS} | fields

    @property
    def for_the_model(self) -> ModelRequest:
        return cast(ModelRequest, ModelMessagesTypeAdapter.validate_json(self.message)[0])


Event = Annotated[UserMessage | RunStart | Output | ToolStart | RunEnd | LateResult, Discriminator("kind")]


@dataclass(frozen=True)
class ReplyChange:
    part_count: int = 0
    parts: Mapping[int, Json] = field(default_factory=dict[int, Json])
    """Those that are new or changed, by their index."""
    metadata: Any = None


@dataclass(frozen=True)
class Note:
    number: int
    """How many entries the chat had before this one, in all its branches."""
    event: Event
    reply: ReplyChange
    size: int = 0
    format: int = FORMAT


_NOTE = TypeAdapter(Note)
_LATE_RESULTS = TypeAdapter(list[LateResult])


@dataclass(frozen=True)
class Entry:
    """Shared between requests, so nothing in it is ever changed."""

    stored: ConversationEntry
    note: Note

    @property
    def id(self) -> str:
        return self.stored.id

    @property
    def parent_id(self) -> str | None:
        return self.stored.parent_id

    @property
    def message(self) -> ModelMessage:
        return self.stored.message

    @property
    def event(self) -> Event:
        return self.note.event

    @property
    def summary(self) -> Summary | None:
        return self.event.summary if isinstance(self.event, Output) else None

    @classmethod
    def new(cls, parent_id: str | None, message: ModelMessage, note: Note) -> Self:
        """Through JSON, so that it is what another worker will read, and holds nothing that a store could refuse."""
        noted = replace(message, metadata={**(message.metadata or {}), _NOTE_KEY: note})
        data = _message_as_json(noted).encode()
        (copy,) = ModelMessagesTypeAdapter.validate_json(data)
        as_object(copy.metadata)[_NOTE_KEY]["size"] = len(data)
        return cls.read(ConversationEntry(parent_id=parent_id, message=copy))

    @classmethod
    def read(cls, stored: ConversationEntry) -> Self:
        note = as_object(as_object(stored.message.metadata).get(_NOTE_KEY))
        if isinstance(version := note.get("format"), int):
            check_format(version)
        return cls(stored, _NOTE.validate_python(note))


def late_results_in(metadata: object) -> list[LateResult]:
    """Reads those that wait on a chat's record."""
    late = as_object(metadata).get("late")
    return _LATE_RESULTS.validate_python(late) if late else []


def dump_late_results(results: Sequence[LateResult]) -> object:
    return _LATE_RESULTS.dump_python(list(results), mode="json")


def _message_as_json(message: ModelMessage) -> str:
    return _as_json(ModelMessagesTypeAdapter.dump_python([message], mode="json", fallback=repr))


def _as_json(value: object) -> str:
    return whole_characters(json.dumps(value, ensure_ascii=False))


def check_format(version: int) -> None:
    if version > FORMAT:
        message = f"The chats are stored in format {version}, and this server reads up to {FORMAT}."
        raise Failure(500, "internal", f"{message} Upgrade agentickit-pai.")
