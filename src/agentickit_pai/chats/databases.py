"""What differs between SQLite and PostgreSQL. Nothing connects until the first request."""

import sqlite3
import weakref
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy import event
from sqlalchemy.exc import ArgumentError

_POSTGRES_CONNECTIONS = 8
# Any number that the app's own advisory locks are unlikely to use.
_SCHEMA_LOCK = 7_468_110_511


@dataclass(frozen=True)
class Database:
    engine: sql.Engine
    connections: int
    lock_schema: str
    """Makes other workers wait until this transaction has made the tables."""
    after_delete: str | None = None

    def __post_init__(self) -> None:
        weakref.finalize(self, self.engine.dispose)


def open_sqlite(url: str) -> Database:
    parsed = _parse(url).set(drivername="sqlite")
    if parsed.host or not parsed.database:
        raise ValueError(
            '`chats` names no file. Write "sqlite:///chats.db", or "sqlite:////data/chats.db" from the root.'
        )
    path = Path(parsed.database)
    if not path.parent.is_dir() or path.is_dir():
        raise ValueError(f"`chats` must name a file in a folder that exists, and {str(path.absolute())!r} is not one.")
    # SQLite has one writer at a time, and a second connection would only sleep while it waits.
    engine = sql.create_engine(
        parsed, poolclass=sql.StaticPool, connect_args={"check_same_thread": False}, hide_parameters=True
    )
    event.listen(engine, "connect", _set_up_sqlite)
    # Without the checkpoint, a deleted chat's text would stay in the write-ahead log.
    return Database(engine, 1, "BEGIN IMMEDIATE", after_delete="PRAGMA wal_checkpoint(TRUNCATE)")


def open_postgres(url: str) -> Database:
    parsed = _parse(url).set(drivername="postgresql+psycopg")
    # A database that has stopped answering must not keep the threads for ever.
    timeouts = {"connect_timeout": "5", "tcp_user_timeout": "15000", "keepalives_idle": "15"}
    engine = sql.create_engine(
        parsed.update_query_dict({**timeouts, **parsed.query}),
        pool_size=_POSTGRES_CONNECTIONS,
        pool_pre_ping=True,
        hide_parameters=True,
        # The revision check needs an update to see what the transaction before it wrote.
        isolation_level="READ COMMITTED",
    )
    return Database(engine, _POSTGRES_CONNECTIONS, f"SELECT pg_advisory_xact_lock({_SCHEMA_LOCK})")


def _parse(url: str) -> sql.URL:
    try:
        return sql.make_url(url)
    except (ArgumentError, ValueError):
        # Not the URL, nor the parser's words about it, since it may hold a password.
        raise ValueError('`chats` must be a URL such as "postgresql://user:password@host:5432/database".') from None


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.text_factory = partial(str, errors="replace")
    # The file keeps this setting. SQLite refuses at once while another worker is making it.
    with suppress(sqlite3.OperationalError):
        connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA secure_delete = ON")
