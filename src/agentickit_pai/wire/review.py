"""What the user's answers to the last step are worth."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from ..approvals import VerifiedApproval
from ..json_values import Json
from ..outcomes import Outcome
from .messages import MISSING, Call
from .results import in_order

Verify = Callable[[str, str, str, Any], VerifiedApproval | Outcome]
"""Gets the ids of an approval and of its call, the tool's name and the arguments."""


@dataclass(frozen=True)
class Review:
    calls: Sequence[Call]
    """The last step's, in the model's order."""
    approved: Mapping[str, VerifiedApproval]
    refused: Mapping[str, Outcome]
    """The user agreed, but the approval does not hold. The model is told why."""

    @classmethod
    def of(cls, step: Iterable[Call], verify: Verify) -> Self:
        calls = tuple(in_order(step))
        approved: dict[str, VerifiedApproval] = {}
        refused: dict[str, Outcome] = {}
        for call in calls:
            if call.approval and call.is_approved:
                verdict = verify(call.approval.id, call.id, call.name, None if call.input is MISSING else call.input)
                if isinstance(verdict, Outcome):
                    refused[call.id] = verdict
                else:
                    approved[call.id] = verdict
        return cls(calls, approved, refused)

    @property
    def to_run(self) -> list[Call]:
        return [call for call in self.calls if call.id in self.approved]


def changes_in(calls: Iterable[Call]) -> dict[str, Json]:
    """For each call whose approval changes its input, what has yet to be checked."""
    return {call.id: changed for call in calls if (changed := call.changes)}


def edits_in(calls: Iterable[Call]) -> dict[str, Json]:
    """For each call that the user has edited, now or before they were asked again, what the model is told."""
    return {call.id: edits for call in calls if (edits := call.edits)}
