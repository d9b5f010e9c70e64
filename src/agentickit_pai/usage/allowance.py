"""What one user may use, which can depend on their plan or role."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

from ..errors import Failure
from ..limits import Limits
from ..runtime.threads import Threads
from .counters import Spent

# A budget is checked before each model call, so each run in progress can go over it by one.
_RUNS_UNDER_A_BUDGET = 3
_THREADS = Threads(40)


@dataclass(frozen=True)
class Allowance:
    tokens: float = math.inf
    dollars: float = math.inf
    runs: int | None = None

    @classmethod
    async def of(cls, limits: Limits, deps: Any) -> Self:
        tokens = await _amount("tokens_per_day", limits.tokens_per_day, deps)
        dollars = await _amount("dollars_per_day", limits.dollars_per_day, deps)
        implied = _RUNS_UNDER_A_BUDGET if min(tokens, dollars) < math.inf else None
        return cls(tokens, dollars, limits.runs_per_user or implied)

    @property
    def needs_a_price(self) -> bool:
        return self.dollars < math.inf and self.tokens == math.inf

    def is_used_up(self, spent: Spent) -> bool:
        return spent.tokens >= self.tokens or spent.dollars >= self.dollars


async def _amount(name: str, limit: Any, deps: Any) -> float:
    amount = await _THREADS.call(limit, deps) if callable(limit) else limit
    if amount is None:
        return math.inf
    if isinstance(amount, bool) or not isinstance(amount, int | float | Decimal) or math.isnan(amount):
        message = f"The server's `{name}` function must return a number or None, not {type(amount).__name__}."
        raise Failure(500, "internal", message)
    return float(amount)
