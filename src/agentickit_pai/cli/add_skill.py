"""`add-skill` adds a skill to the folder."""

from pathlib import Path

import click

from ..skills import SkillError, scaffold
from .errors import in_one_line
from .skills_folder import pilot_option


@click.command()
@click.argument("name")
@pilot_option
def add_skill(name: str, pilot: Path) -> None:
    """Add a skill and its row in the resolver.

    NAME is lower-case words joined by hyphens, such as refund-order. A skill or a row that is already there is left
    alone.
    """
    with in_one_line(SkillError, OSError):
        created, extended = scaffold.add_skill(pilot, name)
    for path in created:
        click.echo(f"Created {path}")
    for path in extended:
        click.echo(f"Added a row to {path}")
    if created or extended:
        click.echo("Next: write the skill and its triggers, then run agentickit-pai check")
    else:
        click.echo(f"{pilot} already has {name}.")
