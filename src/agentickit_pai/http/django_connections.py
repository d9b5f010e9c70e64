"""Django keeps a database connection for each thread until its request ends. A reply is too slow to hold one."""

# Django ships no type annotations.
# pyright: reportMissingTypeStubs=false, reportUnknownMemberType=false, reportUnknownVariableType=false
# pyright: reportUnknownArgumentType=false

import asyncio
from collections.abc import AsyncGenerator, Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, asynccontextmanager, contextmanager
from functools import partial
from typing import Any, TypeVar
from weakref import WeakSet

from asgiref.sync import ThreadSensitiveContext
from django.conf import settings
from django.db import connections
from django.urls import get_script_prefix, get_urlconf, set_script_prefix, set_urlconf
from django.utils import timezone, translation

from ..runtime.threads import around_plain_functions

_Result = TypeVar("_Result")

# A query's result takes three turns of the event loop to reach the code that awaits it.
_TURNS_TO_NEXT_QUERY = 8


def release_connections() -> None:
    """Closes this thread's connections, or returns them to their pool. The next query opens one again."""
    for connection in connections.all(initialized_only=True):
        # Closing would roll back a transaction, such as a middleware's or a `TestCase`'s.
        if connection.connection is not None and connection.get_autocommit():
            connection.close()


@asynccontextmanager
async def own_connections() -> AsyncGenerator[None]:
    """A run needs threads of its own, since Django takes the view's thread away when the page leaves."""
    orm_thread = _OrmThread()
    try:
        async with ThreadSensitiveContext(executor=orm_thread):
            with around_plain_functions(_as_in_this_request()):
                yield
    finally:
        orm_thread.close()


def _as_in_this_request() -> Callable[[], AbstractContextManager[None]]:
    """asgiref could carry all of the request's state to a thread, but parallel tools would share its cache client."""
    language, prefix, urlconf = translation.get_language(), get_script_prefix(), get_urlconf()
    zone = settings.TIME_ZONE and timezone.get_current_timezone()

    @contextmanager
    def around_function() -> Generator[None]:
        set_script_prefix(prefix)
        set_urlconf(urlconf)
        try:
            with translation.override(language), timezone.override(zone):
                yield
        finally:
            connections.close_all()

    return around_function


class _OrmThread(ThreadPoolExecutor):
    """Runs async code's queries. They share a connection until that code waits for something else."""

    def __init__(self) -> None:
        super().__init__(1)
        self._cursors = WeakSet[Any]()
        self._releasing: asyncio.Task[None] | None = None

    def submit(self, function: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> Future[_Result]:
        future = super().submit(self._call, partial(function, *arguments, **keywords))
        self._keep_connection()
        self._releasing = asyncio.create_task(self._release_after(future))
        return future

    def close(self) -> None:
        self._keep_connection()
        super().submit(connections.close_all)
        self.shutdown(wait=False)

    def _keep_connection(self) -> None:
        if self._releasing:
            self._releasing.cancel()

    async def _release_after(self, future: Future[Any]) -> None:
        loop, is_done = asyncio.get_running_loop(), asyncio.Event()
        future.add_done_callback(lambda _: loop.call_soon_threadsafe(is_done.set))
        await is_done.wait()
        for _ in range(_TURNS_TO_NEXT_QUERY):
            await asyncio.sleep(0)
        super().submit(self._release)

    def _release(self) -> None:
        # `aiterator` goes on reading from its cursor in later calls.
        if not self._cursors:
            release_connections()

    def _call(self, function: Callable[[], _Result]) -> _Result:
        with ExitStack() as stack:
            for alias in connections:
                stack.enter_context(connections[alias].execute_wrapper(self._note_cursor))
            return function()

    def _note_cursor(self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
        self._cursors.add(context["cursor"])
        return execute(sql, params, many, context)
