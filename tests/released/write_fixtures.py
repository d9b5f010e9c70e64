"""Writes the fixtures with the released code. README.md has the command."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import agentickit_pai
from agentickit_pai import Limits, create_pilot_handler
from agentickit_pai.testing import cassettes
from tests.support.client import Chat, node_process
from tests.support.providers import Answer, Call, Provider
from tests.support.serving import serve

from . import conversation, interface, log_events, shop

HERE = Path(__file__).parent
FIXTURES = HERE / "fixtures"
SOURCE = HERE.parents[1] / "src/agentickit_pai"
RELEASE = Path(agentickit_pai.__file__).parents[2]
A_CENTURY = 100 * 365 * 86_400


def write(name, value):
    (FIXTURES / name).write_text(json.dumps(value, indent=1) + "\n")


def skills_folder():
    with tempfile.TemporaryDirectory() as folder:
        for command in (["init"], ["add-skill", "refund-order"]):
            subprocess.run([Path(sys.executable).with_name("agentickit-pai"), *command], cwd=folder, check=True)
        shutil.copytree(Path(folder, ".pilot"), FIXTURES / "pilot", dirs_exist_ok=True)


def saved_chat(provider):
    waiting = Answer(Call("add_todo", {"text": "Milk"}), Call("pay", '{"to": "acme", "amount": 10.0}'))
    provider.will(Call("balance"), "You have 40 euros.", waiting)
    # Only an approval that is signed for a shared ledger outlives its process. Signing does not connect to it.
    options = {"secret": shop.SECRET, "ledger": "unix:///unused", "limits": Limits(approval_seconds=A_CENTURY)}
    pilot = create_pilot_handler(model="openai/local", agent=shop.agent([]), **options)
    with serve(pilot) as url, node_process() as node:
        chat = Chat(node, f"{url}/api/pilot", **shop.PAGE).say("What is my balance?").say("Add milk and pay acme")
    write("saved_chat.json", chat.messages)


def synthetic_cassettes(provider):
    provider.will(
        *(
            Answer(*(Call(*call) for call in answer)) if isinstance(answer, list) else answer
            for answer in conversation.ANSWERS * len(conversation.MODELS)
        )
    )
    tests = HERE / "test_synthetic_cassettes.py"
    subprocess.run([sys.executable, "-m", "pytest", "-q", "--record-mode=rewrite", tests], check=True)


def real_cassettes():
    for model in RELEASE.glob("cassettes/*/model.txt"):
        shutil.copytree(model.parent, HERE / "cassettes/real" / model.parent.name, dirs_exist_ok=True)
    tests = (RELEASE / "tests/testing/test_real_models.py").read_text()
    tests = tests.replace('Path(__file__).parents[2] / "cassettes"', 'Path(__file__).parent / "cassettes/real"')
    title = '"""The release\'s own tests and its recordings of a real model, as a user would have kept them."""'
    (HERE / "test_real_cassettes.py").write_text("\n".join([title, *tests.split("\n")[1:]]))


def wording():
    """Runs today's samples on the released code. That had no list of outcomes, so each is looked up in its source."""
    agentickit_pai.__path__.append(str(SOURCE))
    cassettes.__path__.append(str(SOURCE / "testing/cassettes"))
    from agentickit_pai.outcomes import Outcome
    from agentickit_pai.testing.cassettes.files import as_yaml
    from agentickit_pai.testing.cassettes.wording import samples

    source = re.sub(r'"\s+"', "", "".join(path.read_text() for path in RELEASE.glob("src/**/*.py")))
    assert [outcome for outcome in Outcome if outcome.sentence not in source] == []
    top = "# The wording of the first release, whose cassettes do not note theirs. It never changes.\n"
    (SOURCE / "testing/cassettes/wording/released.yaml").write_text(top + as_yaml(samples.current()))


def main():
    assert subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=RELEASE, text=True).startswith("a51650f")
    skills_folder()
    write("python.json", interface.python_names())
    write("cli.json", interface.commands())
    write("log_events.json", log_events.shapes())
    real_cassettes()
    provider = Provider()
    with serve(provider) as url:
        os.environ.update(OPENAI_BASE_URL=f"{url}/v1", ANTHROPIC_BASE_URL=url, GOOGLE_GEMINI_BASE_URL=url)
        os.environ.update(
            dict.fromkeys(["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"], "made-up-0123456789")
        )
        saved_chat(provider)
        synthetic_cassettes(provider)
    wording()


if __name__ == "__main__":
    main()
