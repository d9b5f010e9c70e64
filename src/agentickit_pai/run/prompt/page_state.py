"""The model is shown each state entry once, at the point in the chat where it last changed.

The model then sees no stale value and no effect before its cause, and what did not change stays in the provider's
cache. Values are never kept: a reply opens with a digest of each changed entry, and the chat keeps that.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2b
from typing import Any, NamedTuple, Self

from pydantic_ai import ModelMessage, ToolReturnPart, UserPromptPart
from pydantic_ai.messages import post_compaction_window
from pydantic_core import to_json

_Anchor = UserPromptPart | ToolReturnPart
Position = tuple[datetime, str | None]
"""This is a part's timestamp and its call's id. Both survive when an agent copies, trims or compacts its history."""


def position_of(part: _Anchor) -> Position:
    return part.timestamp, part.tool_call_id if isinstance(part, ToolReturnPart) else None


@dataclass(frozen=True, slots=True)
class StateEntry:
    description: str | None = None
    value: Any = None


@dataclass(frozen=True, slots=True)
class StateChange:
    digest: object
    position: Position | None
    """The entry came with the user's message, or the step's last result, at this position."""


@dataclass(frozen=True)
class PageState:
    lines: Mapping[str, str] = field(default_factory=dict[str, str])
    positions: Mapping[str, Position] = field(default_factory=dict[str, Position])
    """It has the position of each entry that has not changed."""
    changes: Mapping[str, str | None] = field(default_factory=dict[str, str | None])
    """It has the digest of each entry that has changed."""

    @classmethod
    def of(cls, state: Mapping[str, StateEntry], last_changes: Mapping[str, StateChange]) -> Self:
        lines: dict[str, str] = {}
        positions: dict[str, Position] = {}
        # An entry that has gone counts as changed, or its value would be placed too early if it came back.
        changes: dict[str, str | None] = {
            name: None for name, change in last_changes.items() if change.digest is not None and name not in state
        }
        for name, entry in state.items():
            lines[name] = _line(name, entry)
            digest = blake2b(lines[name].encode(), digest_size=8).hexdigest()
            if not (change := last_changes.get(name)) or change.digest != digest:
                changes[name] = digest
            elif change.position:
                positions[name] = change.position
        return cls(lines, positions, changes)


class Place(NamedTuple):
    """A prompt or a result, and the entries that go with it."""

    part: _Anchor
    lines: list[str]
    is_last_in_message: bool


class StatePlacer:
    """Keeps each entry at one place through all the steps of a run."""

    def __init__(self, state: PageState) -> None:
        self._lines = state.lines
        self._positions = dict(state.positions)

    def places(self, messages: Sequence[ModelMessage]) -> list[Place]:
        """Returns the places for one model call. The run's own history stays free of state."""
        # A provider reads nothing that comes before a summary of its own.
        read = post_compaction_window(messages)
        parts = ((part, part is message.parts[-1]) for message in read for part in message.parts)
        places = [Place(part, [], is_last) for part, is_last in parts if isinstance(part, _Anchor)]
        by_position = {position_of(place.part): place for place in places}
        if not places:
            return []
        for name, line in self._lines.items():
            # A changed entry has no place yet, and a summary may have replaced another's.
            if self._positions.get(name) not in by_position:
                self._positions[name] = position_of(places[-1].part)
            by_position[self._positions[name]].lines.append(line)
        return places


def _line(name: str, entry: StateEntry) -> str:
    """All that the page wrote is JSON, so none of it can start a line of its own."""
    described = f" ({_json(entry.description)})" if entry.description else ""
    return f"- {_json(name)}{described}: {_json(entry.value)}"


def _json(value: object) -> str:
    return to_json(value, inf_nan_mode="null").decode()
