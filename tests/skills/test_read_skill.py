import pytest

from .folders import SHOP, load, skill, write

PDF = {
    "pdf/SKILL.md": skill(body="For forms see [the guide](references/forms.md). Run `scripts/fill.py`."),
    "pdf/references/forms.md": "FORMS-GUIDE, and [fields](fields.txt).",
    "pdf/references/fields.txt": "FIELDS",
    "pdf/scripts/fill.py": "print('FILL')",
    "pdf/logo.png": b"\x89PNG\r\n\x1a\n\0",
    "pdf/.env": "SECRET",
}


@pytest.mark.parametrize(
    "name",
    [
        "find-parcel",
        " Find Parcel ",
        "find_parcel",
        "skills/find-parcel/SKILL.md",
        "`.pilot/skills/find-parcel/SKILL.md`",
    ],
)
def test_a_skill_comes_with_its_conventions_by_any_name_that_the_model_saw(tmp_path, name):
    text = load(tmp_path, SHOP).read(name)
    assert "PARCEL-BODY" in text
    assert "DATES-CONVENTION" in text
    assert "MONEY-CONVENTION" not in text


def test_files_beside_a_skill_are_named_to_the_model_and_read_on_request(tmp_path):
    skills = load(tmp_path, PDF)
    text = skills.read("pdf")
    assert "pdf/references/forms.md, pdf/scripts/fill.py" in text
    assert "FORMS-GUIDE" not in text
    assert "FORMS-GUIDE" in skills.read("pdf/references/forms.md")
    assert "FORMS-GUIDE" in skills.read("./references/forms.md#top")
    assert "FIELDS" in skills.read("pdf/references/fields.txt")


def test_a_file_name_that_two_skills_share_is_not_guessed(tmp_path):
    skills = load(tmp_path, PDF | {"word/SKILL.md": skill(), "word/references/forms.md": "WORD-GUIDE"})
    assert "GUIDE" not in skills.read("references/forms.md")
    assert "WORD-GUIDE" in skills.read("word/references/forms.md")


@pytest.mark.parametrize(
    "name",
    ["../secret.md", "pdf/../../secret.md", "{root}/secret.md", "pdf/link.md", "pdf/.env", "pdf/logo.png", "\0\ud83d"],
)
def test_nothing_outside_the_folder_hidden_or_binary_can_be_read(tmp_path, name):
    write(tmp_path, {"secret.md": "SECRET"})
    root = write(tmp_path / "skills", PDF)
    (root / "pdf/link.md").symlink_to(tmp_path / "secret.md")
    assert load(root, {}).read(name.format(root=tmp_path)).startswith("There is no skill or file of that name.")


def test_a_wrong_name_gets_the_right_ones(tmp_path):
    assert "- find-parcel: Locates a delivery." in load(tmp_path, SHOP).read("tracking")


def test_a_long_index_can_be_searched_and_read_in_pages(tmp_path):
    files = {f"job-{n:02}/SKILL.md": skill("filler " * 100) for n in range(30)}
    skills = load(tmp_path, files | {"returns/SKILL.md": skill("Prints a shipping label.")}, budget=500)
    assert 'read_skill("index")' in skills.select([]).prompt
    assert "- returns: Prints" in skills.read("shipping label")
    assert "job-00" not in skills.read("shipping label")
    first, second = skills.read("index"), skills.read("index:2")
    assert 'read_skill("index:2")' in first
    assert (first + second).count("\n- ") == 31
