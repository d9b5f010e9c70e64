"""`chats` reads the chats that a handler has stored."""

import click

from .export import export
from .listing import list_chats
from .show import show


@click.group(commands=[list_chats, show, export])
def chats() -> None:
    """Read the stored chats of all users.

    It changes nothing in the database, so it is safe beside a running server.
    """
