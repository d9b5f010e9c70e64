"""One request's usage, charged to its user's budget and reported to the app."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import asdict, dataclass
from typing import Any

import anyio
from pydantic_ai.models import Model

from ..errors import Failure
from ..limits import Limits
from ..models.prices import has_price
from ..runtime.threads import Threads
from ..users.ids import scope_of
from .allowance import Allowance
from .budgets import Budgets
from .counters import Spent
from .meter import Meter

logger = logging.getLogger("agentickit_pai")

_REPORT_SECONDS = 10
# A router reports the cost last, so a stopped call to a model that is in no table has none. It must not be free.
_ASSUMED_DOLLARS_PER_TOKEN = 15 / 1_000_000
_THREADS = Threads(40)


@dataclass(frozen=True)
class Accounts:
    limits: Limits
    budgets: Budgets
    namespace: str
    on_usage: Callable[[dict[str, Any]], object] | None

    @asynccontextmanager
    async def open(self, user: str, deps: Any, request_id: str) -> AsyncGenerator["Account"]:
        account = Account(self, user, deps, request_id)
        try:
            yield account
        finally:
            with anyio.CancelScope(shield=True):
                await account.close()
                await account.report()


class Account:
    """Each step is done once, however often it is asked for."""

    def __init__(self, accounts: Accounts, user: str, deps: Any, request_id: str) -> None:
        self.meter = Meter(self.check)
        self._accounts, self._user, self._deps, self._request_id = accounts, user, deps, request_id
        self._scope = scope_of(accounts.namespace, user)
        self._chat_id: str | None = None
        self._allowance = Allowance()
        self._charged = Spent()
        self._run: AsyncExitStack | None = None
        self._has_reported = False

    async def start_run(self, chat_id: str | None, model: Model) -> None:
        """Raises if the user has too many, or if their budget could not count this model."""
        self._chat_id = chat_id
        if self._run is not None:
            return
        self._allowance = await Allowance.of(self._accounts.limits, self._deps)
        if self._allowance.needs_a_price and not has_price(model):
            raise _no_price(model.model_name)
        run = AsyncExitStack()
        if most := self._allowance.runs:
            await run.enter_async_context(self._accounts.budgets.run(self._scope, self._request_id, most))
        self._run = run

    async def check(self) -> None:
        """Raises if the user's budget is spent."""
        if refusal := await self._charge(self._uncharged()):
            raise refusal

    async def close(self) -> None:
        """Call it before the page hears that the run has ended, so that its next request finds this one counted."""
        run, self._run = self._run, None
        async with run or AsyncExitStack():
            if (more := self._uncharged()) != Spent():
                await self._charge(more)

    async def report(self) -> None:
        usage, model, on_usage = self.meter.usage, self.meter.model, self._accounts.on_usage
        if on_usage is None or self._has_reported or not (model or usage.input_tokens):
            return
        self._has_reported = True
        whose = {"user": self._user or None, "chat_id": self._chat_id, "request_id": self._request_id}
        try:
            async with asyncio.timeout(_REPORT_SECONDS):
                await _THREADS.call(on_usage, {**whose, "model": model, **asdict(usage)})
        except Exception:
            logger.exception("on_usage failed for request %s, which used %s.", self._request_id, usage)

    async def _charge(self, more: Spent) -> Failure | None:
        """A user with no budget now is counted too, since their plan can change during the day."""
        limits = self._accounts.limits
        if limits.tokens_per_day is None and limits.dollars_per_day is None:
            return None
        return await self._accounts.budgets.spend(self._scope, more, self._allowance)

    def _uncharged(self) -> Spent:
        usage, before = self.meter.usage, self._charged
        self._charged = Spent(usage.input_tokens + usage.output_tokens, usage.cost or 0)
        tokens, dollars = self._charged.tokens - before.tokens, self._charged.dollars - before.dollars
        is_unpriced = self._allowance.needs_a_price and not dollars and usage.cost != 0
        return Spent(tokens, tokens * _ASSUMED_DOLLARS_PER_TOKEN if is_unpriced else dollars)


def _no_price(model: str) -> Failure:
    message = (
        f"No price is known for the model {model!r}, so the server's `dollars_per_day` cannot count it. "
        "Set Limits(tokens_per_day=...) as well."
    )
    return Failure(500, "internal", message, code="no_price")
