"""The tokens and the cost of one request: its steps, its summaries and its sub-agents, however they ended."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, replace

from pydantic_ai import ModelResponse
from pydantic_ai.exceptions import ModelRequestTimeout, ModelTimeoutError
from pydantic_ai.models import Model, StreamedResponse
from pydantic_ai.usage import RequestUsage, RunUsage

from ..models.choice import unwrap
from ..models.prices import empty_response, price_of
from ..models.prices import has_price as has_price
from ..models.tokens import tokens_in_parts


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cost: float | None = None
    """In US dollars. None if nothing that was used has a price."""
    estimated: bool = False


async def _nothing() -> None:
    pass


class Meter:
    def __init__(self, check: Callable[[], Awaitable[None]] = _nothing) -> None:
        self.check = check
        """Call it before each model call. It raises if the user may make no more."""
        self.run_usage = RunUsage()
        """pydantic-ai counts in this what providers report, for the agent and for those that it passes it to."""
        self.model: str | None = None
        """The one that was called last."""
        self._estimates = RunUsage()

    @property
    def usage(self) -> Usage:
        total = self.run_usage + self._estimates
        is_estimated = bool(self._estimates.total_tokens or total.unmeasured_requests)
        cost = None if total.cost is None else float(total.cost)
        return Usage(total.input_tokens, total.output_tokens, total.cache_read_tokens, cost, is_estimated)

    @asynccontextmanager
    async def stream(
        self,
        opening: AbstractAsyncContextManager[StreamedResponse],
        model: Model,
        prompt_tokens: Callable[[], int],
        *,
        is_the_agents: bool = True,
    ) -> AsyncGenerator[StreamedResponse]:
        """Opens a model call, and estimates at its end whatever the provider has not reported."""
        first = unwrap(model)
        self.model = first.model_name
        stream, was_refused = None, False
        try:
            async with opening as stream:
                yield stream
        except Exception as error:
            # A provider bills a prompt that it has begun to read, and none that it turned away.
            was_refused = stream is None and not isinstance(error, ModelRequestTimeout | ModelTimeoutError)
            raise
        finally:
            if stream is not None:
                response = stream.get()
                # pydantic-ai prices a response afterwards, but not one through a router that has reported no cost.
                if response.usage.cost is None and response.usage.input_tokens:
                    response.usage.cost = price_of(response)
                self._estimate(response, prompt_tokens)
                if not is_the_agents:
                    self.run_usage.incr(response.usage)
            elif not was_refused:
                self._estimate(empty_response(first), prompt_tokens)

    def _estimate(self, response: ModelResponse, prompt_tokens: Callable[[], int]) -> None:
        reported = response.usage
        self.model = response.model_name or self.model
        if reported.input_tokens and reported.output_tokens and response.state == "complete":
            return
        # A stream that is cut short has its prompt's figure at most, and some servers never give one.
        missing = RequestUsage(
            input_tokens=0 if reported.input_tokens else prompt_tokens(),
            output_tokens=max(tokens_in_parts(response.parts) - reported.output_tokens, 0),
        )
        missing.cost = price_of(replace(response, usage=missing))
        self._estimates.incr(missing)
