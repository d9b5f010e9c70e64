"""What the commands that take a skills folder share."""

from pathlib import Path

import click

from ..limits import Limits
from ..skills.folder import DEFAULT_FOLDER
from ..skills.problems import Problem, Severity

FOLDER = click.Path(file_okay=False, path_type=Path)
pilot_option = click.option(
    "--pilot", type=FOLDER, default=DEFAULT_FOLDER, show_default=True, metavar="FOLDER", help="The skills folder."
)
budget_option = click.option(
    "--budget",
    type=click.IntRange(min=1),
    default=Limits().skill_characters,
    show_default=True,
    metavar="CHARACTERS",
    help="Your Limits(skill_characters=...), if you changed it.",
)


def describe(problem: Problem) -> str:
    label, colour = ("warning", "yellow") if problem.severity is Severity.ADVICE else ("error", "red")
    return f"{problem.place}: {click.style(label, fg=colour)}: {problem.message}"
