"""`check` finds what is wrong in a skills folder."""

from pathlib import Path

import click

from ..skills import SkillError, Skills
from ..skills.folder import read_folder
from ..skills.layout import Kind
from ..skills.problems import Severity
from ..skills.review import review
from .errors import in_one_line
from .skills_folder import budget_option, describe, pilot_option


@click.command()
@pilot_option
@budget_option
def check(pilot: Path, budget: int) -> None:
    """Find what is wrong in the skills folder.

    Names the file and line of each broken reference, bad front matter and file that does not fit the budget. Exits
    with 1 if there is an error; a warning does not fail it.
    """
    with in_one_line(SkillError):
        folder = read_folder(pilot)
    problems = review(folder, budget=budget)
    for problem in problems:
        click.echo(describe(problem))
    errors = sum(problem.severity is not Severity.ADVICE for problem in problems)
    found = f"{_count(errors, 'error')}, {_count(len(problems) - errors, 'warning')}"
    if errors:
        click.echo(f"{pilot}: {found}.")
        raise SystemExit(1)
    if not folder.documents:
        raise click.ClickException(f"{pilot} has nothing for the model. Start it with `agentickit-pai init`.")
    always = len(Skills(folder, budget=budget, warn=False).select([]).prompt)
    click.echo(
        f"{pilot}: {_count(len(folder.of_kind(Kind.SKILL)), 'skill')}, {found}. "
        f"Every prompt takes {always:,} of {budget:,} characters, before any skill is matched."
    )


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"
