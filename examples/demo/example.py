"""What the launcher and each example's module give each other."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from starlette.types import ASGIApp

from .replay import Replay, Script

EXAMPLES = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Demo:
    model: str | Replay
    data: Path
    suggestions: list[str]

    @property
    def is_replay(self) -> bool:
        return isinstance(self.model, Replay)

    @property
    def notice(self) -> str:
        if self.is_replay:
            return "Scripted replay: no model, but real tools."
        return f"Live, with {self.model}."


@dataclass(frozen=True)
class Example:
    create_app: Callable[[Demo], ASGIApp]
    script: Script
    hint: str
    """The launcher prints this, to say how to begin."""
