"""The record of calls that outlasts a request. It is in the stored chat, or else in memory or Redis."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from ..json_values import Json
from .questions import Question
from .states import Outcome


@dataclass(frozen=True)
class CallResult:
    """The end of a call as its page may see it, so it holds nothing that a tool hides."""

    outcome: Outcome
    output: Any = None
    error: str | None = None
    """It is None for a call that has an output."""
    reason: str | None = None
    """It says why the call failed, in words that the app wrote for the user."""
    edits: Json = field(default_factory=Json)
    input: Any = None
    """This is what ran, where the user has edited it."""
    request: Json | None = None
    """It has the method and the path for that input, if the tool makes an HTTP request."""

    @classmethod
    def of(cls, outcome: Outcome) -> "CallResult":
        """Makes the result of a call that gave none itself."""
        return cls(outcome, error=outcome.sentence)


class Journal(Protocol):
    """A run writes here before it acts. Whoever reads its events writes each result before the page is sent it."""

    async def ask(self, questions: Mapping[str, Question]) -> None:
        """Records the questions that a run ends with, by call."""

    async def start(self, call_id: str) -> CallResult | None:
        """Records that a server tool is about to run. If another request has started it, returns how that ended."""
