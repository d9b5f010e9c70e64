"""What the page must offer, and what its user must do, for a chat's calls to go as they did."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import jsonschema_rs

from ...calls import State
from ...chats.transcripts import TranscriptCall, TranscriptTurn
from ...json_values import Json, as_object

# Every `Page` has this tool of its own.
_BUILT_IN = "inspect_context"
_TYPES: dict[type, str] = {
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    list: "array",
    dict: "object",
}


@dataclass(frozen=True)
class Act:
    """A method of `Page`, with its text, result or edits."""

    method: str
    arguments: tuple[object, ...] = ()
    edits: Json | None = None


@dataclass(frozen=True)
class Action:
    name: str
    schema: Json
    answered: list[TranscriptCall]
    """The calls that its handler answers, in order."""
    is_mutating: bool
    is_rendered: bool
    editable: list[str]


def actions_in(turns: Sequence[TranscriptTurn]) -> dict[str, Action]:
    by_name: defaultdict[str, list[tuple[TranscriptCall, bool]]] = defaultdict(list)
    for turn in turns:
        for call in turn.calls:
            if call.place == "browser" and call.name != _BUILT_IN:
                by_name[call.name].append((call, _was_left(call, turn)))
    return {name: _action(name, calls) for name, calls in by_name.items()}


def acts_in(turn: TranscriptTurn, actions: dict[str, Action]) -> Iterator[Act]:
    """Yields the user's answers, in the order in which the page asks for them."""
    for _, group in groupby(turn.calls, lambda call: call.step):
        step = [call for call in group if not call.is_invalid]
        for at, call in enumerate(step):
            action = actions.get(call.name) if call.place == "browser" else None
            page_asks = action is not None and (action.is_mutating or action.is_rendered)
            if not (page_asks or "server" in call.asked_by):
                continue
            if _was_left(call, turn):
                return
            if page_asks and "server" in call.asked_by and call.output is not None:
                yield Act("approve")  # The server asked first, and then the page.
            if call.answer not in ("declined", "cancelled"):
                yield from _agreement(call, action if page_asks else None)
            elif call.reason and any(later.answer == "cancelled" for later in step[at + 1 :]):
                # The user typed in place of an answer, which cancels the calls behind this one.
                yield Act("send", (call.reason,))
                break
            else:
                yield Act("decline", (call.reason,) if call.reason else ())


def is_cut_short(turn: TranscriptTurn) -> bool:
    return turn.status != "finished" or not turn.steps or any(_was_left(call, turn) for call in turn.calls)


def _was_left(call: TranscriptCall, turn: TranscriptTurn) -> bool:
    """Returns whether the turn ended while the call waited for the page or its user."""
    if call.step < turn.steps - 1 or call.is_invalid or not (call.place == "browser" or call.asked_by):
        return False
    is_open = call.state in (State.WAITING, State.RUNNING, State.NOT_RUN, State.UNKNOWN)
    return is_open and (call.place == "browser" or call.answer != "approved")


def _agreement(call: TranscriptCall, action: Action | None) -> Iterator[Act]:
    if action is None or action.is_mutating:
        yield Act("approve", edits=dict(call.edits))
    if action and action.is_rendered:
        yield Act("respond", (call.output,))


def _action(name: str, calls: Sequence[tuple[TranscriptCall, bool]]) -> Action:
    valid = [(call, was_left) for call, was_left in calls if not call.is_invalid]
    answers = {call.answer for call, _ in valid}
    editable = list(dict.fromkeys(key for call, _ in valid for key in call.edits))
    is_rendered = "responded" in answers
    # A call that was left waiting must wait in the test too, and only a question makes it.
    asks = any(
        "page" in call.asked_by or (not call.asked_by and (was_left or answers == {"cancelled"}))
        for call, was_left in valid
    )
    inputs = [call.input for call, _ in valid] + [
        {**as_object(call.input), **call.edits} for call, _ in valid if call.edits
    ]
    schema: Json = _schema_of(inputs) if inputs else {"type": "object"}
    if mistakes := [call.input for call, _ in calls if call.is_invalid and jsonschema_rs.is_valid(schema, call.input)]:
        schema["not"] = {"enum": mistakes}
    answered = [call for call, was_left in valid if not (was_left or call.answer in ("declined", "cancelled"))]
    return Action(
        name, schema, [] if is_rendered else answered, bool(editable) if is_rendered else asks, is_rendered, editable
    )


def _schema_of(values: Sequence[Any]) -> Json:
    """A page's schemas are not stored, so this is one that all the values fit."""
    kinds = sorted({_type_of(value) for value in values})
    schema: Json = {"type": kinds[0] if len(kinds) == 1 else kinds} if kinds else {}
    if kinds == ["object"]:
        keys = dict.fromkeys(key for value in values for key in value)
        schema["properties"] = {key: _schema_of([value[key] for value in values if key in value]) for key in keys}
        schema["required"] = [key for key in keys if all(key in value for value in values)]
    elif kinds == ["array"]:
        schema["items"] = _schema_of([item for value in values for item in value])
    return schema


def _type_of(value: object) -> str:
    return _TYPES.get(type(value), "null")
