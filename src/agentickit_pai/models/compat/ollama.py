"""Recognises Ollama, learns its window, and keeps it from cutting a prompt, which it does silently."""

import logging
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any, cast

from opentelemetry import context as otel
from pydantic_ai import ModelMessage
from pydantic_ai.exceptions import ModelContextWindowExceededError
from pydantic_ai.messages import post_compaction_window
from pydantic_ai.models import Model, ModelRequestParameters

from ..tokens import tokens_in_offer, tokens_in_parts

logger = logging.getLogger("agentickit_pai")

# Our estimate is within a third of the truth, and no window is smaller than this.
_LEAST_SHARE = 0.6
_SMALLEST_WINDOW = 2_048
_SECONDS_TO_LIST = 2
# Ollama may be started again with another window.
_SECONDS_TO_TRUST = 10
_ADVICE = "Start Ollama with OLLAMA_CONTEXT_LENGTH=32768."


def is_ollama(model: Model) -> bool:
    return model.system == "ollama" or ":11434" in (model.base_url or "")


class OllamaWindows:
    """A window is a setting of the server, which tells it only while the model is loaded."""

    def __init__(self) -> None:
        self._tokens: dict[tuple[str | None, str], int] = {}
        self._trusted_until: dict[tuple[str | None, str], float] = {}

    def of(self, model: Model) -> int | None:
        # Every step asks, with any provider, and an SDK builds its URL anew each time.
        return self._tokens.get((model.base_url, model.model_name)) if self._tokens else None

    async def learn(self, model: Model, seconds_to_load: float) -> None:
        """This loads the model, so call it only for one that is about to answer."""
        if not is_ollama(model) or monotonic() < self._trusted_until.get(key := (model.base_url, model.model_name), 0):
            return
        # A proxy may not serve the list, and an older Ollama lists no window. Neither may fail the reply.
        with suppress(Exception), _untraced():
            self._tokens[key] = await _ask_for_window(model, seconds_to_load)
            self._trusted_until[key] = monotonic() + _SECONDS_TO_TRUST


OLLAMA_WINDOWS = OllamaWindows()


def check_fit(model: Model, messages: Sequence[ModelMessage], parameters: ModelRequestParameters) -> None:
    """Refuses as other providers do, since Ollama's OpenAI endpoint has no option for that."""
    if not (window := OLLAMA_WINDOWS.of(model)):
        return
    parts = (part for message in post_compaction_window(messages) for part in message.parts)
    if (tokens := tokens_in_parts(parts) + tokens_in_offer(parameters)) > window:
        sizes = f"The prompt has about {tokens:,} tokens, and Ollama's window has {window:,}."
        raise ModelContextWindowExceededError(model.model_name, f"{sizes} {_ADVICE}")


class CutPrompts:
    """Ollama may still cut a prompt if its window is hidden, or if our estimate is too low."""

    def __init__(self) -> None:
        self._warned: set[str] = set()

    def check(self, model: Model, read_tokens: int, sent_tokens: Callable[[], int]) -> None:
        if not (is_ollama(model) and read_tokens) or model.model_name in self._warned:
            return
        sent = sent_tokens()
        if sent > _SMALLEST_WINDOW and read_tokens < _LEAST_SHARE * sent:
            self._warned.add(model.model_name)
            logger.warning(
                "Ollama read %s of about %s tokens for %r, so it has cut the prompt, and the model may lack the page's "
                "state. %s",
                f"{read_tokens:,}",
                f"{sent:,}",
                model.model_name,
                _ADVICE,
            )


async def _ask_for_window(model: Model, seconds_to_load: float) -> int:
    """The model's own client has its credentials and transport."""
    client = cast(Any, model).client.with_options(max_retries=0, timeout=_SECONDS_TO_LIST)
    api, name = f"{model.base_url}".rstrip("/").removesuffix("/v1") + "/api", model.model_name.lower()

    async def listed() -> list[Any]:
        loaded = (await client.get(f"{api}/ps", cast_to=object))["models"]
        return [each for each in loaded if each["name"].lower() in (name, f"{name}:latest")]

    if not (found := await listed()):
        # With no prompt, this only loads the model.
        load = client.with_options(timeout=seconds_to_load).post
        await load(f"{api}/generate", body={"model": model.model_name}, cast_to=object)
        found = await listed()
    return int(found[0]["context_length"])


@contextmanager
def _untraced() -> Generator[None]:
    """Tracing would show each request of the model's client as a call to the model."""
    token = otel.attach(otel.set_value("suppress_instrumentation", True))
    try:
        yield
    finally:
        otel.detach(token)
