"""From the `chats` option to a store."""

from collections.abc import Hashable
from importlib.util import find_spec

from pydantic_ai.conversation_store import ConversationStore

_EXTRAS = {"sqlite": "sqlite", "postgresql": "postgres", "postgres": "postgres"}
_PACKAGES = {"sqlite": ("sqlalchemy",), "postgres": ("sqlalchemy", "psycopg")}


def open_store(chats: object) -> tuple[ConversationStore, Hashable]:
    """Returns the store, and an address that is equal for all handlers on it."""
    if isinstance(chats, ConversationStore):
        return chats, id(chats)
    wanted = (
        '`chats` must be a URL such as "sqlite:///chats.db" or "postgresql://host/database", or a ConversationStore'
    )
    if not isinstance(chats, str):
        raise TypeError(f"{wanted}, not {type(chats).__name__}.")
    url = chats.strip()
    scheme, separator, _ = url.partition("://")
    # The app's own URL may name its driver, as in `postgresql+asyncpg`.
    extra = _EXTRAS.get(scheme.partition("+")[0])
    if not (separator and extra):
        raise ValueError(f"{wanted}.")
    if not all(map(find_spec, _PACKAGES[extra])):
        raise ImportError(f'`chats` needs the {extra} extra. Run: pip install "agentickit-pai[{extra}]"')

    from .sql.store import SqlStore

    if extra == "sqlite":
        from .sql.sqlite import Sqlite

        database = Sqlite(url)
    else:
        from .sql.postgres import Postgres

        database = Postgres(url)
    return SqlStore(database), database.address
