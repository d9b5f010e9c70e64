"""`chats export` prints a chat as a test."""

import click

from ..errors import in_one_line
from .reading import chat_options, read_chat


@click.command()
@chat_options
@click.option(
    "--app",
    default="app:pilot",
    show_default=True,
    metavar="MODULE:PILOT",
    help="The handler that the test imports.",
)
def export(url: str, namespace: str | None, user: str, chat_id: str, reply: str | None, app: str) -> None:
    """Print a pytest file that plays the user's side of a chat, and asserts the calls.

    It holds the user's words. Attachments, and the keys and passwords that can be recognised, are left out.
    """
    from ...testing.export import as_test_file

    chat = read_chat(url, namespace, user, chat_id, reply)
    with in_one_line(ValueError):
        # Python reads a file as UTF-8, whatever the terminal's encoding is.
        click.echo(as_test_file(chat, app).encode(), nl=False)
