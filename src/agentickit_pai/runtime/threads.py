"""Threads for plain functions. Each kind has its own, so that slow ones hold up neither another kind nor the app."""

import asyncio
import inspect
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

import anyio.to_thread
from anyio.lowlevel import RunVar

_Result = TypeVar("_Result")

after_each_call = ContextVar[Callable[[], object]]("after_each_call", default=lambda: None)
"""It is called on the function's thread, for a host that keeps a database connection or the like for each thread."""


class Threads(Executor):
    """They are AnyIO's, under another limit than its default one, so a function can still use `anyio.from_thread`."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._limiter = RunVar[anyio.CapacityLimiter]("limiter")

    async def run(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        def call() -> _Result:
            try:
                return function(*arguments)
            finally:
                after_each_call.get()()

        limiter = self._limiter.get(None) or anyio.CapacityLimiter(self._count)
        self._limiter.set(limiter)
        return await anyio.to_thread.run_sync(call, limiter=limiter)

    async def call(self, function: Callable[..., Any], /, *arguments: object, **keywords: object) -> Any:
        """Calls an app's function, which may be async. A plain one may block, on a database for one."""
        bound = partial(function, *arguments, **keywords)
        result = bound() if inspect.iscoroutinefunction(function) else await self.run(bound)
        return await result if inspect.isawaitable(result) else result

    def submit(self, function: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> Future[_Result]:
        """Call it on the event loop."""
        future = Future[_Result]()

        def call() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(function(*arguments, **keywords))
                except BaseException as error:
                    # asyncio cannot pass on a StopIteration, and would wait for ever.
                    future.set_exception(RuntimeError(repr(error)) if isinstance(error, StopIteration) else error)

        _waiting.add(task := asyncio.create_task(self.run(call)))
        task.add_done_callback(_waiting.discard)
        return future


class WatchedExecutor(Executor):
    def __init__(self, executor: Executor, on_submit: Callable[[Future[Any]], object]) -> None:
        self._executor = executor
        self._on_submit = on_submit

    def submit(self, function: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> Future[_Result]:
        self._on_submit(future := self._executor.submit(function, *arguments, **keywords))
        return future


TOOL_THREADS = Threads(200)
REQUEST_THREADS = Threads(40)
_waiting: set[asyncio.Task[None]] = set()
