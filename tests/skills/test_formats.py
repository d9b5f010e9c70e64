"""Folders as people save and type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentickit_pai.skills import SkillError

from .folders import REFUND, SHOP, load, run, skill, write

SAVED = {
    "on Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "with CR alone": lambda text: text.replace("\n", "\r"),
    "with trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "with blank lines around": lambda text: f"\n\n{text}\n\n",
    "with no last line end": str.rstrip,
}


@pytest.mark.parametrize("how", SAVED)
def test_a_folder_gives_the_same_prompt_however_it_was_saved(tmp_path, how):
    saved = load(tmp_path / "saved", {name: SAVED[how](text) for name, text in SHOP.items()})
    assert saved.select(["refund"]).prompt == load(tmp_path / "clean", SHOP).select(["refund"]).prompt


def test_the_letter_case_of_file_names_and_what_editors_leave_behind_do_not_matter(tmp_path):
    litter = dict.fromkeys(["instructions/._tone.md", "instructions/~$tone.md", "__MACOSX/a/SKILL.md"], b"\0\xff")
    skills = load(tmp_path, {name.lower(): text for name, text in SHOP.items()} | litter)
    assert skills.select(["refund"]).names == ("welcome", "refund-order")
    assert skills.select([]).prompt.startswith("HOUSE-RULES\n\nTONE\n\n# Routes")


@pytest.mark.parametrize(
    "table",
    [
        f'|"refund","money back"|`{REFUND}`|',
        f'  |   "refund" ,  "money back"   |   `{REFUND}`',
        f'Trigger | Skill\n--- | ---\n"refund", "money back" | `{REFUND}`',
        f'| Trigger | Skill |\n| --- | --- |\n\n| "refund", "money back" | `{REFUND}` |\n---',
        f"| “refund”, “money back” | `{REFUND}` |",
        f"| ‘refund’ or ‘money back’ | `{REFUND}` |",
        f"| „refund“; «money back» | `{REFUND}` |",
        f"｜「refund」、「money back」｜{REFUND}｜",
        f"| refund, money back | {REFUND} |",
        f'| "refund"<br>"money back" | [Refunds](./{REFUND}) |',
        f'| "refund", "money back" | [`{REFUND}`](<{REFUND}> "Refunds") |',
        '| "refund", "money back" | `.pilot\\skills\\Refund-Order\\skill.md` |',
        '| "refund", "money back" | refund-order |',
        f'| "refund" | `{REFUND}` |\n| "money back" | `{REFUND}` |',
        f'| Skill | Owner | Triggers |\n|:-|:-:|-:|\n| `{REFUND}` | hello | "refund", "money back" |',
    ],
)
def test_a_resolver_row_reads_as_its_author_meant(tmp_path, table):
    skills = load(tmp_path, {"RESOLVER.md": f"## Orders\n\n{table}\n", REFUND: skill()})
    found = [skills.select([message]).names for message in ("refund", "money back", "hello or money")]
    assert found == [("refund-order",), ("refund-order",), ()]
    assert "no errors, no warnings" in run("check", "--pilot", tmp_path).output


@pytest.mark.parametrize(
    ("headings", "always"),
    [
        ("## Always on", True),
        ("## **ALWAYS‑ON** (every message)", True),
        ("Always-on\n---------", True),
        ("## Always-on\n### Money", True),
        ("## Always-on\n## Money", False),
        ("## Not always-on", False),
        ("## Always online", False),
    ],
)
def test_an_always_on_heading_covers_its_own_section(tmp_path, headings, always):
    skills = load(tmp_path, {"RESOLVER.md": f'{headings}\n\n| "refund" | `{REFUND}` |', REFUND: skill()})
    assert bool(skills.select(["hello"]).names) is always


@pytest.mark.parametrize("around", ["<!--\n{}\n-->", "```\n{}\n```"])
def test_a_row_in_a_comment_or_an_example_does_nothing(tmp_path, around):
    skills = load(tmp_path, {"RESOLVER.md": around.format(f'| "refund" | `{REFUND}` |'), REFUND: skill()})
    assert skills.select(["refund"]).names == ()


def test_authors_comments_stay_out_of_the_prompt_and_code_stays_whole(tmp_path):
    code = "```html\n<!-- kept -->\n\n\n<p>\n```"
    skills = load(tmp_path, {"AGENTS.md": f"One\n\n<!-- a\n\nnote -->\n\nTwo\n{code}"})
    assert skills.select([]).prompt == f"One\n\nTwo\n{code}"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Use when: order #7 is late", "Use when: order #7 is late"),
        ('"Quoted: \\"yes\\""', 'Quoted: "yes"'),
        ("“Curly: yes”", "Curly: yes"),
        ('"Refund" means money back', '"Refund" means money back'),
        ("[Beta] Refunds", "[Beta] Refunds"),
        (">-\n  Folded: over\n  two lines", "Folded: over two lines"),
        ("Runs\n\ton: below", "Runs on: below"),
        ("\n  Use when: late", "Use when: late"),
        ("2024", "2024"),
        ("Cafe\u0301", "Café"),
        (r'"Ships \ud83d\udce6"', "Ships 📦"),
        (r'"Saves to C:\Users"', r"Saves to C:\Users"),
        (r'"\UFFFFFFFF"', r"\UFFFFFFFF"),
        ("*All* refunds", "*All* refunds"),
    ],
)
def test_a_description_is_prose(tmp_path, written, meant):
    assert f"\n- job: {meant}\n" in load(tmp_path, {"job/SKILL.md": skill(written)}).select([]).prompt


@pytest.mark.parametrize(
    "written",
    [
        "[no, money back]  # the usual",
        '["no",\n  "money back",\n]',
        "[“no”, “money back”]",
        "[no，money back]",
        "no, money back",
        '"no", "money back"',
        "\n- no\n- 'money back'",
        "\n\t- no\n\t# seen often\n\t- “money back”",
        "\n  • no\n  • money back",
        "|\n  no\n  money back",
    ],
)
def test_triggers_in_front_matter_are_any_kind_of_list(tmp_path, written):
    skills = load(tmp_path, {"job/SKILL.md": skill(triggers=written)})
    assert [skills.select([message]).names for message in ("no", "money back", "money")] == [("job",), ("job",), ()]


@pytest.mark.parametrize(
    "text",
    [
        "# Job\n\nDoes a\njob.\n\nMore.",
        "---\n---\nDoes a job.",
        "—\nName: job\nDescription:Does a job.\n—\nBODY",
        "  ---\n  name: job # short\n  description: Does a job.\n  ---\nBODY",
        "---\ndescription: Does a job.\nx/y: [\nmetadata:\n  name: other\ntag: a\ntag: b\nversion: 1.10\n---\nBODY",
    ],
)
def test_front_matter_may_be_loose_or_absent(tmp_path, text):
    assert "\n- job: Does a job.\n" in load(tmp_path, {"job/SKILL.md": text}).select([]).prompt


def test_the_model_is_told_a_skills_tools_and_that_it_changes_data(tmp_path):
    text = skill(tools="[find, pay]", mutating="Yes", **{"allowed-tools": "pay, mail"})
    assert load(tmp_path, {"job/SKILL.md": text}).read("job") == (
        '<skill name="job">\nBODY\nTools for this skill: find, pay, mail\n'
        "This skill changes the user's data.\n</skill>"
    )


@pytest.mark.parametrize(
    "reference",
    [
        "conventions/money.md.",
        "[money](../../conventions/money.md#cents)",
        "[money](../conventions/money.md)",
        "“.pilot\\conventions\\Money.md”",
        "见conventions/money.md的规定",
        "[money][1]\n\n[1]: /conventions/money.md",
    ],
)
def test_a_convention_is_found_however_it_is_referred_to(tmp_path, reference):
    skills = load(tmp_path, SHOP | {REFUND: skill(body=f"Follow {reference}")})
    assert "MONEY-CONVENTION" in skills.select(["refund"]).prompt


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("\n---\nname: a\nBODY", 2, "never ends"),
        ("# Title\n\n---\nname: a\n---", 4, "must come first"),
        ("```markdown\n---\nname: a\n---\nBODY\n```", 3, "must come first"),
        ("name: a\n---\nBODY", 1, "must come first"),
        ("---\nname: a\ntriggers: [a, b\n---", 3, "no closing ]"),
        ('---\ndescription: "Open\n---', 2, 'no closing "'),
        ("---\ndescription: One\nand two\n---", 3, "indent it"),
        ("---\nname: a\n  description: b\n---", 3, "Unindent it"),
        ("---\nname: a\nname: b\n---", 3, "already set on line 2"),
        ("---\nname: [a, b]\n---", 2, "must be text"),
        ("---\ntriggers:\n  - a: b\n---", 2, "list of text"),
        ('---\ntriggers:\n  - "a"\n  - "b" "c"\n---', 4, "not valid YAML"),
        ("---\nmutating: maybe\n---", 2, "true or false"),
        ("---\n\nname: Welcome\n---", 3, "also named"),
        ("One\n\n<!-- note\nTwo", 3, "Add -->"),
        ("One\r\nCafé".encode("cp1252"), 2, "UTF-8"),
        ("One".encode("utf-16"), 1, "UTF-8"),
        ("One".encode("utf-16-le"), 1, "UTF-8"),
    ],
)
def test_a_broken_file_is_named_with_its_line_at_creation_and_by_check(tmp_path, content, line, cause):
    write(tmp_path, SHOP | {REFUND: content})
    with pytest.raises(SkillError) as refusal:
        load(tmp_path, {})
    checked = run("check", "--pilot", tmp_path)
    assert checked.exit_code == 1
    for report in (str(refusal.value), checked.output):
        assert any(row.startswith(f"{tmp_path / REFUND}:{line}: ") and cause in row for row in report.splitlines())


PIECES = [
    *"\n\n\r\t |:\"'“”[]{}()<>#&*!%`,-/\\\x0c\x85\u2028\ufeff退",
    *["\n---\n", "\nname: ", "\ndescription: ", "\ntriggers: ", "\n  - ", "\n## ", "<!--", "-->", "```", "\\UFFFFFFFF"],
    *["Skills", "Trigger", "Always-on", REFUND, "conventions/", "a.md", "../", "a"],
]


def test_whatever_is_typed_check_gives_a_verdict_and_the_handler_agrees(tmp_path):
    verdicts = set()

    @settings(derandomize=True, deadline=None, max_examples=150, database=None)
    @given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join), st.sampled_from(["name", "triggers", "x"]))
    def check(text, key):
        write(tmp_path, {"RESOLVER.md": text, REFUND: skill(**{key: text})})
        checked = run("check", "--pilot", tmp_path)
        verdicts.add(checked.exit_code)
        if checked.exit_code:
            # A crash has the same exit code as a verdict.
            assert isinstance(checked.exception, SystemExit)
            assert str(tmp_path) in checked.output
        else:
            assert "BODY" in load(tmp_path, {}).read(REFUND) or "<!--" in text

    check()
    assert verdicts == {0, 1}
