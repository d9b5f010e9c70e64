"""A chat that a page saved, as stored history. Every call in it is closed, so it can approve and run nothing."""

import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ..calls import CallResult, Outcome
from ..json_values import Json
from ..page_chats.repair import RepairOptions, step_messages
from ..tracing import without_parents
from ..wire.frames import SUMMARY_PART
from ..wire.messages import Call, read_message
from ..wire.results import part_fields
from .chat import Chat
from .entries import Output, RunEnd, RunStart, UserMessage
from .user_messages import add_user_message


def import_messages(chat: Chat, messages: Sequence[Json], options: RepairOptions) -> None:
    used: set[str] = set()

    def id_for(message: Json) -> str:
        # A second message with one id would be taken for an edit of the first.
        own_id = message.get("id")
        is_usable = isinstance(own_id, str) and own_id and own_id not in used
        chosen = str(own_id) if is_usable else secrets.token_hex(8)
        used.add(chosen)
        return chosen

    for asked, replies in _turns(messages):
        if asked:
            add_user_message(chat, {**asked, "id": id_for(asked)})
        else:
            chat.add(UserMessage(None))
        chat.add(RunStart(id_for(replies[0] if replies else {})))
        _add_reply(chat, replies, options)


def _add_reply(chat: Chat, replies: Sequence[Json], options: RepairOptions) -> None:
    """Several messages in a row become one, as a turn has one reply."""
    shown: list[Json] = []
    for reply in replies:
        shown += (parts := list(_closed_parts(reply)))
        for step in read_message({"role": "assistant", "parts": parts}).steps():
            for message in step_messages(step, options):
                if message.parts:
                    chat.add(Output(), message)
    chat.turns[-1].reply.update(parts=shown, metadata=without_parents(replies[-1].get("metadata")) if replies else None)
    chat.add(RunEnd(time.time(), finish_reason="stop"))


def _turns(messages: Sequence[Json]) -> list[tuple[Json | None, list[Json]]]:
    turns: list[tuple[Json | None, list[Json]]] = []
    for role, group in groupby((each for each in messages if each["role"] != "system"), lambda each: each["role"]):
        if role == "user":
            turns += [(message, []) for message in group]
        elif turns:
            turns[-1][1].extend(group)
        else:
            turns.append((None, list(group)))
    return turns


def _closed_parts(reply: Json) -> Iterator[Json]:
    for read, part in zip(read_message(reply).parts, reply["parts"], strict=True):
        if part["type"] == SUMMARY_PART:
            continue  # The server writes its own, and this one would mark the wrong place.
        if not isinstance(read, Call):
            yield {**part, "state": "done"} if part.get("state") == "streaming" else part
        elif read.has_result:
            yield part
        elif read.is_declined:
            yield {**part, "state": "output-denied"}
        elif read.state == "approval-requested":
            refusal = {"approved": False, "reason": Outcome.CANCELLED.sentence}
            approval: Json = {**(part.get("approval") or {}), **refusal}
            yield {
                **part,
                "state": "output-denied",
                "approval": approval,
            }
        elif read.state != "input-streaming":
            kept = {name: value for name, value in part.items() if name not in ("output", "preliminary")}
            yield {**kept, **part_fields(replace(CallResult.of(read.closed_outcome), edits=read.edits))}
