"""How a command reports a failure."""

from collections.abc import Generator
from contextlib import contextmanager

import click


@contextmanager
def in_one_line(*expected: type[Exception]) -> Generator[None]:
    """These errors already give their cause and fix, which a stack would bury."""
    try:
        yield
    except expected as error:
        raise click.ClickException(str(error)) from error
