"""The options that name a database or a chat, and reading from it."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from .terminal import as_text, as_word

if TYPE_CHECKING:
    from ...chats.archive import Archive
    from ...chats.transcripts import Transcript

_Result = TypeVar("_Result")
_Command = Callable[..., Any]

_URL = click.option(
    "--chats",
    "url",
    required=True,
    envvar="AGENTICKIT_CHATS",
    show_envvar=True,
    metavar="URL",
    help="Your handler's database, such as sqlite:///chats.db.",
)
_NAMESPACE = click.option("--namespace", metavar="NAME", help="Your handler's namespace, if it has one.")
_USER = click.option("--user", required=True, metavar="USER", help="Whose chat it is, as `chats list` prints it.")
_REPLY = click.option("--reply", metavar="ID", help="End at this reply, which may be in another branch.")


def database_options(command: _Command) -> _Command:
    return _URL(_NAMESPACE(command))


def chat_options(command: _Command) -> _Command:
    return click.argument("chat_id", metavar="ID")(database_options(_USER(_REPLY(command))))


def read(url: str, namespace: str | None, work: "Callable[[Archive], Awaitable[_Result]]") -> _Result:
    import asyncio

    from ...chats.archive import Archive
    from ...chats.opening import open_to_read
    from ...errors import Failure
    from ...runtime.timings import Timings
    from ...users.ids import checked_namespace

    async def open_and_work() -> _Result:
        name = checked_namespace(namespace)
        return await work(Archive(await open_to_read(url), name, Timings()))

    try:
        return asyncio.run(open_and_work())
    except (ValueError, ImportError, OSError, Failure) as error:
        message = str(error)
        for name in ("chats", "namespace", "user", "since", "limit", "cursor"):
            message = message.replace(f"`{name}`", f"--{name}", 1) if message.startswith(f"`{name}`") else message
        # A driver's own error says what is wrong with the database. SQLAlchemy's would add the whole statement.
        cause = str(getattr(error.__cause__, "orig", "")).partition("\n")[0]
        raise click.ClickException(as_text(f"{message} ({cause})" if cause else message)) from error


def read_chat(url: str, namespace: str | None, user: str, chat_id: str, reply: str | None) -> "Transcript":
    chat = read(url, namespace, lambda archive: archive.get(user, chat_id, reply))
    if chat is None:
        place = f"the namespace {as_word(namespace or 'default')}"
        missing = f"The user {as_word(user)} has no chat {as_word(chat_id)} in {place}."
        raise click.ClickException(f"{missing} `agentickit-pai chats list` prints each chat's user and id.")
    return chat
