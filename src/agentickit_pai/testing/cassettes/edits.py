"""Replacing words in a text, in JSON, and in a model's answer, which may cut a word between two chunks."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

Edit = tuple[int, int, str]
"""Where the old text starts and ends, and the new text."""
Finder = Callable[[str], Iterable[Edit]]
"""Gives a text's edits in order, with no overlap."""

_Slot = tuple[dict[str, Any], str]

_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_EVENT = re.compile(r"^(data: ?)(.+)", re.MULTILINE)
# What the model wrote is under these names. The rest of an answer is the provider's envelope.
_WRITTEN = frozenset(
    {"content", "text", "delta", "refusal", "arguments", "partial_json", "thinking", "reasoning", "reasoning_content"}
)
_ARGUMENTS = ("input", "args", "arguments")
# Pieces that agree in these belong to one text, although those of another may come between them.
_ADDRESS = ("type", "index", "item_id", "output_index", "content_index", "summary_index", "thought")


def edit_text(text: str, find: Finder) -> str:
    return _edit_pieces([text], find)[0]


def edit_events(stream: str, find: Finder) -> str:
    """For a stream that is not a model's, in which each event stands alone."""
    return _EVENT.sub(lambda match: match[1] + edit_text(match[2], find), stream)


def edit_answer(body: str, find: Finder, *, is_stream: bool, skip: Collection[str] = ()) -> str:
    """Edits what a model wrote, except under the names in `skip`. An event that has no edit keeps its bytes."""
    texts = [match[2] for match in _EVENT.finditer(body)] if is_stream else [body]
    events = [_parsed(text) for text in texts]
    groups: dict[object, list[_Slot]] = defaultdict(list)
    for address, (owner, name) in _slots(events, ()):
        is_piece = isinstance(owner[name], str) and ("delta" in address or "candidates" in address)
        if name not in skip:
            groups[address if is_piece else object()].append((owner, name))
    for slots in groups.values():
        _edit_slots(slots, find)
    edited = (text if event == _parsed(text) else json.dumps(event) for text, event in zip(texts, events, strict=True))
    return _EVENT.sub(lambda match: match[1] + next(edited), body) if is_stream else next(edited)


def _slots(value: object, address: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], _Slot]]:
    if isinstance(value, list):
        for item in cast(list[object], value):
            yield from _slots(item, address)
    elif isinstance(value, dict):
        members = cast(dict[str, Any], value)
        # Chat Completions gives a call's type only with its first piece.
        address += tuple(f"{name}={members[name]}" for name in _ADDRESS if members.get(name) not in (None, "function"))
        for name, member in members.items():
            if (isinstance(member, str) and name in _WRITTEN) or (isinstance(member, dict) and name in _ARGUMENTS):
                yield (*address, name), (members, name)
            else:
                yield from _slots(members[name], (*address, name))


def _edit_slots(slots: Sequence[_Slot], find: Finder) -> None:
    owner, name = slots[0]
    if isinstance(owner[name], dict):
        with suppress(ValueError):
            owner[name] = json.loads(edit_text(json.dumps(owner[name], ensure_ascii=False), find))
        return
    for (owner, name), piece in zip(slots, _edit_pieces([owner[name] for owner, name in slots], find), strict=True):
        owner[name] = piece


def _edit_pieces(pieces: Sequence[str], find: Finder) -> list[str]:
    """The piece in which an old text starts gets all of the new one."""
    whole = "".join(pieces)
    if not (edits := list(_edits_in(whole, find))):
        return list(pieces)
    characters = list(whole)
    for start, end, new in edits:
        characters[start:end] = [new, *[""] * (end - start - 1)]
    edited: list[str] = []
    at = 0
    for piece in pieces:
        edited.append("".join(characters[at : at + len(piece)]))
        at += len(piece)
    return edited


def _edits_in(text: str, find: Finder) -> Iterator[Edit]:
    """In JSON, a string that has escapes is edited as the text that it stands for."""
    if not text.lstrip().startswith(("{", "[")):
        yield from find(text)
        return
    at = 0
    for match in _JSON_STRING.finditer(text):
        if "\\" in match[0] and isinstance(old := _parsed(match[0]), str):
            yield from _edits_in_json(text, at, match.start(), find)
            at = match.end()
            if (new := edit_text(old, find)) != old:
                yield match.start(), at, json.dumps(new, ensure_ascii=match[0].isascii())
    yield from _edits_in_json(text, at, len(text), find)


def _edits_in_json(text: str, start: int, end: int, find: Finder) -> Iterator[Edit]:
    part = text[start:end]
    for first, last, new in find(part):
        is_json_itself = '"' in part[first:last]
        yield start + first, start + last, new if is_json_itself else json.dumps(new, ensure_ascii=False)[1:-1]


def _parsed(text: str) -> object:
    with suppress(ValueError):
        return json.loads(text)
    return None
