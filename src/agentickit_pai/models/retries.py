"""When a model call that failed is made again. Every provider has the same rule, and an SDK's own retries count.

pydantic-ai's `RetryOnModelErrors` sees neither a summary nor the models of a `FallbackModel`, and it sends each request
through a copy of the SDK's client, which lacks what an app has put on its own.
"""

import asyncio
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_ai.capabilities import TRANSIENT_MODEL_ERRORS
from pydantic_ai.exceptions import ModelHTTPError, ModelTimeoutError
from pydantic_ai.models import Model

from .choice import is_a

_RETRIES = 2
# OpenAI's and Anthropic's SDKs wait no longer either.
_LONGEST_RETRY_AFTER = 60
# Their SDKs make retries, and have no count for us to read or set.
_WITH_HIDDEN_RETRIES = ("BedrockConverseModel", "GoogleInteractionsModel", "XaiModel")


@dataclass
class Tries:
    """One model's requests for one step."""

    sent: int = 0
    allowed: int = 0
    error: Exception | None = None
    """The model was given up on with it."""


class Retries:
    def __init__(self, pauses: Sequence[float]) -> None:
        self._pauses = pauses
        self._by_model: dict[int, Tries] = {}
        self._last = Tries()
        self._is_repeating = False

    def anew(self) -> "Retries":
        """Returns a count of its own, for a call that is made within a step."""
        return Retries(self._pauses)

    def begin_step(self) -> None:
        self._by_model.clear()
        self._last, self._is_repeating = Tries(), False

    def begin_call(self, model: Model, settings: Mapping[str, Any]) -> Tries:
        """A step that is repeated passes over those models of a fallback that it has given up on."""
        if not (self._is_repeating and id(model) in self._by_model):
            self._by_model[id(model)] = Tries(allowed=1 + _retries_of(model, settings))
        self._last = tries = self._by_model[id(model)]
        if tries.error:
            raise tries.error
        return tries

    async def wait_after(self, error: Exception) -> bool:
        """Returns whether to make the last call again, once that is due."""
        tries = self._last
        asked: float = getattr(error, "retry_after", None) or 0
        has_tries_left = 0 < tries.sent < min(tries.allowed, len(self._pauses) + 1)
        if not (has_tries_left and _may_pass(error)) or asked > _LONGEST_RETRY_AFTER:
            tries.error = error
            return False
        # Runs that failed together should not come back together.
        await asyncio.sleep(asked or self._pauses[tries.sent - 1] * random.uniform(0.75, 1))
        return True

    async def wait_to_repeat(self, error: Exception) -> bool:
        """This is for a call that failed in mid-reply, whose output its reader must drop."""
        # A connection that drops in mid-reply is often a proxy's limit on time, which the next reply would meet too.
        self._is_repeating = getattr(error, "in_stream", False) and await self.wait_after(error)
        return self._is_repeating


def with_one_request(settings: Mapping[str, Any], model: Model) -> dict[str, Any]:
    """These SDKs can be told for each request to leave retries to us."""
    return {**settings, "max_retries": 0} if is_a(model, "GoogleModel", "MistralModel", "CohereModel") else {**settings}


def requests_made(model: Model, response: Any, tries: Tries) -> int:
    """Counts those of one call. `response` is the HTTP response that began its stream, if that is known."""
    if _sdk_retries(model) is None and not is_a(model, *_WITH_HIDDEN_RETRIES):
        return 1
    if response is None:
        # The SDK has given up, after all the retries that it thought worth making.
        return tries.allowed
    return 1 + int(response.request.headers.get("x-stainless-retry-count", 0))


def _retries_of(model: Model, settings: Mapping[str, Any]) -> int:
    counts = (settings.get("max_retries"), (model.settings or {}).get("max_retries"), _sdk_retries(model), _RETRIES)
    return next(count for count in counts if count is not None)


def _sdk_retries(model: Model) -> int | None:
    count = getattr(getattr(model, "client", None), "max_retries", None)
    return count if isinstance(count, int) else None


def _may_pass(error: Exception) -> bool:
    if isinstance(error, ModelHTTPError) and error.provider_retry_hint is False:
        return False
    # The user has waited long enough for a provider that fell silent.
    is_silence = isinstance(error, ModelTimeoutError) and error.phase == "read"
    return isinstance(error, TRANSIENT_MODEL_ERRORS) and not is_silence
