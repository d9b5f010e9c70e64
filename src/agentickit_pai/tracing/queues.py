"""Between a request and each sink, a bounded queue and a thread. A response never waits for either.

`logging.handlers.QueueListener` does not serve. Its `stop` waits for ever for a sink that hangs and raises on a full
queue, and its thread takes one event at a time, dies with a sink's error, never ends when idle and is lost in a fork.
"""

import asyncio
import atexit
import logging
import math
import os
import threading
import time
from collections import deque
from contextlib import suppress
from itertools import islice
from weakref import WeakSet

from .events import Event
from .sinks import Sink

logger = logging.getLogger("agentickit_pai")

_MAX_QUEUED = 2_000
_IDLE_SECONDS = 10.0
_EXIT_SECONDS = 2.0
_WARNING_SECONDS = 60.0

_queues: "WeakSet[SinkQueue]" = WeakSet()


class SinkQueue:
    def __init__(self, option: str, sink: Sink, *, in_bulk: bool = False) -> None:
        self._option = option
        self._sink = sink
        # After each system call the thread waits for the interpreter, so one write an event would lag a busy server.
        self._batch_size = _MAX_QUEUED if in_bulk else 1
        self._warned_at: dict[str, float] = {}
        self.reset()
        _queues.add(self)

    def reset(self) -> None:
        self._condition = threading.Condition()
        self._queued: deque[tuple[Event, asyncio.AbstractEventLoop]] = deque()
        self._has_thread = False
        self._dropped = 0
        self._was_empty_at = 0.0

    def put(self, event: Event) -> None:
        with self._condition:
            if len(self._queued) >= _MAX_QUEUED:
                self._dropped += 1
                return
            if not self._queued:
                self._was_empty_at = time.monotonic()
            self._queued.append((event, asyncio.get_running_loop()))
            if not self._has_thread:
                # A daemon, so that a sink which hangs cannot keep the process alive.
                thread = threading.Thread(target=self._work, name=f"agentickit-pai {self._option}", daemon=True)
                with suppress(RuntimeError):  # The system is out of threads. The next event tries again.
                    thread.start()
                    self._has_thread = True
            self._condition.notify_all()

    @property
    def is_worth_waiting_for(self) -> bool:
        """It has events, and has not fallen behind."""
        return bool(self._queued) and time.monotonic() - self._was_empty_at < _EXIT_SECONDS

    def wait_until_empty(self, deadline: float) -> None:
        with self._condition:
            self._condition.wait_for(lambda: not self._queued, deadline - time.monotonic())

    def _work(self) -> None:
        while True:
            with self._condition:
                if not self._condition.wait_for(lambda: self._queued, _IDLE_SECONDS):
                    self._has_thread = False
                    return
                batch = list(islice(self._queued, self._batch_size))
            self._deliver([event for event, _ in batch], batch[0][1])
            with self._condition:
                for _ in batch:
                    self._queued.popleft()
                self._condition.notify_all()

    def _deliver(self, events: list[Event], loop: asyncio.AbstractEventLoop) -> None:
        try:
            self._sink(events, loop)
        except BaseException:  # Even `sys.exit` in a sink must not end the thread, or the queue would never move again.
            if self._may_warn("failure"):
                logger.warning("`%s` failed, and its event is lost.", self._option, exc_info=True)
        if self._dropped and self._may_warn("overflow"):
            with self._condition:
                dropped, self._dropped = self._dropped, 0
            logger.warning("`%s` cannot keep up, so %d events were dropped.", self._option, dropped)

    def _may_warn(self, kind: str) -> bool:
        if time.monotonic() - self._warned_at.get(kind, -math.inf) < _WARNING_SECONDS:
            return False
        self._warned_at[kind] = time.monotonic()
        return True


@atexit.register
def _drain() -> None:
    """Give the sinks a moment for what is still waiting."""
    deadline = time.monotonic() + _EXIT_SECONDS
    for queue in list(_queues):
        queue.wait_until_empty(deadline)


def _after_fork() -> None:
    # A child has no threads, and the events that it inherits are its parent's to write.
    for queue in _queues:
        queue.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
