"""What the user's answers to the last step are worth."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from ..approvals import VerifiedApproval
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
