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
    sql.Index("pilot_chats_by_scope", "scope", "updated_at"),
    sql.Index("pilot_chats_by_namespace", "namespace", "updated_at"),
)
for _flag in (CHATS.c.rated_up, CHATS.c.rated_down):
    # The flag is a column of its index too, or SQLite would as soon read the whole namespace.
    _columns, _is_set = (CHATS.c.namespace, _flag, CHATS.c.updated_at), _flag == sql.true()
    sql.Index(f"pilot_chats_{_flag.name}", *_columns, sqlite_where=_is_set, postgresql_where=_is_set)
ENTRIES = sql.Table(
    "pilot_entries",
    _TABLES,
    sql.Column("id", sql.Text, primary_key=True),
    sql.Column("chat_id", sql.Text, nullable=False, index=True),
    sql.Column("parent_id", sql.Text),
    sql.Column("message", sql.Text, nullable=False),
)

# A write takes its locks in this order, so a migration does too.
TABLE_NAMES = (CHATS.name, ENTRIES.name, _FORMAT.name)


def metadata_columns(metadata: object) -> dict[str, object]:
    values = values_in(metadata)
    text = None if metadata is None else json.dumps(metadata)
    return {"metadata": text, "rated_up": "up" in values, "rated_down": "down" in values}


def bring_up_to_date(connection: sql.Connection) -> bool:
    """Makes or migrates the tables, and returns whether it had to. The caller keeps other workers out."""
    _FORMAT.create(connection, checkfirst=True)
    version = connection.scalar(sql.select(_FORMAT.c.version))
    if version is None:
        _TABLES.create_all(connection)
        connection.execute(_FORMAT.insert(), {"version": FORMAT})
    elif version == 1:
        _migrate_from_format_1(connection)
        connection.execute(_FORMAT.update(), {"version": FORMAT})
    else:
        check_format(version)
    return version != FORMAT


def _migrate_from_format_1(connection: sql.Connection) -> None:
    """It only adds columns with defaults, so a worker that still writes format 1 can finish its replies."""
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
    for index in CHATS.indexes:
        index.create(connection, checkfirst=True)
