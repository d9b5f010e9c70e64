"""Threads for plain functions. Each kind has its own, so that slow ones hold up neither another kind nor the app."""

import asyncio
import inspect
import threading
from collections.abc import Callable, Coroutine, Generator
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import Context, ContextVar
from functools import partial
from typing import Any, TypeVar

import anyio.to_thread
from anyio.lowlevel import RunVar
from pydantic_ai import Agent

_Result = TypeVar("_Result")

_Manager = Callable[[], AbstractContextManager[object]]

_around_each_call = ContextVar[_Manager]("around_each_call", default=nullcontext)


class Threads(Executor):
    """They are AnyIO's, under another limit than its default one, so a function can still use `anyio.from_thread`."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._limiter = RunVar[anyio.CapacityLimiter]("limiter")

    async def run(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        return await self.on_thread(partial(_call_within, function, *arguments))

    async def on_thread(self, call: Callable[[], _Result]) -> _Result:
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
        return _submit(self.on_thread, function, arguments, keywords)


def _submit(
    on_thread: Callable[[Callable[[], None]], Coroutine[Any, Any, None]],
    function: Callable[..., _Result],
    arguments: tuple[Any, ...],
    keywords: dict[str, Any],
) -> Future[_Result]:
    future = Future[_Result]()
    # pydantic-ai submits a context's `run`, which would hide the variables that the host sets around the call.
    context = getattr(function, "__self__", None)
    enter = partial(context.run, _call_within) if isinstance(context, Context) else partial(_call_within, function)

    def call() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(enter(*arguments, **keywords))
            except BaseException as error:
                # asyncio cannot pass on a StopIteration, and would wait for ever.
                future.set_exception(RuntimeError(repr(error)) if isinstance(error, StopIteration) else error)

    _waiting.add(task := asyncio.create_task(on_thread(call)))
    task.add_done_callback(_waiting.discard)
    return future


def _call_within(function: Callable[..., Any], /, *arguments: object, **keywords: object) -> Any:
    with _around_each_call.get()():
        return function(*arguments, **keywords)


@contextmanager
def around_plain_functions(manager: _Manager) -> Generator[None]:
    """Enters `manager` on the thread of each, for a host that keeps a database connection or the like for each call."""
    token = _around_each_call.set(manager)
    try:
        with Agent.using_thread_executor(_AGENT_THREADS):
            yield
    finally:
        _around_each_call.reset(token)


class ToolThreads(Executor):
    """One call's use of `TOOL_THREADS`. It knows for sure whether a function will have its effect after a Stop."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._is_closed = False
        self._busy: set[Callable[[], None]] = set()

    def close_if_idle(self) -> bool:
        """Once it is closed no function starts, so the task that waits for one must be cancelled."""
        with self._lock:
            self._is_closed = not self._busy
            return self._is_closed

    def submit(self, function: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> Future[_Result]:
        return _submit(self._on_thread, function, arguments, keywords)

    async def _on_thread(self, call: Callable[[], None]) -> None:
        def unless_closed() -> None:
            with self._lock:
                if self._is_closed:
                    return
                self._busy.add(call)
            call()

        try:
            await TOOL_THREADS.on_thread(unless_closed)
        finally:
            # This comes after the tool's task has woken up with the result.
            self._busy.discard(call)


TOOL_THREADS = Threads(200)
REQUEST_THREADS = Threads(40)
# These are for an agent's plain functions that are not tools, such as its instructions.
_AGENT_THREADS = Threads(40)
_waiting: set[asyncio.Task[None]] = set()
