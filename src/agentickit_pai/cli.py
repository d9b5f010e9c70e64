"""The `agentickit-pai` command."""

import io
import ipaddress
import os
import socket
import sys
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from .limits import Limits
from .skills import SkillError, Skills, scaffold
from .skills.folder import DEFAULT_FOLDER, read_folder
from .skills.layout import Kind
from .skills.problems import Problem, Severity
from .skills.review import review

_FOLDER = click.Path(file_okay=False, path_type=Path)
_pilot_option = click.option(
    "--pilot", type=_FOLDER, default=DEFAULT_FOLDER, show_default=True, metavar="FOLDER", help="The skills folder."
)
_budget_option = click.option(
    "--budget",
    type=click.IntRange(min=1),
    default=Limits().skill_characters,
    show_default=True,
    metavar="CHARACTERS",
    help="Your Limits(skill_characters=...), if you changed it.",
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="agentickit-pai")
def main() -> None:
    """Teach a copilot in Markdown, see what its model is told, measure it, and serve it.

    \b
    To begin:
      agentickit-pai init
      agentickit-pai add-skill refund-order
      agentickit-pai prompt "refund order 7"
    """
    # A pipe on Windows takes few scripts, and a skill may be in any.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # pyright: ignore[reportUnknownMemberType]


@main.command()
@_pilot_option
def init(pilot: Path) -> None:
    """Start a skills folder.

    Writes AGENTS.md, for the house rules, and RESOLVER.md, for the words that bring in each skill. A file that is
    already there is left alone.
    """
    with _in_one_line(SkillError, OSError):
        created = scaffold.start_folder(pilot)
    for path in created:
        click.echo(f"Created {path}")
    click.echo("Next: agentickit-pai add-skill NAME" if created else f"{pilot} is already set up.")


@main.command()
@click.argument("name")
@_pilot_option
def add_skill(name: str, pilot: Path) -> None:
    """Add a skill and its row in the resolver.

    NAME is lower-case words joined by hyphens, such as refund-order. A skill or a row that is already there is left
    alone.
    """
    with _in_one_line(SkillError, OSError):
        created, extended = scaffold.add_skill(pilot, name)
    for path in created:
        click.echo(f"Created {path}")
    for path in extended:
        click.echo(f"Added a row to {path}")
    if created or extended:
        click.echo("Next: write the skill and its triggers, then run agentickit-pai check")
    else:
        click.echo(f"{pilot} already has {name}.")


@main.command()
@_pilot_option
@_budget_option
def check(pilot: Path, budget: int) -> None:
    """Find what is wrong in the skills folder.

    Names the file and line of each broken reference, bad front matter and file that does not fit the budget. Exits
    with 1 if there is an error; a warning does not fail it.
    """
    with _in_one_line(SkillError):
        folder = read_folder(pilot)
    problems = review(folder, budget=budget)
    for problem in problems:
        click.echo(_describe(problem))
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


@main.command()
@click.argument("messages", metavar="MESSAGE...", nargs=-1, required=True)
@_pilot_option
@_budget_option
def prompt(messages: tuple[str, ...], pilot: Path, budget: int) -> None:
    """Show what the model is told for a message.

    Prints the skills' part of the system prompt, then why each file is in it. Put a message in quotes; several
    messages are one chat, oldest first.
    """
    with _in_one_line(SkillError):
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
        click.echo(_describe(problem), err=True)


@main.command()
@click.argument("target", metavar="MODULE:PILOT")
@click.argument("name", required=False)
@click.option("--route", metavar="PATH", help="The handler's own route.  [default: any that ends in /pilot]")
def tools(target: str, name: str | None, route: str | None) -> None:
    """List the server's tools, which of them ask, and what an API had left out.

    MODULE:PILOT names what create_pilot_handler returned, such as app.main:pilot. With a NAME, prints that tool as the
    model is shown it. Calls no model and no tool.
    """
    import asyncio

    from .api.listing import Listing
    from .http.endpoint import PilotHandler

    handler = _import(target)
    if not isinstance(handler, PilotHandler):
        raise click.ClickException(f"{target} is a {type(handler).__name__}, not what create_pilot_handler returns.")
    with _in_one_line(ValueError):
        listing = asyncio.run(Listing.of(handler.agent, route))
        click.echo(listing.definition_of(name) if name else "\n".join(listing.lines()))


@main.command("eval")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--model", "models", multiple=True, required=True, metavar="NAME", help="Such as ollama/qwen3. Repeat to compare."
)
@click.option(
    "--open",
    "openers",
    multiple=True,
    default=["open_page"],
    show_default=True,
    metavar="FUNCTION",
    help="The function in FILE that opens a page. Repeat to compare.",
)
@click.option("-k", "words", multiple=True, metavar="TEXT", help="Only tasks with this in their name. Repeat for more.")
@click.option("--repeat", type=click.IntRange(min=1), default=1, metavar="TIMES", help="Run each task this often.")
@click.option("--concurrency", type=click.IntRange(min=1), default=1, metavar="TASKS", help="Run this many at once.")
def evaluate(
    file: Path, models: tuple[str, ...], openers: tuple[str, ...], words: tuple[str, ...], repeat: int, concurrency: int
) -> None:
    """Measure whether a model gets tasks done on your pages.

    FILE defines open_page(model), which returns a testing.Page, and a function task_NAME(page) for each task. Exits
    with 1 if a task fails.
    """
    try:
        from .testing import evals
    except ModuleNotFoundError as error:
        raise click.ClickException(f"Evals need {error.name}. Install the extra: agentickit-pai[testing].") from error

    task_file = evals.TaskFile(file)
    with _in_one_line(ValueError, ImportError):
        tasks = task_file.tasks(words)
        runs = {
            f"{model} {name}" if len(openers) > 1 else model: task_file.opener(name, model)
            for model in models
            for name in openers
        }
    reports: list[evals.Report] = []
    for name, open_page in runs.items():
        with _in_one_line(evals.NoAnswer):
            report = evals.run_experiment(
                tasks, open_page, dataset=file.stem, name=name, repeat=repeat, concurrency=concurrency
            )
        evals.print_report(report)
        reports.append(report)
    if len(reports) > 1:
        evals.print_comparison(reports)
    if any(case.output.failure for report in reports for case in report.cases):
        raise SystemExit(1)


@main.command()
@click.option("--model", metavar="NAME", help="Such as anthropic/claude-haiku-4-5.  [default: by the first key found]")
@click.option("--port", type=click.IntRange(0, 65_535), default=8000, show_default=True, help="0 picks a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Where to listen.")
@click.option("--system", help="The server's own prompt, which comes before the skills.")
@click.option("--pilot", type=_FOLDER, metavar="FOLDER", help="The skills folder.  [default: .pilot, if there is one]")
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="ORIGIN",
    help="The origin of a page that may call it, such as http://localhost:5173. Repeat for more.",
)
@click.option("--chats", metavar="URL", help="Keep the chats of one local user, such as in sqlite:///chats.db.")
@click.option("--debug", is_flag=True, help="Print each request's events, and apply edits to skills without a restart.")
def serve(
    model: str | None,
    port: int,
    host: str,
    system: str | None,
    pilot: Path | None,
    origins: tuple[str, ...],
    chats: str | None,
    debug: bool,
) -> None:
    """Run the endpoint alone, with no Python app.

    It has no sign-in: whoever can reach the address spends your model key. Keep it on this machine, or behind a proxy
    that checks who is calling.
    """
    # These take seconds to import, which the other commands should not pay.
    import uvicorn

    from .handler import create_pilot_handler

    with _in_one_line(ValueError, TypeError, ImportError):
        handler = create_pilot_handler(
            model=model,
            system=system,
            pilot=pilot,
            allowed_origins=origins,
            chats=chats,
            user=lambda _: "local",
            debug=debug,
        )
    # Listening first means that the printed address is real, and already takes connections.
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        bound, port, *_ = listener.getsockname()
        if not ipaddress.ip_address(bound).is_loopback:
            click.echo("Warning: there is no sign-in. Whoever can reach this address spends your model key.", err=True)
        click.echo(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}/api/pilot (Ctrl+C stops it)")
        uvicorn.Server(uvicorn.Config(handler, log_level="warning")).run([listener])


def _import(target: str) -> object:
    from uvicorn.importer import ImportFromStringError, import_from_string

    sys.path.insert(0, "")
    if "DJANGO_SETTINGS_MODULE" in os.environ:
        import_from_string("django:setup")()
    with _in_one_line(ImportFromStringError):
        return import_from_string(target)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise click.ClickException(f"Cannot listen: {error.strerror}. Choose another --port or --host.") from error


@contextmanager
def _in_one_line(*expected: type[Exception]) -> Generator[None]:
    """These errors already give their cause and fix, which a stack would bury."""
    try:
        yield
    except expected as error:
        raise click.ClickException(str(error)) from error


def _describe(problem: Problem) -> str:
    label, colour = ("warning", "yellow") if problem.severity is Severity.ADVICE else ("error", "red")
    return f"{problem.place}: {click.style(label, fg=colour)}: {problem.message}"


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"
