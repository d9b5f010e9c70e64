"""What a request tells the trace and the log."""

import logging
import os
import secrets
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic_ai.capabilities import AbstractCapability

from ..errors import Failure
from ..request import PageRequest

logger = logging.getLogger("agentickit_pai")


class RequestTrace:
    def __init__(self) -> None:
        self.request_id = secrets.token_hex(8)
        self.capabilities: Sequence[AbstractCapability[Any]] = ()
        self.metadata: dict[str, object] = {}

    def received(self, page: PageRequest, skills: Sequence[str]) -> None:
        logger.debug("Request %s has %d tools and the skills %s.", self.request_id, len(page.tools), skills)

    def failed(self, error: BaseException) -> None:
        if not isinstance(error, Failure) or error.status >= 500:
            logger.error("Request %s failed.", self.request_id, exc_info=error)

    def stopped(self) -> None:
        logger.debug("The page left request %s.", self.request_id)


class Tracing:
    def __init__(
        self,
        *,
        debug: bool,
        log: bool | str | os.PathLike[str],
        on_log_event: Callable[[dict[str, Any]], object] | None,
    ) -> None:
        self._wanted = (debug, log, on_log_event)

    @contextmanager
    def request(self) -> Generator[RequestTrace]:
        yield RequestTrace()
