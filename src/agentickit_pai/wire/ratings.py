"""What a user thought of a reply."""

from dataclasses import dataclass
from typing import Literal

from ..json_values import Json

COMMENT_CHARACTERS = 1_000


@dataclass(frozen=True)
class Rating:
    message_id: str
    value: Literal["up", "down"] | None
    """None takes an earlier one back."""
    comment: str = ""

    @property
    def shown(self) -> Json | None:
        """As a page holds it, in the reply's metadata."""
        return self.value and {"value": self.value, **({"comment": self.comment} if self.comment else {})}
