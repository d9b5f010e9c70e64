"""An event loop on a thread of its own, for callers that have none: WSGI's views, and plain tests."""

import asyncio
import concurrent.futures.thread  # noqa: F401  # pyright: ignore[reportUnusedImport]
import os
import threading
from concurrent.futures import Future
from contextlib import suppress

_NO_THREADS = (
    "Replies need a real thread, and gevent or eventlet has replaced Python's. "
    "Serve this route from a threaded worker: gunicorn --threads 16"
)


def _start_loop() -> asyncio.AbstractEventLoop:
    started, callers_thread = Future[asyncio.AbstractEventLoop](), threading.get_native_id()

    def run() -> None:
        # On a greenlet, the loop would seem to be running in all of the app's other code too.
        if threading.get_native_id() == callers_thread:
            started.set_exception(RuntimeError(_NO_THREADS))
            return
        started.set_result(loop := asyncio.new_event_loop())
        # AnyIO keeps its worker threads for as long as the loop's first task lasts.
        first_task = loop.create_task(asyncio.Event().wait())
        while not first_task.done():
            # These stop a loop as well as failing their task, and its callers would wait for ever.
            with suppress(SystemExit, KeyboardInterrupt):
                loop.run_until_complete(first_task)

    threading.Thread(target=run, name="agentickit-pai loop", daemon=True).start()
    return started.result()


class _BackgroundLoop:
    """A process has one, since a handler's connections belong to the loop that made them."""

    def __init__(self) -> None:
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)
        # By `atexit`, executors refuse work. These hooks run sooner, last first, and theirs is imported above.
        if register := getattr(threading, "_register_atexit", None):
            register(self._wait_for_tasks)

    def get(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            self._loop = self._loop or _start_loop()
            return self._loop

    def finish_before_exit(self, task: asyncio.Task[None]) -> None:
        self._unfinished.add(ended := threading.Event())

        def end(_: object) -> None:
            self._unfinished.discard(ended)
            ended.set()

        task.add_done_callback(end)

    def _wait_for_tasks(self) -> None:
        for ended in self._unfinished.copy():
            ended.wait()

    def _reset(self) -> None:
        self._lock = threading.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._unfinished = set[threading.Event]()


BACKGROUND_LOOP = _BackgroundLoop()
