"""`prompt` shows the skills' part of the system prompt."""

from pathlib import Path

import click

from ..skills import SkillError, Skills
from ..skills.folder import read_folder
from ..skills.layout import Kind
from .errors import in_one_line
from .skills_folder import budget_option, describe, pilot_option


@click.command()
@click.argument("messages", metavar="MESSAGE...", nargs=-1, required=True)
@pilot_option
@budget_option
def prompt(messages: tuple[str, ...], pilot: Path, budget: int) -> None:
    """Show what the model is told for a message.

    Prints the skills' part of the system prompt, then why each file is in it. Put a message in quotes; several
    messages are one chat, oldest first.
    """
    with in_one_line(SkillError):
        folder = read_folder(pilot)
        folder.raise_if_unreadable()
    selection = Skills(folder, budget=budget, warn=False).select(messages)
    click.echo(selection.prompt)
    click.secho(f"\n--- {len(selection.prompt):,} of {budget:,} characters ---", bold=True)
    width = max((len(part.path) for part in selection.parts), default=0)
    for part in selection.parts:
        reason = part.reason if part.included else f"LEFT OUT, over budget ({part.reason})"
        click.echo(f"{part.path:<{width}}  {len(part.text):>6,}  {reason}")
    called_for = {part.path for part in selection.parts}
    unmatched = [skill for skill in folder.of_kind(Kind.SKILL) if skill.path not in called_for]
    if names := [skill.name for skill in unmatched if skill.is_for_model]:
        click.echo(f"Not matched, so left to read_skill: {', '.join(names)}")
    if names := [skill.name for skill in unmatched if not skill.is_for_model]:
        click.echo(f"Not matched, and hidden from the model: {', '.join(names)}")
    for problem in folder.problems:
        click.echo(describe(problem), err=True)
