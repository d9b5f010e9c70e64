"""`agentickit-pai eval`, on the manual's own files. The provider is scripted."""

import re
import sys
from pathlib import Path

import pytest

from tests.skills.folders import run
from tests.support.providers import Answer, Call
from tests.test_manual import examples
from tests.tracing.conftest import configure_logfire  # noqa: F401

*_, TASKS, COMPARE = examples("docs/guides/testing.md")
ADDS = [Call("add_todo", {"text": "Buy milk"}), "Added."]
READS = ["Pay the rent."]


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch, provider):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setenv("COLUMNS", "120")
    Path("tasks.py").write_text(TASKS)
    Path("compare.py").write_text(COMPARE)
    yield
    sys.modules.pop("tasks", None)


def evaluate(*options, file="tasks.py", adding=""):
    Path(file).write_text(f"{Path(file).read_text()}\n\n{adding}\n")
    return run("eval", file, "--model", "ollama/one", *options)


def row(result, name):
    """Its cells, less the name and the seconds."""
    return re.split(r"\s{2,}", re.findall(rf"^ +{name} {{2,}}(.*\d) *$", result.output, re.MULTILINE)[-1])[:-1]


def test_each_task_has_its_success_steps_and_tokens(provider):
    provider.will(*ADDS, *READS)

    result = evaluate()

    assert result.exit_code == 0
    _, _, tokens_in, tokens_out = row(result, "reads_the_list")
    assert int(tokens_in) > int(tokens_out) > 0
    assert row(result, "adds_a_todo") == ["passed", "2", str(2 * int(tokens_in)), str(2 * int(tokens_out))]
    assert row(result, "mean")[:2] == ["2 of 2", "1.5"]
    assert "Buy milk" not in str(provider.last), "Each task has a page of its own."


def test_a_failure_has_its_transcript_as_text_and_the_line_that_failed(provider):
    provider.will(Call("add_todo", {"txt": 1}), Call("add_todo", {"text": "tea"}), "[/bold] :smile: \x1b[2J", *READS)

    result = evaluate()

    assert (result.exit_code, row(result, "mean")[0]) == (1, "1 of 2")
    said = [
        "user  Add a todo: buy milk",
        'call  add_todo {"txt": 1}',
        "error  The arguments do not match",
        'result  {"ok": true}',
        r"assistant  [/bold] :smile: \x1b[2J",
        'assert "milk" in todos[-1].lower()',
    ]
    assert sorted(said, key=result.output.index) == said
    assert "What is on my list?" not in result.output


def test_two_models_are_compared_by_the_tasks_that_differ(provider):
    provider.will(*ADDS, "Nothing.", "No.", *READS)

    result = evaluate("--model", "ollama/two")

    assert [asked.body["model"] for asked in provider.received] == ["one"] * 3 + ["two"] * 2
    assert [row(result, name)[:2] for name in ("ollama/one", "ollama/two")] == [["1 of 2", "1.5"], ["1 of 2", "1.0"]]
    assert "Passed with ollama/one and not with ollama/two: adds_a_todo\n" in result.output
    assert "Passed with ollama/two and not with ollama/one: reads_the_list\n" in result.output


def test_two_prompts_are_compared_on_chosen_tasks_several_times(provider):
    provider.will(*READS * 4)

    result = evaluate(
        *("--open", "open_page", "--open", "open_strict", "-k", "reads", "--repeat", "2", "--concurrency", "2"),
        file="compare.py",
    )

    assert ["only when asked" in str(asked.body) for asked in provider.received] == [False, False, True, True]
    assert row(result, "ollama/one open_strict")[0] == "2 of 2"


def test_an_endpoint_that_never_answers_stops_the_run_and_a_later_error_fails_one_task(provider):
    provider.will(Answer(status=404, error="model 'one' not found"))
    result = evaluate()
    assert (result.exit_code, len(provider.received)) == (1, 1)
    assert "Error: No answer with ollama/one." in result.output

    provider.will(*ADDS, Answer(status=404, error="model 'one' not found"))
    result = evaluate()
    assert "The page shows an error" in result.output
    assert row(result, "mean")[0] == "1 of 2"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return False", "The task returned False, which nothing checks."),
        ("{}['key']", "KeyError('key')"),
        ("import pytest; pytest.fail('Not so.')", "Not so."),
        ("page.approve()", "There is nothing to approve"),
    ],
)
def test_a_task_that_goes_wrong_by_itself_does_not_pass(body, said):
    result = evaluate("-k", "odd", adding=f"def task_odd(page):\n    {body}")

    assert (result.exit_code, row(result, "odd")[0]) == (1, "failed")
    assert said in result.output


@pytest.mark.parametrize(
    ("options", "adding", "said"),
    [
        ([], "async def task_odd(page): assert False", "needs a plain function with one parameter: def task_odd(page)"),
        ([], "def task_odd(): pass", "def task_odd(page):"),
        ([], "del task_adds_a_todo, task_reads_the_list", "tasks.py has no tasks."),
        ([], "def open_page(model): return create_pilot_handler(model=model)", "must return a Page"),
        (["--open", "other"], "", "def other(model):"),
        (["-k", "nothing"], "", "No task in tasks.py has 'nothing' in its name."),
        (["--model", "groq/two"], "", "Set GROQ_API_KEY"),
    ],
)
def test_a_mistake_is_named_before_any_model_is_called(options, adding, said, provider):
    result = evaluate(*options, adding=adding)

    assert (result.exit_code, provider.received) == (1, [])
    assert said in result.output


def test_with_logfire_a_run_is_an_experiment_that_holds_each_tasks_requests(provider, configure_logfire):  # noqa: F811
    exporter = configure_logfire()
    provider.will(*ADDS)

    result = evaluate("-k", "adds")

    spans = {span["name"]: span for span in exporter.exported_spans_as_dict()}
    experiment, call = spans["evaluate {name}"], spans["chat one"]
    about = [experiment["attributes"][name] for name in ("dataset_name", "name", "assertion_pass_rate")]
    assert about == ["tasks", "ollama/one", 1]
    assert call["context"]["trace_id"] == experiment["context"]["trace_id"]
    assert row(result, "adds_a_todo")[:2] == ["passed", "2"]
