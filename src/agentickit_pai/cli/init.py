"""`init` starts a skills folder."""

from pathlib import Path

import click

from ..skills import SkillError, scaffold
from .errors import in_one_line
from .skills_folder import pilot_option


@click.command()
@pilot_option
def init(pilot: Path) -> None:
    """Start a skills folder.

    Writes AGENTS.md, for the house rules, and RESOLVER.md, for the words that bring in each skill. A file that is
    already there is left alone.
    """
    with in_one_line(SkillError, OSError):
        created = scaffold.start_folder(pilot)
    for path in created:
        click.echo(f"Created {path}")
    click.echo("Next: agentickit-pai add-skill NAME" if created else f"{pilot} is already set up.")
