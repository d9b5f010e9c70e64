"""`chats show` prints what happened in a chat."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from .reading import chat_options, read_chat
from .terminal import as_json, as_text, as_time, as_word

if TYPE_CHECKING:
    from ...chats.transcripts import Transcript, TranscriptCall, TranscriptTurn

_LONGEST_VALUE = 1_000
_LABEL_WIDTH = 11
_STATES = {"not_run": "never started", "unknown": "may have taken effect"}


@click.command()
@chat_options
@click.option("--json", "is_json", is_flag=True, help="Print the chat as JSON, with no value cut.")
def show(url: str, namespace: str | None, user: str, chat_id: str, reply: str | None, is_json: bool) -> None:
    """Print a chat's turns, each with its calls, rating, usage and trace id."""
    chat = read_chat(url, namespace, user, chat_id, reply)
    click.echo(as_json(chat) if is_json else "\n".join(_lines(chat)))


def _lines(chat: "Transcript") -> Iterator[str]:
    yield f"Chat {as_word(chat.id)} of {as_word(chat.user)}: {as_text(chat.title)}"
    for number, turn in enumerate(chat.turns, 1):
        yield from _turn(f"Turn {number}", turn)
    for turn in chat.rated_elsewhere:
        yield from _turn("A rated reply that is not among these turns", turn)
        yield f"For the turns that led to it, add: --reply {as_word(turn.reply_id or '')}"


def _turn(heading: str, turn: "TranscriptTurn") -> Iterator[str]:
    facts = (
        heading,
        turn.sent_at and f"{as_time(turn.sent_at)} UTC",
        turn.reply_id and f"reply {as_word(turn.reply_id)}",
    )
    yield "\n" + ", ".join(filter(None, facts))
    for label, text in _rows(turn):
        if text:
            # The further lines of a text have a bar, so that none can pass for a row.
            first, *others = map(as_text, text.split("\n"))
            yield f"  {label:<{_LABEL_WIDTH}}{first}"
            yield from (f"{'|':>{_LABEL_WIDTH + 1}} {line}" for line in others)


def _rows(turn: "TranscriptTurn") -> Iterator[tuple[str, str | None]]:
    yield "user", turn.message
    yield from (("file", name) for name in turn.files)
    for part in turn.parts:
        yield from [("assistant", part)] if isinstance(part, str) else _call(part)
    if turn.status != "finished":
        yield "status", ": ".join(filter(None, (turn.status, turn.error)))
    if turn.rating:
        yield "rating", ": ".join(filter(None, (turn.rating.value, turn.rating.comment)))
    if turn.usage:
        yield "usage", f"{turn.usage.get('inputTokens', 0):,} tokens in, {turn.usage.get('outputTokens', 0):,} out"
    yield "trace", turn.trace_id or "none"


def _call(call: "TranscriptCall") -> Iterator[tuple[str, str | None]]:
    yield "call", f"{call.name} ({call.place}) {_value(call.input)}"
    if call.answer:
        edits = call.edits and f"with {_value(call.edits)}"
        yield "answer", ": ".join(filter(None, (f"{call.answer} {edits or ''}".strip(), call.reason)))
    if call.answer != "declined":
        result = call.error or (None if call.output is None else _value(call.output))
        yield "result", ": ".join(filter(None, (_STATES.get(call.state, call.state), result)))


def _value(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}… ({len(text):,} characters)"
