"""Chats in a SQLite file, which is ours alone."""

import asyncio
import logging
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy import event
from sqlalchemy.exc import DBAPIError

from ...errors import Failure
from .database import LOCK_WAIT_MS, Database, parse_url
from .tables import TABLE_NAMES, bring_up_to_date

logger = logging.getLogger("agentickit_pai")

_IN_MEMORY = ":memory:"
_CHECKPOINT_RETRY_SECONDS = 1
# These tune the app's own connections.
_IGNORED_PARAMETERS = {"timeout", "check_same_thread"}
# SQLite's own tables start with `sqlite_`, and those of replication tools with an underscore.
_LIST_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_*'"
_DUMP = ".dump pilot_% ix_pilot_%"
_SHARED = "`chats` names a SQLite file that holds other tables, and your app's next migration could drop the chats."
_NEEDS_ITS_OWN = f'{_SHARED} Give them a file of their own, such as "sqlite:///chats.db".'


class Sqlite(Database):
    def __init__(self, url: str, *, is_read_only: bool) -> None:
        self._path = path = _file_in(parse_url(url))
        if is_read_only:
            if path and not path.is_file():
                raise ValueError(f"`chats` names the file {str(path)!r}, which does not exist.")
        elif path and path.exists():
            # A file that cannot be read now is looked at again by the first request.
            with suppress(sqlite3.OperationalError), closing(sqlite3.connect(path)) as connection:
                if _is_anothers(name for (name,) in connection.execute(_LIST_TABLES)):
                    raise ValueError(_NEEDS_ITS_OWN)
        # SQLite has one writer at a time, and a second connection would only sleep while it waits.
        engine = sql.create_engine(
            sql.URL.create("sqlite", database=str(path or _IN_MEMORY)),
            poolclass=sql.StaticPool,
            connect_args={"check_same_thread": False, "timeout": LOCK_WAIT_MS / 1000},
            hide_parameters=True,
        )
        event.listen(engine, "connect", _configure)
        super().__init__(engine, connections=1, address=path or object(), is_read_only=is_read_only)
        self._erasing: asyncio.Task[None] | None = None

    async def erase_deleted(self) -> None:
        """A reader, such as a backup, keeps the old pages alive. They are then erased once it has finished."""
        if not await self.run(_checkpoint) and (self._erasing is None or self._erasing.done()):
            self._erasing = asyncio.create_task(self._erase_later())

    async def _erase_later(self) -> None:
        with suppress(DBAPIError):
            while not await self.run(_checkpoint):  # noqa: ASYNC110
                await asyncio.sleep(_CHECKPOINT_RETRY_SECONDS)

    def _set_up(self, connection: sql.Connection) -> None:
        tables = set(connection.exec_driver_sql(_LIST_TABLES).scalars())
        if _is_anothers(tables):
            raise Failure(500, "internal", _NEEDS_ITS_OWN)
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        has_changed = bring_up_to_date(connection)
        if tables.difference(TABLE_NAMES):
            # The chats that are there must still open, and who may read this file is the app's choice.
            logger.warning("%s Move them: sqlite3 %s '%s' | sqlite3 chats.db", _SHARED, self._path, _DUMP)
        elif has_changed and self._path:
            _keep_private(self._path)

    def _set_up_to_read(self, connection: sql.Connection) -> None:
        # A connection that is opened as read-only would leave the write-ahead log's two files behind.
        connection.exec_driver_sql("PRAGMA query_only = ON")

    def _is_locked(self, error: BaseException | None) -> bool:
        return isinstance(error, sqlite3.OperationalError) and error.sqlite_errorname.startswith("SQLITE_BUSY")


def _file_in(url: sql.URL) -> Path | None:
    if url.host or not url.database:
        raise ValueError(
            '`chats` names no file. Write "sqlite:///chats.db", or "sqlite:////data/chats.db" from the root.'
        )
    if unknown := sorted(url.query.keys() - _IGNORED_PARAMETERS):
        raise ValueError(f"`chats` has the parameter `{unknown[0]}`, which a file of chats does not take. Remove it.")
    if url.database == _IN_MEMORY:
        return None
    path = Path(url.database).resolve()
    if not path.parent.is_dir() or path.is_dir():
        raise ValueError(f"`chats` must name a file in a folder that exists, and {str(path)!r} is not one.")
    return path


def _is_anothers(tables: Iterable[str]) -> bool:
    names = set(tables)
    return bool(names) and names.isdisjoint(TABLE_NAMES)


def _keep_private(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        # Only its owner may change a file's mode, and some file systems have none.
        with suppress(OSError):
            Path(f"{path}{suffix}").chmod(0o600)


def _checkpoint(connection: sql.Connection) -> bool:
    """Without it, a deleted chat's text would stay in the write-ahead log. It returns whether it could finish."""
    return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.text_factory = partial(str, errors="replace")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA secure_delete = ON")
