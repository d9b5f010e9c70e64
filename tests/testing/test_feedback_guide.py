"""The commands of docs/guides/tracing.md, run in order. The provider is scripted, so the cassette is synthetic."""

import re
import shlex
from pathlib import Path

from tests.chats.test_archive import rate
from tests.chats.visitor import Visitor
from tests.skills.folders import run
from tests.support.providers import Answer, Call
from tests.tracing.conftest import configure_logfire  # noqa: F401

pytest_plugins = ["pytester"]

GUIDE = (Path(__file__).parents[2] / "docs/guides/tracing.md").read_text(encoding="utf-8")
APP = """
    from agentickit_pai import create_pilot_handler

    pilot = create_pilot_handler(
        model="anthropic/claude-haiku-4-5",
        system="Keep a list.",
        user=lambda _: "ada",
        chats="sqlite:///chats.db",
        namespace="default",  # The server and each run of pytest make a handler in this one process.
    )
"""
WRONG = (Call("add_todo", {"text": "milk and eggs"}), "Added.")
RIGHT = (Answer(Call("add_todo", {"text": "milk"}), Call("add_todo", {"text": "eggs"})), "Added.")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE)


def without_ids_and_times(text):
    return re.sub(r"\b[0-9a-f]{16,32}\b|\d{4}-\d\d-\d\d \d\d:\d\d", "…", text)


def test_the_guide_leads_from_a_complaint_to_a_test_of_its_fix(project, upstream, host, monkeypatch, configure_logfire):  # noqa: F811
    spans = configure_logfire().exported_spans
    project.write("app.py", APP)
    with monkeypatch.context() as patch:
        for name, value in project.environment.items():
            patch.setenv(name, value)
        exec((project.path / "app.py").read_text(), app := {})
        ada = Visitor(host(app["pilot"]), chat="k3v9x2")
        upstream.will(*WRONG)
        ada.post("Add milk and eggs"), ada.post(ada.answered(output={"ok": True}))
    rate(ada, "down", comment="Those are two things")

    steps = [step.partition("\n") for block in blocks("console") for step in block.split("$ ")[1:]]
    setting, listing, showing, exporting, recording, failing, fixing, replaying = (
        (shlex.split(command, comments=True), output) for command, _, output in steps
    )
    monkeypatch.setenv(*setting[0][1].split("="))
    for (_, *arguments), output in (listing, showing):
        printed = run(*arguments).output
        assert without_ids_and_times(printed) == without_ids_and_times(output)

    trace_id = int(printed.split()[-1], 16)
    in_the_trace = {
        span.context.span_id
        for span in spans
        if span.context.trace_id == trace_id
        and span.name.startswith("chat ")
        and span.attributes.get("logfire.span_type") != "pending_span"
    }
    assert len(in_the_trace) == 2, "Both of the turn's model calls are in the trace that was printed."

    _, *arguments, _, file = exporting[0]
    ending, assertion = blocks("py")
    project.write(file, source := run(*arguments).stdout)
    assert source.endswith(ending)

    def pytest(step, *answers):
        upstream.will(*answers)
        _, *arguments = step[0]
        with monkeypatch.context() as patch:
            for name, value in project.environment.items() if answers else ():
                patch.setenv(name, value)
            return project.run(*arguments)

    pytest(recording, *WRONG).assert_outcomes(passed=1)
    project.edit(file, ending.splitlines()[-1], assertion.rstrip())
    failed = pytest(failing)
    failed.assert_outcomes(failed=1)
    failed.stdout.fnmatch_lines(["E*assert*milk and eggs*"])
    project.edit("app.py", "Keep a list.", "Add each item as a todo of its own.")
    pytest(fixing, *RIGHT).assert_outcomes(passed=1)
    pytest(replaying).assert_outcomes(passed=1)
