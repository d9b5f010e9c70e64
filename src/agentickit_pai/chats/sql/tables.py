"""The tables, and the migration from each earlier format."""

import json
from contextlib import suppress

import sqlalchemy as sql
from sqlalchemy.schema import CreateColumn

from ...users.ids import DEFAULT_NAMESPACE
from ..entries import FORMAT, check_format
from ..ratings import values_in

_TABLES = sql.MetaData()
_FORMAT = sql.Table("pilot_format", _TABLES, sql.Column("version", sql.Integer, nullable=False))
CHATS = sql.Table(
    "pilot_chats",
    _TABLES,
    sql.Column("id", sql.Text, primary_key=True),
    sql.Column("scope", sql.Text),
    sql.Column("title", sql.Text),
    sql.Column("head_id", sql.Text),
    sql.Column("branches", sql.Text, nullable=False),
    sql.Column("metadata", sql.Text),
    sql.Column("revision", sql.Text, nullable=False),
    sql.Column("updated_at", sql.BigInteger, nullable=False),
    sql.Column("is_waiting", sql.Boolean, nullable=False, server_default=sql.false()),
    # These repeat what `scope` and `metadata` say, so that an index can list chats across users.
    sql.Column("namespace", sql.Text, server_default=DEFAULT_NAMESPACE),
    sql.Column("rated_up", sql.Boolean, nullable=False, server_default=sql.false()),
    sql.Column("rated_down", sql.Boolean, nullable=False, server_default=sql.false()),
)
for _owner in (CHATS.c.scope, CHATS.c.namespace):
    _order = (CHATS.c.updated_at, CHATS.c.id)
    sql.Index(f"pilot_chats_in_{_owner.name}", _owner, *_order)
    for _flag in (CHATS.c.rated_up, CHATS.c.rated_down):
        # The flag is a column of its index too, or SQLite would as soon read all of the owner's chats.
        _name, _is_set = f"pilot_chats_{_flag.name}_in_{_owner.name}", _flag == sql.true()
        sql.Index(_name, _owner, _flag, *_order, sqlite_where=_is_set, postgresql_where=_is_set)
USERS = sql.Table(
    "pilot_users",
    _TABLES,
    sql.Column("scope", sql.Text, primary_key=True),
    # It is JSON, since PostgreSQL's text cannot hold every string.
    sql.Column("user_id", sql.Text),
    sql.Column("chats", sql.Integer, nullable=False),
)
ENTRIES = sql.Table(
    "pilot_entries",
    _TABLES,
    sql.Column("id", sql.Text, primary_key=True),
    sql.Column("chat_id", sql.Text, nullable=False, index=True),
    sql.Column("parent_id", sql.Text),
    sql.Column("message", sql.Text, nullable=False),
)

# A write takes its locks in this order, so a migration does too.
TABLES_OF_FORMAT_1 = (CHATS.name, ENTRIES.name, _FORMAT.name)
TABLE_NAMES = (*TABLES_OF_FORMAT_1, USERS.name)


def metadata_columns(metadata: object) -> dict[str, object]:
    values = values_in(metadata)
    text = None if metadata is None else json.dumps(metadata)
    return {"metadata": text, "rated_up": "up" in values, "rated_down": "down" in values}


def stored_format(connection: sql.Connection) -> int | None:
    """Returns None where there are no tables yet, and refuses a newer format."""
    has_tables = sql.inspect(connection).has_table(_FORMAT.name)
    version = connection.scalar(sql.select(_FORMAT.c.version)) if has_tables else None
    check_format(version or FORMAT)
    return version


def bring_up_to_date(connection: sql.Connection) -> bool:
    """Makes or migrates the tables, and returns whether it had to. The caller keeps other workers out."""
    version = stored_format(connection)
    if version is None:
        _TABLES.create_all(connection)
        connection.execute(_FORMAT.insert(), {"version": FORMAT})
    elif version == 1:
        _migrate_from_format_1(connection)
        connection.execute(_FORMAT.update(), {"version": FORMAT})
    return version != FORMAT


def _migrate_from_format_1(connection: sql.Connection) -> None:
    """Each column that it adds has a default, so a worker that still writes format 1 can finish its replies."""
    for name in ("is_waiting", "namespace", "rated_up", "rated_down"):
        connection.exec_driver_sql(f"ALTER TABLE {CHATS.name} ADD {CreateColumn(CHATS.c[name]).compile(connection)}")
    is_paused = ENTRIES.c.message.contains('"finish_reason":"tool-calls"')
    connection.execute(
        CHATS.update().where(sql.exists().where(ENTRIES.c.id == CHATS.c.head_id, is_paused)), {"is_waiting": True}
    )
    rated: list[dict[str, object]] = []
    for row in connection.execute(sql.select(CHATS.c.id, CHATS.c.metadata).where(CHATS.c.metadata.contains("ratings"))):
        # A damaged row must not keep the others from opening.
        with suppress(ValueError):
            rated.append({"chat": row.id, **metadata_columns(json.loads(row.metadata))})
    if rated:
        connection.execute(CHATS.update().where(CHATS.c.id == sql.bindparam("chat")), rated)
    connection.exec_driver_sql("DROP INDEX IF EXISTS pilot_chats_by_scope")
    for index in CHATS.indexes:
        index.create(connection)
    USERS.create(connection)
    counts = sql.select(CHATS.c.scope, sql.func.count()).where(CHATS.c.scope.is_not(None)).group_by(CHATS.c.scope)
    connection.execute(USERS.insert().from_select(["scope", "chats"], counts))
