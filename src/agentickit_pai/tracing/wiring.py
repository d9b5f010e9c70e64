"""A handler's tracing options, turned into a trace for each request."""

import asyncio
import os
from collections.abc import Callable, Generator, Iterable
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic_ai import Agent
from pydantic_ai.models import Model

from ..redaction import Redactor, keys_in_environment
from . import redacting, sinks
from .events import Event, event_of
from .instrumentation import AppTracing, layers
from .queues import SinkQueue
from .requests import RecordedRequest, RequestTrace
from .scrubbing import spare_own_attributes
from .spans import Fields, Moment
from .turns import TraceSigner, is_senders_trace, signing_key

_POLL_SECONDS = 0.005


class Tracing:
    def __init__(
        self,
        agent: Agent[Any, Any],
        model: Model,
        *,
        debug: bool,
        log: bool | str | os.PathLike[str],
        on_log_event: Callable[[Event], object] | None,
        one_trace_per_turn: bool,
        secret: str | bytes | None,
    ) -> None:
        self._app = AppTracing(agent, model)
        self._debug = debug
        keys = [getattr(getattr(layer, "client", None), "api_key", None) for layer in layers(model)]
        self._keys = [secret, *keys, *keys_in_environment()]
        redacting.install()
        self._signer = TraceSigner(signing_key(secret, keys))
        self._one_trace_per_turn = one_trace_per_turn
        self._queues: list[SinkQueue] = []
        self._is_flushing = False
        if debug:
            self._queues.append(SinkQueue("debug", sinks.console, in_bulk=True))
        if log:
            folder = Path("debug" if log is True else log).absolute()
            self._queues.append(SinkQueue("log", sinks.daily_file(folder), in_bulk=True))
        if on_log_event is not None:
            self._queues.append(SinkQueue("on_log_event", sinks.callback(on_log_event)))

    @contextmanager
    def request(self, headers: Iterable[tuple[bytes, bytes]]) -> Generator[RequestTrace]:
        choice, redactor = self._app.choice(), Redactor(self._keys)
        if choice.tracer:
            spare_own_attributes()
        if choice.tracer or self._queues:
            watcher = self._log if self._queues else None
            trace = RecordedRequest(
                redactor,
                choice,
                watcher,
                self._signer,
                one_trace_per_turn=self._one_trace_per_turn,
                leaves_current_trace=self._one_trace_per_turn and is_senders_trace(headers),
                prints_stacks=self._debug,
            )
        else:
            trace = RequestTrace(redactor)
        try:
            with redacting.using(redactor):
                yield trace
        except asyncio.CancelledError:
            trace.stopped()
            raise
        except Exception as error:
            trace.failed(error)
            raise
        finally:
            trace.close()

    async def flush(self) -> None:
        """Call it once a response is sent. A server that shuts down waits for requests, and may then run no `atexit`.

        One request waits for all, so a slow sink does not make them pile up.
        """
        if self._is_flushing:
            return
        self._is_flushing = True
        try:
            while any(queue.is_worth_waiting_for for queue in self._queues):  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            self._is_flushing = False

    def _log(self, moment: Moment, at: int, fields: Fields) -> None:
        event = event_of(moment, at, fields)
        for queue in self._queues:
            queue.put(event)
