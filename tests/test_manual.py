"""The README and the manual stay true to the code."""

import dataclasses
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from agentickit_pai import Limits, create_pilot_handler
from agentickit_pai.cli import main
from tests.support.providers import Call
from tests.support.wire import ADD_TODO

ROOT = Path(__file__).parents[1]
_PATTERNS = ["*.md", "docs/**/*.md", "examples/*/README.md", "cassettes/*.md", "benchmarks/*.md", "evals/*.md"]
PAGES = [page for pattern in _PATTERNS for page in sorted(ROOT.glob(pattern))]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE)


def table(page, heading):
    """The names in the first column of the table under a heading."""
    section = read(page).partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return {
        name for cell in re.findall(r"^\| (.+?) \|", section, re.MULTILINE) for name in re.findall(r"`(.+?)`", cell)
    }


def test_the_readmes_server_serves_a_turn(provider, host, page, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "synthetic")
    provider.will(Call("add_todo", {"text": "milk"}), "Added.")
    module = {}
    exec(examples("README.md")[0], module)

    chat = page(host(module["app"]), tools={"add_todo": ADD_TODO}, results={"add_todo": {"ok": True}}).say("Add milk")

    assert (chat.calls[0]["output"], chat.text) == ({"ok": True}, "Added.")


@pytest.mark.full
def test_every_python_example_type_checks(tmp_path):
    for page in PAGES:
        folder = tmp_path / page.relative_to(ROOT)
        folder.mkdir(parents=True)
        # A page's later examples may import its first, as `app`, or one that begins with the name of its file.
        for number, example in enumerate(examples(page)):
            named = re.match(r"# (\w+\.py)\n", example)
            name = named[1] if named else f"example_{number}.py" if number else "app.py"
            (folder / name).write_text(example, encoding="utf-8")
    settings = {"typeCheckingMode": "standard", "extraPaths": [str(ROOT / "src")]}
    (tmp_path / "pyrightconfig.json").write_text(json.dumps(settings))

    checked = subprocess.run(
        [sys.executable, "-m", "pyright", "--project", tmp_path, "--pythonpath", sys.executable, "--outputjson"],
        capture_output=True,
    )

    report = json.loads(checked.stdout)
    assert [(found["file"], found["message"]) for found in report["generalDiagnostics"]] == []
    assert report["summary"]["filesAnalyzed"] == sum(len(examples(page)) for page in PAGES)


def test_the_renderer_example_is_the_one_that_runs_in_a_browser():
    assert f"```tsx\n{read('react/e2e/page/trains.tsx')}```" in read("docs/guides/react.md")


def test_each_option_and_limit_has_its_row():
    options = {name for name in inspect.signature(create_pilot_handler).parameters if not name.startswith("_")}
    assert table("docs/reference/handler.md", "Options") == options
    limits = table("docs/reference/handler.md", "Limits") | table("docs/reference/attachments.md", "Limits")
    assert limits == {field.name for field in dataclasses.fields(Limits)}


@pytest.mark.parametrize("name", main.commands)
def test_each_command_and_flag_is_described(name):
    flags = [option.opts[0] for option in main.commands[name].params if isinstance(option, click.Option)]

    assert [text for text in (f"## `{name}", *flags) if text not in read("docs/reference/cli.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_each_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", read(page), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https:)([^#)]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings], path
