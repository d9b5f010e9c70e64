"""Writes a release's fixtures, when that release's Python runs it. README.md has the command."""

import json
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

import agentickit_pai
from agentickit_pai import Limits, create_pilot_handler
from tests.chats.visitor import Visitor, said
from tests.support.client import Chat, node_process
from tests.support.providers import Answer, Call
from tests.support.serving import serve
from tests.support.talk import long

from . import complaint, shop

RELEASE = "c24f842"
HERE = Path(__file__).parent
MODEL = "ollama/qwen3"
A_CENTURY = 100 * 365 * 86_400
RECEIPT = {"type": "file", "mediaType": "text/plain", "filename": "receipt.txt", "url": "data:text/plain;base64,VGVh"}
PICTURE = {
    "type": "file",
    "mediaType": "image/png",
    "filename": "a.png",
    "url": f"data:image/png;base64,{complaint.RED}",
}


def saved_chat(provider):
    waiting = Answer(Call("add_todo", {"text": "Milk"}), Call("pay", '{"to": "acme", "amount": 10.0}'))
    provider.will("Noted.", "Nice.", "NOTES: Oslo.", Call("balance"), "You have 40 euros.", waiting)
    # Only an approval that is signed for a shared Redis outlives its process. Signing does not connect to it.
    limits = Limits(approval_seconds=A_CENTURY, messages=8)
    options = {"secret": shop.SECRET, "redis": "unix:///unused", "limits": limits}
    pilot = create_pilot_handler(model=MODEL, agent=shop.agent([]), **options)
    with serve(pilot) as url, node_process() as node:
        chat = Chat(node, f"{url}/api/pilot", **shop.PAGE).say("Keep this", [RECEIPT]).say("I live in Oslo")
        chat.say("What is my balance?").say("Add milk and pay acme")
    (HERE / f"fixtures/saved_chats/{RELEASE}.json").write_text(json.dumps(chat.messages, indent=1) + "\n")


def database(provider, path):
    signed_in = {"deps": lambda request: request.headers.get("x-user"), "user": lambda name: name}
    options = {"chats": f"sqlite:///{path}", "limits": Limits(context_tokens=1_500), **signed_in}
    with serve(create_pilot_handler(model=MODEL, agent=shop.agent([]), **options)) as url:
        chat_with_branches(provider, Visitor(url))
        chat_with_a_summary(provider, Visitor(url, chat="long"))
    with closing(sqlite3.connect(path)) as connection:
        (HERE / f"fixtures/databases/{RELEASE}.sql").write_text("\n".join(connection.iterdump()) + "\n")


def chat_with_branches(provider, ada):
    first_step = Answer("On it. ", Call("balance"), Call("add_todo", {"text": "Milk"}), thinks="Hm.")
    stopped = Answer("Once upon ", "a time", stall_at=2)
    provider.will(first_step, "Both done.", stopped, "Pardon?", Call("pay", {"to": "acme", "amount": 10}))

    ada.post(said("Add milk", PICTURE), context=shop.PAGE["context"])
    ada.post(ada.answered())
    ada.op("rate", messageId=ada.get()["messages"][1]["id"], value="down", comment="Too slow.")
    with ada.reading(ada.body("Tell me"), "Once upon "):
        ada.op("stop")
    ada.at_rest()
    mistyped = said("Pya acme")
    ada.post(mistyped)
    ada.post({**said("Pay acme"), "id": mistyped["id"]}, messageId=mistyped["id"])
    ada.op("rename", title="Errands")


def chat_with_a_summary(provider, ada):
    provider.intercept = lambda body: None if "tools" in body else Answer("NOTES: four questions.")
    provider.will(*(f"Answer {turn}." for turn in range(5)))
    for turn in range(5):
        ada.post(long(f"Question {turn}.", 250))
    ada.op("rename", title="Questions")


def main():
    source = Path(agentickit_pai.__file__).parent
    assert subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=source, text=True).startswith(RELEASE)
    with complaint.scripted_servers(chats=3) as provider, tempfile.TemporaryDirectory() as folder:
        tests = f"{HERE}/test_synthetic_cassettes.py::test_a_chat_with_a_picture_a_retry_and_a_summary_replays"
        assert pytest.main(["-q", "--noconftest", "--assert=plain", "--record-mode=rewrite", tests]) == 0
        saved_chat(provider)
        database(provider, Path(folder, "chats.db"))


if __name__ == "__main__":
    main()
