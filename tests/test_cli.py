import os
import subprocess
import sys
from pathlib import Path

import pytest
from inline_snapshot import snapshot
from starlette.testclient import TestClient

from agentickit_pai.cli import main

from .chats.visitor import Visitor
from .skills.folders import REFUND, SHOP, contents, load, run, skill, write

COMMAND = [sys.executable, "-c", "from agentickit_pai.cli import main; main()"]
ROW = f'| "refund order" | `{REFUND}` |'


@pytest.fixture(autouse=True)
def pilot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / ".pilot"


def test_three_commands_make_a_working_skill(pilot):
    assert run("init").exit_code == run("add-skill", "refund-order").exit_code == 0
    checked = run("check")
    assert checked.exit_code == 0
    assert "1 skill, no errors, no warnings" in checked.output
    assert load(pilot, {}).select(["Refund order 7"]).names == ("refund-order",)


@pytest.mark.parametrize("command", [["init"], ["add-skill", "refund-order"], ["add-skill", "退款"]])
def test_a_second_run_changes_nothing(pilot, command):
    run(*command)
    before = contents(pilot)
    again = run(*command)
    assert (again.exit_code, contents(pilot)) == (0, before)
    assert "already" in again.output


def test_nothing_of_the_authors_is_overwritten(pilot):
    before = contents(write(pilot, {"agents.md": "MINE", REFUND: "MINE TOO"}))
    assert run("init").exit_code == run("add-skill", "refund-order").exit_code == 0
    after = contents(pilot)
    assert ROW in after.pop("RESOLVER.md").decode()
    assert after == before


@pytest.mark.parametrize(("end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-8")])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## Skills\n|Trigger|Skill|\n|-|-|\n\nCafé  \n", f"## Skills\n|Trigger|Skill|\n|-|-|\n{ROW}\n\nCafé  \n"),
        ("## Skills\n|Trigger|Skill|\n|-|-|", f"## Skills\n|Trigger|Skill|\n|-|-|\n{ROW}\n"),
        ("## Skills\n|Skill|Trigger|\n", f'## Skills\n|Skill|Trigger|\n| `{REFUND}` | "refund order" |\n'),
        (
            "## Always-on\n|Trigger|Skill|\n",
            f"## Always-on\n|Trigger|Skill|\n\n## Skills\n\n| Trigger | Skill |\n| --- | --- |\n{ROW}\n",
        ),
    ],
)
def test_add_skill_adds_its_row_and_keeps_every_other_byte(pilot, before, after, end, encoding):
    write(pilot, {"RESOLVER.md": before.replace("\n", end).encode(encoding)})
    run("add-skill", "refund-order")
    assert contents(pilot)["RESOLVER.md"] == after.replace("\n", end).encode(encoding)
    skills = load(pilot, {})
    assert (skills.select(["refund order"]).names, skills.select(["hello"]).names) == (("refund-order",), ())


@pytest.mark.parametrize(("resolver", "cause"), [(b"Caf\xe9", "UTF-8"), (b"```\nAn example", "code block")])
def test_add_skill_leaves_alone_a_resolver_that_it_cannot_extend(pilot, resolver, cause):
    write(pilot, {"RESOLVER.md": resolver})
    result = run("add-skill", "refund-order")
    assert (result.exit_code, contents(pilot)["RESOLVER.md"]) == (1, resolver)
    assert cause in result.stderr


def test_add_skill_keeps_a_bare_folder_bare(tmp_path):
    root = write(tmp_path / "skills", {"pdf/SKILL.md": skill()})
    run("add-skill", "refund-order", "--pilot", root)
    assert set(contents(root)) == {"pdf/SKILL.md", "refund-order/SKILL.md"}
    assert load(root, {}).select(["refund order"]).names == ("refund-order",)


@pytest.mark.parametrize("name", ["../x", "a/b", "a\\b", "..", "", "Refund", "a b", "a--b", "a|b", "a\n", "a" * 65])
def test_a_bad_name_is_refused_and_nothing_is_written(tmp_path, name):
    result = run("add-skill", name)
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "cannot name a skill" in result.stderr


def test_add_skill_does_not_write_through_a_link(tmp_path, pilot):
    (tmp_path / "outside").mkdir()
    pilot.mkdir()
    (pilot / "skills").symlink_to(tmp_path / "outside")
    assert run("add-skill", "refund-order").exit_code == 1
    assert contents(tmp_path) == {}


def with_row(row):
    return {"RESOLVER.md": SHOP["RESOLVER.md"] + row}


@pytest.mark.parametrize(
    ("files", "finding"),
    [
        (with_row('| "tax" | `skills/tax/SKILL.md` |'), "RESOLVER.md:15: error: skills/tax/SKILL.md is not in"),
        (with_row('| "tax" | |'), "RESOLVER.md:15: error: This row points at no skill"),
        ({REFUND: skill(body="See [it](notes.md).")}, f"{REFUND}:4: error: notes.md is not in"),
        ({"skills/tax.md": "TAX"}, "skills/tax.md:1: error: This file belongs to no skill"),
        ({"SKILL.md": "TAX"}, "SKILL.md:1: error: Each skill needs a subfolder"),
        ({"instructions/tax.md.txt": "TAX"}, "instructions/tax.md.txt:1: error: Only plain text"),
        ({"AGENTS.md": "x" * 30_000}, "AGENTS.md:1: error: Its 30,000 characters never fit"),
        ({REFUND: skill(body="x" * 30_000)}, f"{REFUND}:1: error: When this skill is matched"),
        (with_row(f"| | `{REFUND}` |"), "RESOLVER.md:15: warning: This row has no trigger"),
        (with_row("\n- tax: a/SKILL.md") | {"a/SKILL.md": skill()}, "RESOLVER.md:1: warning: a/SKILL.md is in no row"),
        ({"conventions/tax.md": "TAX"}, "conventions/tax.md:1: warning: Nothing refers to this"),
        ({"a/SKILL.md": skill(trigger="tax")}, 'a/SKILL.md:3: warning: "trigger" is ignored. Did you mean "triggers"?'),
        ({"a/SKILL.md": skill(name="b")}, 'a/SKILL.md:3: warning: The name "b" differs'),
        ({"a/SKILL.md": "TAX"}, "a/SKILL.md:1: warning: There is no description"),
        ({"a/SKILL.md": skill(body="")}, "a/SKILL.md:1: warning: The skill has no text"),
        ({"a/SKILL.md": skill(body="See b.png"), "a/b.png": b"\xff"}, "a/SKILL.md:4: warning: The model cannot read"),
    ],
)
def test_check_names_each_fault_and_fails_only_on_an_error(pilot, files, finding):
    write(pilot, SHOP | files)
    result = run("check")
    assert f".pilot/{finding}" in result.output
    assert result.exit_code == (": error: " in finding)


def test_check_takes_the_apps_own_budget(pilot):
    write(pilot, SHOP)
    assert run("check").exit_code == 0
    assert "The index of skills does not fit the budget of 400 characters" in run("check", "--budget", 400).output


@pytest.mark.parametrize("command", [["check"], ["prompt", "hello"]])
def test_a_missing_folder_points_to_init(command):
    result = run(*command)
    assert result.exit_code == 1
    assert "agentickit-pai init" in result.stderr


def test_prompt_prints_what_the_model_gets_and_why(pilot):
    selection = load(pilot, SHOP).select(["Hello", "My money back"])
    assert run("prompt", "Hello", "My money back").stdout.removeprefix(selection.prompt) == snapshot("""\


--- 617 of 24,000 characters ---
AGENTS.md                         11  always
instructions/tone.md               4  always
RESOLVER.md                      252  always
the index of skills              159  always
skills/welcome/SKILL.md           44  always on, by line 7 of the resolver
skills/refund-order/SKILL.md      76  "money back" is in message 2
conventions/money.md              59  skills/refund-order/SKILL.md refers to it
Not matched, so left to read_skill: find-parcel
""")


def test_prompt_shows_what_the_budget_left_out(pilot):
    write(pilot, SHOP | {REFUND: skill(body="x" * 30_000)})
    assert 'LEFT OUT, over budget ("refund" is in message 1)' in run("prompt", "refund").stdout


def test_prompt_survives_a_pipe_that_lacks_the_skills_script(pilot):
    write(pilot, {"AGENTS.md": "退款 RULES"})
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert subprocess.check_output([*COMMAND, "prompt", "hello"], env=environment).startswith(rb"\u9000\u6b3e RULES")


@pytest.mark.parametrize("name", main.commands)
def test_the_manual_and_the_help_cover_every_command_and_option(name):
    manual = (Path(__file__).parents[1] / "docs/reference/cli.md").read_text(encoding="utf-8")
    section = manual.partition(f"\n## `{name}")[2].partition("\n## ")[0]
    assert section
    command = main.commands[name]
    for option in (option for each in getattr(command, "commands", {name: command}).values() for option in each.params):
        if option.param_type_name == "option":
            assert option.help
            assert f"`{option.opts[0]}" in (manual if option.name == "pilot" else section)


@pytest.mark.full
def test_serve_keeps_one_local_users_chats_across_a_kill(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{provider.url}/v1")
    provider.will("Hi.", "Welcome back.")
    command = [*COMMAND, "serve", "--model", "openai/local", "--port", "0", "--chats", "sqlite:///chats.db"]

    for text in ("Hello", "Again"):
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                anyone = Visitor(server.stdout.readline().split()[2], name=text)
                anyone.post(text)
                texts = anyone.texts
            finally:
                server.kill()

    assert texts == ["Hello", "Hi.", "Again", "Welcome back."]


def test_serve_refuses_a_name_that_another_site_could_point_at_it(provider, llm, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{provider.url}/v1")
    apps = []
    monkeypatch.setattr("uvicorn.Server.run", lambda server, _: apps.append(server.config.app))
    run("serve", "--model", "openai/local", "--port", "0", "--allow-origin", "https://shop.example")
    body = {"messages": [{"id": "1", "role": "user", "parts": [{"type": "text", "text": "Hi"}]}]}
    own = ["127.0.0.1:8000", "[::1]:8000", "192.0.2.7", "LOCALHOST:5173", "app.localhost", "shop.example"]
    others = ["other.example:8000", "127.0.0.1.other.example", "notlocalhost", "[", ""]

    with TestClient(apps[0]) as client:
        answers = {host: client.post("/api/pilot", json=body, headers={"host": host}) for host in own + others}
        provider.hang_up()

    assert [host for host, answer in answers.items() if answer.is_success] == own
    assert len(provider.received) == len(own)
    assert "--allow-origin" in answers["other.example:8000"].text


def test_starting_the_command_imports_no_heavy_library():
    script = "import sys, agentickit_pai.cli; print(*{'pydantic_ai', 'sqlalchemy', 'uvicorn'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
