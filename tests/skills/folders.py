"""Skills folders for tests, and the commands that read them."""

from click.testing import CliRunner

from agentickit_pai.cli import main
from agentickit_pai.skills import open_skills

REFUND = "skills/refund-order/SKILL.md"


def skill(description="Does a job.", body="BODY", **keys):
    lines = [f"{key}: {value}" for key, value in {"description": description, **keys}.items()]
    return "\n".join(["---", *lines, "---", body, ""])


SHOP = {
    "AGENTS.md": "HOUSE-RULES\n",
    "instructions/tone.md": "TONE\n",
    "conventions/money.md": "MONEY-CONVENTION\n",
    "conventions/dates.md": "DATES-CONVENTION\n",
    "RESOLVER.md": """\
# Routes

## Always-on

| Trigger | Skill |
| --- | --- |
| any message | `skills/welcome/SKILL.md` |

## Orders

| Trigger | Skill |
| --- | --- |
| "refund", "money back" | `skills/refund-order/SKILL.md` |
| "parcel" | `skills/find-parcel/SKILL.md` |
""",
    "skills/welcome/SKILL.md": skill("Welcomes a customer.", "WELCOME-BODY"),
    REFUND: skill("Pays an order back.", "REFUND-BODY, by `conventions/money.md`.", name="refund-order"),
    "skills/find-parcel/SKILL.md": skill("Locates a delivery.", "PARCEL-BODY, by `conventions/dates.md`."),
}


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def contents(root):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def load(root, files, budget=24_000):
    return open_skills(write(root, files), budget=budget, live=False)()


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), prog_name="agentickit-pai", catch_exceptions=False)
