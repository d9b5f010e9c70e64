"""From the `chats` option to a store."""

from importlib.util import find_spec

from pydantic_ai.conversation_store import ConversationStore

_EXTRAS = {"sqlite": "sqlite", "postgresql": "postgres", "postgres": "postgres"}
_PACKAGES = {"sqlite": ("sqlalchemy",), "postgres": ("sqlalchemy", "psycopg")}


def open_store(chats: object) -> ConversationStore:
    if isinstance(chats, ConversationStore):
        return chats
    wanted = (
        '`chats` must be a URL such as "sqlite:///chats.db" or "postgresql://host/database", or a ConversationStore'
    )
    if not isinstance(chats, str):
        raise TypeError(f"{wanted}, not {type(chats).__name__}.")
    scheme, separator, _ = chats.partition("://")
    # The app's own URL may name its driver, as in `postgresql+asyncpg`.
    extra = _EXTRAS.get(scheme.partition("+")[0])
    if not (separator and extra):
        raise ValueError(f"{wanted}.")
    if not all(map(find_spec, _PACKAGES[extra])):
        raise ImportError(f'`chats` needs the {extra} extra. Run: pip install "agentickit-pai[{extra}]"')

    from .databases import open_postgres, open_sqlite
    from .sql import SqlStore

    return SqlStore(open_sqlite(chats) if extra == "sqlite" else open_postgres(chats))
