"""The model's context window, as one run knows it, and how much of it a prompt takes."""

import math
from collections.abc import Sequence

from pydantic_ai import ModelMessage
from pydantic_ai.messages import post_compaction_window
from pydantic_ai.models import Model, ModelRequestParameters

from ...errors import Failure, Issue
from ...models.choice import models_in
from ...models.compat.ollama import OLLAMA_WINDOWS
from ...models.tokens import Part, most_tokens_in_files, text_of, tokens_in, tokens_in_offer
from ...models.windows import window_of
from ..prompt.page_state import PageState

_ASSUMED_TOKENS = 128_000
_SHARE_AFTER_A_REFUSAL = 0.7
_MOST_REFUSALS = 6


class Window:
    def __init__(self, stated: int | None, state: PageState) -> None:
        self._stated = stated
        self._state = {name: tokens_in(line) for name, line in state.lines.items()}
        self._lowered_to = math.inf
        self._refusals = 0
        # The part is kept so that no other gets its id.
        self._counted: dict[int, tuple[Part, int]] = {}
        self.sent: Sequence[ModelMessage] = ()
        """These are the messages of the last model call, without page state."""
        self._offered = ModelRequestParameters()

    @property
    def has_refused(self) -> bool:
        return self._refusals > 0

    def tokens(self, model: Model) -> float:
        """Any model of a fallback may get the request, so this is the smallest of their windows."""
        windows = (_own_window(each) or self._stated or _ASSUMED_TOKENS for each in models_in(model))
        return min(*windows, self._known(model) or math.inf, self._lowered_to)

    def count(self, part: Part) -> int:
        if id(part) not in self._counted:
            self._counted[id(part)] = (part, tokens_in(text_of(part)))
        return self._counted[id(part)][1]

    def count_history(self, messages: Sequence[ModelMessage]) -> int:
        return sum(self.count(part) for message in post_compaction_window(messages) for part in message.parts)

    def count_fixed(self, parameters: ModelRequestParameters) -> int:
        """Counts what no summary makes smaller: instructions, tools and page state."""
        return tokens_in_offer(parameters) + sum(self._state.values())

    def count_sent(self) -> int:
        return self.count_history(self.sent) + self.count_fixed(self._offered)

    def may_be_mostly_files(self) -> bool:
        parts = (part for message in post_compaction_window(self.sent) for part in message.parts)
        return sum(map(most_tokens_in_files, parts)) > self.count_sent()

    def send(self, messages: Sequence[ModelMessage], parameters: ModelRequestParameters) -> None:
        self.sent, self._offered = messages, parameters

    def lower(self, refused_tokens: int) -> bool:
        """Notes that the provider has refused a prompt of this size. Returns whether to try again."""
        self._refusals += 1
        self._lowered_to = min(self._lowered_to, refused_tokens) * _SHARE_AFTER_A_REFUSAL
        return self._refusals <= _MOST_REFUSALS

    def check_state(self, model: Model) -> None:
        """Call it before the model, since a provider may cut such a prompt silently."""
        if sum(self._state.values()) > (self._known(model) or math.inf):
            raise self._state_is_too_large()

    def explain_refusal(self) -> Failure:
        """Names the largest part of a prompt that could be made no shorter."""
        state, offer = sum(self._state.values()), tokens_in_offer(self._offered)
        history = math.inf if self.may_be_mostly_files() else self.count_history(self.sent)
        if state > max(offer, history):
            return self._state_is_too_large()
        if offer > history:
            return Failure(502, "provider", "The instructions and tools are too long for the model.")
        return Failure(
            502, "provider", "This message is too long for the model. Shorten it, or attach less.", code="too_long"
        )

    def _known(self, model: Model) -> int | None:
        windows = (self._stated, model.context_window, *map(_own_window, models_in(model)))
        return min(filter(None, windows), default=None)

    def _state_is_too_large(self) -> Failure:
        name = max(self._state, key=self._state.__getitem__)
        size = f"The page's state is too large for the model. This is its largest entry, at about {self._state[name]:,}"
        return Failure.invalid(Issue(f"context.{name}", f"{size} tokens. Share less of it."), status=413)


def _own_window(model: Model) -> int | None:
    return OLLAMA_WINDOWS.of(model) or window_of(model)
