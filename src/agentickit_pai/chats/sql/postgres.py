"""Chats in PostgreSQL, in a schema of their own. No state outlasts a transaction, so any pooler can stand in front."""

import os
from collections.abc import Mapping
from hashlib import sha256

import psycopg
import sqlalchemy as sql
from psycopg.conninfo import make_conninfo
from psycopg.errors import InsufficientPrivilege, LockNotAvailable
from sqlalchemy.exc import DBAPIError

from ...errors import Failure
from .database import LOCK_WAIT_MS, Database, parse_url
from .tables import TABLE_NAMES, TABLES_OF_FORMAT_1, bring_up_to_date

_CONNECTIONS = 8
_SCHEMA = "agentickit_pai"
_LONGEST_NAME = 63
# This is any number that the app's own advisory locks are unlikely to use.
_SET_UP_LOCK = 7_468_110_511
# The revision check needs an update to see what the transaction before it wrote.
_BEGIN = f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = {LOCK_WAIT_MS}"
_SCHEMA_OF_FORMAT_1 = sql.text(
    "SELECT nspname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace "
    "WHERE pg_class.oid = to_regclass('pilot_format') AND relkind = 'r'"
)

# A database that has stopped answering must not keep the threads for ever.
_TIMEOUTS = {"connect_timeout": "5", "tcp_user_timeout": "15000", "keepalives_idle": "15"}
# These tune the app's own driver or pool: asyncpg's, psycopg's, Prisma's and Django's. Supabase adds the last.
_IGNORED_PARAMETERS = {
    *("statement_cache_size", "prepared_statement_cache_size", "command_timeout", "async_fallback"),
    *("prepare_threshold", "pgbouncer", "connection_limit", "pool_timeout", "socket_timeout"),
    *("conn_max_age", "conn_health_checks", "supa"),
}
_SSL_MODES = {"true": "require", "1": "require", "false": "disable", "0": "disable"}
_ADDRESS_PARAMETERS = ("host", "hostaddr", "port", "service")


class Postgres(Database):
    def __init__(self, url: str, *, is_read_only: bool) -> None:
        parsed = parse_url(url).set(drivername="postgresql+psycopg")
        self._apps_schema = parsed.normalized_query.get("schema", [None])[-1]
        self._schema = _SCHEMA
        parameters = _libpq_parameters(parsed.difference_update_query(["schema"]))
        engine = sql.create_engine(
            parsed.set(query=parameters),
            pool_size=_CONNECTIONS,
            pool_pre_ping=True,
            hide_parameters=True,
            # `_begin` starts each transaction, and sends its settings in the same round trip.
            isolation_level="AUTOCOMMIT",
            # A pooler gives each transaction another connection, which lacks what was prepared on the last.
            connect_args={"prepare_threshold": None},
        )
        server = (parsed.host, parsed.port or 5432, *map(parameters.get, _ADDRESS_PARAMETERS))
        address = (server, parsed.database, _schema_beside(self._apps_schema), parameters.get("options"))
        super().__init__(engine, connections=_CONNECTIONS, address=address, is_read_only=is_read_only)

    def _begin(self, connection: sql.Connection) -> None:
        connection.exec_driver_sql(f"{_BEGIN}; SET LOCAL search_path = {self._quoted(self._schema)}")

    def _set_up(self, connection: sql.Connection) -> None:
        connection.exec_driver_sql(f"{_BEGIN}; SELECT pg_advisory_xact_lock({_SET_UP_LOCK})")
        self._choose_schema(connection)
        try:
            self._make_schema(connection)
            connection.exec_driver_sql(f"SET LOCAL search_path = {self._quoted(self._schema)}")
            bring_up_to_date(connection)
        except DBAPIError as error:
            if not isinstance(error.orig, InsufficientPrivilege):
                raise
            message = (
                "The server's database role may not set up the tables for chats. It must own any that exist, and "
                f"their schema. As an administrator, run: CREATE SCHEMA {self._schema} AUTHORIZATION the_role"
            )
            raise Failure(500, "internal", message) from error

    def _set_up_to_read(self, connection: sql.Connection) -> None:
        connection.exec_driver_sql(_BEGIN)
        self._choose_schema(connection)
        if not sql.inspect(connection).has_table(TABLE_NAMES[0], self._schema):
            self._schema = connection.scalar(_SCHEMA_OF_FORMAT_1) or self._schema

    def _choose_schema(self, connection: sql.Connection) -> None:
        if self._apps_schema:
            connection.exec_driver_sql(f"SET LOCAL search_path = {self._quoted(self._apps_schema)}")
        self._schema = _schema_beside(self._apps_schema or connection.scalar(sql.func.current_schema()))

    def _make_schema(self, connection: sql.Connection) -> None:
        inspector, ours = sql.inspect(connection), self._quoted(self._schema)
        if inspector.has_table(TABLE_NAMES[0], self._schema):
            return
        # `IF NOT EXISTS` would ask for the right to create it even where it exists.
        if not inspector.has_schema(self._schema):
            connection.exec_driver_sql(f"CREATE SCHEMA {ours}")
        # Format 1 was in the app's schema. Through a view, its workers finish their replies, and on a restart they
        # find a newer format and refuse. With nothing there, they would make empty tables and write chats into them.
        if connection.scalar(_SCHEMA_OF_FORMAT_1):
            for table in TABLES_OF_FORMAT_1:
                connection.exec_driver_sql(f"ALTER TABLE {table} SET SCHEMA {ours}")
                connection.exec_driver_sql(f"CREATE VIEW {table} AS SELECT * FROM {ours}.{table}")

    def _is_locked(self, error: BaseException | None) -> bool:
        return isinstance(error, LockNotAvailable)

    def _quoted(self, name: str) -> str:
        return self._engine.dialect.identifier_preparer.quote_identifier(name)


def _schema_beside(apps_schema: str | None) -> str:
    """Apps that keep apart by their schemas, such as staging and production, stay apart here."""
    if apps_schema in (None, "public", _SCHEMA):
        return _SCHEMA
    name = f"{_SCHEMA}_{apps_schema}"
    return name if len(name.encode()) <= _LONGEST_NAME else f"{_SCHEMA}_{sha256(name.encode()).hexdigest()[:32]}"


def _libpq_parameters(url: sql.URL) -> dict[str, str | tuple[str, ...]]:
    given = {name: value for name, value in url.query.items() if name not in _IGNORED_PARAMETERS}
    checked = {name: url.normalized_query[name][-1] for name in given if name not in _ADDRESS_PARAMETERS}
    if ssl := checked.pop("ssl", None):
        checked.setdefault("sslmode", _SSL_MODES.get(ssl.lower(), ssl))
    if not _libpq_accepts(checked):
        # One parameter can need another, so the culprit is the first that is refused beside `sslmode`.
        mode = {"sslmode": checked["sslmode"]} if "sslmode" in checked else {}
        name = next((name for name in {**mode, **checked} if not _libpq_accepts({**mode, name: checked[name]})), "")
        raise ValueError(
            f"`chats` has the parameter `{name if name in given else 'ssl'}`, and PostgreSQL's client library does not "
            "know it or its value. Remove it, or write it as libpq does, such as sslmode=require."
        )
    return {**_TIMEOUTS, **checked, **{name: given[name] for name in _ADDRESS_PARAMETERS if name in given}}


def _libpq_accepts(parameters: Mapping[str, str]) -> bool:
    """It checks them before it connects, and the address that it is given here can hold no socket."""
    # These it reads only once it has a socket.
    numbers = [value for name, value in parameters.items() if name.endswith("_timeout") or "keepalives" in name]
    if not all(map(str.isdigit, numbers)):
        return False
    try:
        conninfo = make_conninfo("", **parameters, host=os.devnull)
    except (psycopg.ProgrammingError, TypeError):
        return False
    return psycopg.pq.PGconn.ping(conninfo.encode()) != psycopg.pq.Ping.NO_ATTEMPT
