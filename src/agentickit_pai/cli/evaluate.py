"""`eval` runs a file of tasks on a real model."""

from pathlib import Path

import click

from .errors import in_one_line


@click.command("eval")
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
        from ..testing import evals
    except ModuleNotFoundError as error:
        raise click.ClickException(f"Evals need {error.name}. Install the extra: agentickit-pai[testing].") from error

    task_file = evals.TaskFile(file)
    with in_one_line(ValueError, ImportError):
        tasks = task_file.tasks(words)
        runs = {
            f"{model} {name}" if len(openers) > 1 else model: task_file.opener(name, model)
            for model in models
            for name in openers
        }
    reports: list[evals.Report] = []
    for name, open_page in runs.items():
        with in_one_line(evals.NoAnswer):
            report = evals.run_experiment(
                tasks, open_page, dataset=file.stem, name=name, repeat=repeat, concurrency=concurrency
            )
        evals.print_report(report)
        reports.append(report)
    if len(reports) > 1:
        evals.print_comparison(reports)
    if any(case.output.failure for report in reports for case in report.cases):
        raise SystemExit(1)
