"""A stored chat as the app's team reads it: who said what, which calls were made, and what the user made of it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Self

from pydantic_ai import UserPromptPart
from pydantic_ai.conversation_store import ConversationRecord

from ..calls import Outcome, State
from ..json_values import as_object
from ..wire import messages
from ..wire.frames import STOPPED_PART
from ..wire.marks import marks_in, result_marks
from ..wire.ratings import Rating
from .index import user_in
from .keys import chat_id_of
from .ratings import standing_ratings
from .turn import Turn

_TRACEPARENT = re.compile(r"[0-9a-f]{2}-([0-9a-f]{32})-")

Answer = Literal["approved", "declined", "responded", "cancelled"]


@dataclass(frozen=True)
class TranscriptCall:
    name: str
    input: Any
    """As its card has it: a server tool's includes the `edits`, and a browser tool's is the model's."""
    output: Any
    error: str | None
    state: State
    place: Literal["browser", "server"]
    step: int
    """The calls of one response of the model share a number, which counts from 0."""
    answer: Answer | None
    """What the user did about it."""
    edits: Mapping[str, Any]
    reason: str | None
    """The user's words with a refusal."""
    asked_by: tuple[Literal["server", "page"], ...]
    """Who put a question about it to the user."""
    is_invalid: bool
    """The model's arguments did not fit a browser tool's schema, so the page never got the call."""

    @classmethod
    def of(cls, call: messages.Call, step: int, open_state: State) -> Self:
        # An approval may be for a browser tool, which then has the call.
        is_browser = call.type == "dynamic-tool" or not (call.is_on_server or call.approval)
        answer = _answer_to(call)
        return cls(
            name=call.name,
            input=call.raw_input if call.input is messages.MISSING else call.input,
            output=call.output,
            error=None if call.error is None else str(call.error),
            state=call.outcome.state if call.outcome else open_state,
            place="browser" if is_browser else "server",
            step=step,
            answer=answer,
            edits=call.edits,
            reason=_reason_for(call) if answer in ("declined", "cancelled") else None,
            asked_by=tuple(_askers_of(call)),
            is_invalid=is_browser and bool(call.is_on_server and call.error and not call.approval),
        )


@dataclass(frozen=True)
class TranscriptTurn:
    message: str
    """The user's words."""
    files: tuple[str, ...]
    """The names of their attachments."""
    sent_at: datetime | None
    page_state: tuple[str, ...]
    """The names of the entries that were new or had changed. Their values are not stored."""
    reply_id: str | None
    parts: tuple[str | TranscriptCall, ...]
    """The reply's texts and calls, in order."""
    steps: int
    status: Literal["finished", "running", "waiting", "stopped", "failed"]
    error: str | None
    rating: Rating | None
    usage: Mapping[str, int]
    trace_id: str | None

    @property
    def reply(self) -> str:
        return "\n\n".join(part for part in self.parts if isinstance(part, str))

    @property
    def calls(self) -> list[TranscriptCall]:
        return [part for part in self.parts if isinstance(part, TranscriptCall)]

    @classmethod
    def of(cls, turn: Turn, ratings: tuple[Rating, ...]) -> Self:
        asked = messages.read_message(turn.asked.shown or {"role": "user", "parts": []})
        prompts = (part for part in turn.entries[0].message.parts if isinstance(part, UserPromptPart))
        steps = [step for step in messages.read_message(turn.reply).steps() if not _is_all_data(step)]
        metadata = as_object(turn.reply.get("metadata"))
        trace = _TRACEPARENT.match(str(metadata.get("traceparent")))
        return cls(
            message=asked.text,
            files=tuple(part.filename or "file" for part in asked.parts if isinstance(part, messages.File)),
            sent_at=next((prompt.timestamp for prompt in prompts), None),
            page_state=tuple({name: None for start in turn.starts for name, digest in start.state.items() if digest}),
            reply_id=turn.reply_id,
            parts=tuple(_parts_of(steps, turn.open_states)),
            steps=len(steps),
            status=_status_of(turn),
            error=turn.ending and turn.ending.error,
            rating=next((rating for rating in ratings if rating.message_id == turn.reply_id), None),
            usage={name: count for name, count in as_object(metadata.get("usage")).items() if type(count) is int},
            trace_id=trace and trace[1],
        )


@dataclass(frozen=True)
class ChatSummary:
    user: str
    """For a chat of format 1 whose user has not been back, it is the SHA-256 of their id."""
    id: str
    title: str
    updated_at: datetime
    ratings: tuple[Rating, ...]
    """Those that stand, in any branch."""

    @staticmethod
    def of(record: ConversationRecord) -> "ChatSummary":
        user = user_in(record.metadata) or (record.scope or "").rpartition(":")[2]
        chat_id, ratings = chat_id_of(record.conversation_id), standing_ratings(record.metadata)
        return ChatSummary(user, chat_id, record.title or "", record.updated_at, ratings)


@dataclass(frozen=True)
class Transcript(ChatSummary):
    turns: tuple[TranscriptTurn, ...]
    rated_elsewhere: tuple[TranscriptTurn, ...]
    """The rated turns that are not among `turns`, such as a reply that was then regenerated."""


def _is_all_data(step: messages.Step) -> bool:
    return all(isinstance(part, messages.Data) for part in step)


def _parts_of(steps: list[messages.Step], open_states: Mapping[str, State]) -> Iterator[str | TranscriptCall]:
    for number, step in enumerate(steps):
        for part in step:
            if isinstance(part, messages.Text) and part.text.strip():
                yield part.text
            elif isinstance(part, messages.Call):
                yield TranscriptCall.of(part, number, open_states.get(part.id, State.WAITING))


def _status_of(turn: Turn) -> Literal["finished", "running", "waiting", "stopped", "failed"]:
    if turn.ending is None:
        return "running"
    if turn.ending.error:
        return "failed"
    if turn.ending.is_paused:
        return "waiting"
    return "stopped" if any(part["type"] == STOPPED_PART for part in turn.reply["parts"]) else "finished"


def _answer_to(call: messages.Call) -> Answer | None:
    if call.outcome is Outcome.DECLINED:
        return "declined"
    if call.outcome is Outcome.CANCELLED:
        return "cancelled"
    if call.approval and call.approval.approved:
        return "approved"
    return result_marks(call.result_metadata).get("answer")


def _askers_of(call: messages.Call) -> Iterator[Literal["server", "page"]]:
    if call.approval:
        yield "server"
    is_refused = call.outcome is Outcome.DECLINED and not call.is_declined
    if is_refused or marks_in(call.metadata).get("asked") or result_marks(call.result_metadata).get("answer"):
        yield "page"


def _reason_for(call: messages.Call) -> str | None:
    output = as_object(call.output)
    reason = (call.approval and call.approval.reason) or output.get("feedback") or output.get("reason")
    is_ours = reason in (Outcome.DECLINED.sentence, Outcome.CANCELLED.sentence)
    return reason if isinstance(reason, str) and not is_ours else None
