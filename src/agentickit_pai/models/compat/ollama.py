"""Recognises Ollama, and notices when it has cut a prompt, which it does silently."""

import logging
from collections.abc import Callable

from pydantic_ai.models import Model

logger = logging.getLogger("agentickit_pai")

# Our estimate is within a third of the truth, and no window is smaller than this.
_LEAST_SHARE = 0.6
_SMALLEST_WINDOW = 2_048


def is_ollama(model: Model) -> bool:
    return model.system == "ollama" or ":11434" in (model.base_url or "")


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
                "state. Start Ollama with OLLAMA_CONTEXT_LENGTH=32768, and give the handler the same number as "
                "Limits(context_tokens=32768).",
                f"{read_tokens:,}",
                f"{sent:,}",
                model.model_name,
            )
