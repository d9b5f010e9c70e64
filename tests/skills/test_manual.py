"""The examples in docs/guides/skills.md do what it says."""

import re
from pathlib import Path

from .folders import REFUND, load, run, skill

MANUAL = (Path(__file__).parents[2] / "docs/guides/skills.md").read_text(encoding="utf-8")


def test_the_example_files_make_a_sound_folder(tmp_path):
    refund, resolver = re.findall(r"```markdown\n(.*?)```", MANUAL, re.DOTALL)
    mentioned = ["skills/refund-order/exceptions.md", "conventions/money.md"]
    files = {REFUND: refund, "RESOLVER.md": resolver, "skills/welcome/SKILL.md": skill()}
    skills = load(tmp_path, files | dict.fromkeys(mentioned, "TEXT"))
    assert skills.select(["refund"]).names == ("welcome", "refund-order")
    assert "TEXT" in skills.read("refund-order/exceptions.md")
    assert "no errors, no warnings" in run("check", "--pilot", tmp_path).output


def test_the_table_of_triggers_holds(tmp_path):
    rows = re.findall(r"^\| `(.+)` \| `(.+)` \| `(.+)` \|$", MANUAL, re.MULTILINE)
    assert rows
    for trigger, match, miss in rows:
        skills = load(tmp_path, {"job/SKILL.md": skill(triggers=trigger)})
        assert (skills.select([match]).names, skills.select([miss]).names) == (("job",), ())
