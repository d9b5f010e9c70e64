"""Recognises Ollama, learns its window, and notices when it has cut a prompt, which it does silently."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from opentelemetry import context as otel
from pydantic_ai.models import Model

logger = logging.getLogger("agentickit_pai")

# Our estimate is within a third of the truth, and no window is smaller than this.
_LEAST_SHARE = 0.6
_SMALLEST_WINDOW = 2_048
_SECONDS_TO_LIST = 2


def is_ollama(model: Model) -> bool:
    return model.system == "ollama" or ":11434" in (model.base_url or "")


class OllamaWindows:
    """A window is a setting of the server, which tells it only while the model is loaded."""

    def __init__(self) -> None:
        self._tokens: dict[tuple[str | None, str], int] = {}

    def of(self, model: Model) -> int | None:
        # Every step asks, with any provider, and an SDK builds its URL anew each time.
        return self._tokens.get((model.base_url, model.model_name)) if self._tokens else None

    async def learn(self, model: Model) -> None:
        """Call it once the model has answered."""
        if not (is_ollama(model) and model.base_url):
            return
        name = model.model_name.lower()
        # A proxy may not serve the list, and an older Ollama lists no window. Neither may fail the reply.
        with suppress(Exception):
            for loaded in await _loaded_models(cast(Any, model).client, model.base_url):
                if loaded["name"].lower() in (name, f"{name}:latest"):
                    self._tokens[model.base_url, model.model_name] = int(loaded["context_length"])


OLLAMA_WINDOWS = OllamaWindows()


class CutPrompts:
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
                "state. Start Ollama with OLLAMA_CONTEXT_LENGTH=32768.",
                f"{read_tokens:,}",
                f"{sent:,}",
                model.model_name,
            )


async def _loaded_models(client: Any, base_url: str) -> Any:
    """The model's own client has its credentials and transport, but tracing would show this as a call to the model."""
    url = base_url.rstrip("/").removesuffix("/v1") + "/api/ps"
    token = otel.attach(otel.set_value("suppress_instrumentation", True))
    try:
        return (await client.with_options(max_retries=0, timeout=_SECONDS_TO_LIST).get(url, cast_to=object))["models"]
    finally:
        otel.detach(token)
