"""A `.pilot/` folder from a release's `init` and `add-skill` still loads."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from pydantic_ai.models.function import FunctionModel

from agentickit_pai import create_pilot_handler
from agentickit_pai.cli import main
from agentickit_pai.testing import Page


@pytest.fixture(autouse=True)
def _project(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("fixtures") / "pilot", tmp_path / ".pilot")
    monkeypatch.chdir(tmp_path)


def sent_for(message):
    async def repeat(messages, info):
        yield f"{info.instructions} {[part.content for each in messages for part in each.parts]}"

    return Page(create_pilot_handler(model=FunctionModel(stream_function=repeat))).send(message).text


def test_the_model_gets_its_rules_always_and_its_skill_on_the_trigger(caplog):
    rules = Path(".pilot/AGENTS.md").read_text().strip().splitlines()[-1]
    skill = Path(".pilot/skills/refund-order/SKILL.md").read_text().strip().splitlines()[-1]
    plain, triggered = sent_for("Hello"), sent_for("Please refund order 7")

    assert (rules in plain, "refund-order" in plain, skill in plain) == (True, True, False)
    assert (rules in triggered, skill in triggered) == (True, True)
    assert caplog.records == []


def test_the_commands_check_and_extend_it():
    for command in (["check"], ["add-skill", "track-parcel"], ["check"]):
        result = CliRunner().invoke(main, command)
        assert result.exit_code == 0, result.output

    assert "2 skills, no errors" in result.output
