"""Running a transaction off the event loop. Nothing connects until the first request."""

import asyncio
import os
import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import sqlalchemy as sql
from sqlalchemy.exc import ArgumentError, DBAPIError

from .tables import stored_format

_Result = TypeVar("_Result")

LOCK_WAIT_MS = 25
"""A transaction holds its thread and its connection for this long while it waits for a lock."""
_LONGEST_PAUSE_SECONDS = 0.5
_LONGEST_OPENING_SECONDS = 10


class Database(ABC):
    def __init__(self, engine: sql.Engine, *, connections: int, address: Hashable, is_read_only: bool) -> None:
        self.address = address
        """It is equal for two URLs that name the same tables."""
        self._engine = engine
        self._connections = connections
        self._threads_by_process: dict[int, ThreadPoolExecutor] = {}
        self._setting_up = threading.Lock()
        self._is_set_up = False
        self._is_read_only = is_read_only
        weakref.finalize(self, engine.dispose)

    async def run(self, work: Callable[[sql.Connection], _Result]) -> _Result:
        """A transaction that meets a lock is undone and tried again, so it waits here and holds up no other chat."""
        pause = LOCK_WAIT_MS / 1000
        while True:
            try:
                return await asyncio.get_running_loop().run_in_executor(self._threads(), self._in_transaction, work)
            except DBAPIError as error:
                if not self._is_locked(error.orig):
                    raise
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def stored_format(self) -> int:
        """Raises a `ValueError` that says why, if there are no chats to read."""
        try:
            version = await asyncio.wait_for(self.run(stored_format), _LONGEST_OPENING_SECONDS)
        except TimeoutError:
            raise ValueError("`chats` names a database that is locked, or does not answer.") from None
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise ValueError(f"`chats` names a database that cannot be read: {cause}") from None
        if version is None:
            raise ValueError("`chats` names a database that holds no chats. Give the URL that your handler has.")
        return version

    async def erase_deleted(self) -> None:  # noqa: B027
        """Overwrites what was deleted, in a database that can."""

    @abstractmethod
    def _set_up(self, connection: sql.Connection) -> None:
        """Makes or migrates the tables in one transaction, which other workers wait for."""

    @abstractmethod
    def _set_up_to_read(self, connection: sql.Connection) -> None:
        """Finds the tables where they are, and changes nothing."""

    def _begin(self, connection: sql.Connection) -> None:  # noqa: B027
        """Starts a transaction, unless the driver does."""

    @abstractmethod
    def _is_locked(self, error: BaseException | None) -> bool: ...

    def _threads(self) -> ThreadPoolExecutor:
        """They are its own, so that an app's slow tools cannot keep a step from being saved."""
        if (process := os.getpid()) not in self._threads_by_process:
            # A forked worker has none of its parent's threads, and must not use its connections.
            self._engine.dispose(close=False)
            self._threads_by_process[process] = ThreadPoolExecutor(self._connections, "agentickit-pai chats")
        return self._threads_by_process[process]

    def _in_transaction(self, work: Callable[[sql.Connection], _Result]) -> _Result:
        with self._engine.connect() as connection:
            with self._setting_up:
                if not self._is_set_up:
                    (self._set_up_to_read if self._is_read_only else self._set_up)(connection)
                    connection.commit()
                    self._is_set_up = True
            self._begin(connection)
            result = work(connection)
            connection.commit()
            return result


def parse_url(url: str) -> sql.URL:
    try:
        return sql.make_url(url)
    except (ArgumentError, ValueError):
        # The message quotes neither the URL nor the parser's words about it, since it may hold a password.
        raise ValueError('`chats` must be a URL such as "postgresql://user:password@host:5432/database".') from None
