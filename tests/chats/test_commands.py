"""`agentickit-pai chats`. The tests of what `export` prints are with the testing kit's."""

import asyncio
import json
import shlex
import subprocess

import pytest

from tests.skills.folders import contents, run
from tests.support.providers import Call

from .conftest import connected, only_postgres, only_sqlite
from .test_archive import ADAS_DIGEST, rate
from .test_format import rows_in, stored  # noqa: F401
from .visitor import Visitor, said

ODD = "a'\"\\ \x1b]0;x\x07\x9b\r\n  rating     up\u2028\u202e\u2066\u200f!"


def chats(command, database, *arguments):
    return run("chats", command, "--chats", database, *arguments)


@only_sqlite
def test_show_has_each_turns_calls_answers_rating_and_usage(provider, ada, database):
    question = said("Refund me\nplease")
    provider.will(Call("refund", {"cents": 5}), Call("add_todo", {"text": "tea"}), "Done.", Call("refund"), "Fine.")
    ada.post(question), ada.post(ada.answered()), ada.post(ada.answered())
    reply = rate(ada, "down", comment="Too little")
    ada.post(question, trigger="regenerate-message", messageId=reply)
    ada.post(ada.answered(approved=False, reason="No"))

    lines = chats("show", database, "--user", "ada", "chat").output.splitlines()

    assert [line for line in lines if line.startswith(" ") and "trace" not in line] == [
        "  user       Refund me",
        "           | please",
        "  call       refund (server) {}",
        "  answer     declined: No",
        "  assistant  Fine.",
        "  usage      60 tokens in, 14 out",
        "  user       Refund me",
        "           | please",
        '  call       refund (server) {"cents": 5}',
        "  answer     approved",
        '  result     done: "Refunded 5."',
        '  call       add_todo (browser) {"text": "tea"}',
        '  result     done: "Added."',
        "  assistant  Done.",
        "  rating     down: Too little",
        "  usage      90 tokens in, 21 out",
    ]
    assert lines[-1].endswith(f"--reply {reply}")
    assert reply in chats("export", database, "--user", "ada", "chat").output
    assert "Too little" in chats("export", database, "--user", "ada", "chat", "--reply", reply).output
    assert "--app must name a module" in chats("export", database, "--user", "ada", "chat", "--app", "a.py:b").output
    assert "in the namespace staff" in chats("show", database, "--user", "ada", "chat", "--namespace", "staff").output
    assert "too long" in chats("list", f"sqlite:///{'a' * 300}").output


def test_users_text_stays_text_and_a_listed_id_can_be_pasted(keeper, database):
    call = {"type": "dynamic-tool", "toolName": ODD, "toolCallId": "1", "input": {ODD: ODD}}
    parts = [{**call, "state": "output-error", "errorText": ODD}, {"type": "text", "text": ODD}]
    file = {"type": "file", "filename": ODD, "mediaType": "text/plain", "url": "data:text/plain,hi"}
    messages = [said(ODD, file), {"id": ODD, "role": "assistant", "parts": parts}]
    asyncio.run(keeper(database).import_chat(ODD, messages, chat_id=ODD, title=ODD))

    listing = chats("list", database).output
    shown, exported = (chats(command, database, "--user", ODD, ODD).output for command in ("show", "export"))
    missing = chats("show", database, "--user", ODD, f"{ODD}2").output

    assert [text.replace("\n", "").isprintable() for text in (listing, shown, exported, missing)] == [True] * 4
    assert (len(listing.splitlines()), "\n  rating" in shown) == (2, False)
    compile(exported, "test_exported.py", "exec")
    word = listing[listing.index("$'") : listing.index("'  $'") + 1]
    assert subprocess.check_output(["bash", "-c", f"printf %s {word}"]).decode() == ODD
    assert json.loads(chats("list", database, "--json").output)["user"] == ODD
    assert json.loads(chats("show", database, "--user", ODD, ODD, "--json").output)["turns"][0]["message"] == ODD


@only_sqlite
def test_list_takes_filters_and_says_how_to_go_on(keeper, database):
    for user in ("ann", "bob", "cy"):
        asyncio.run(keeper(database, namespace="staff").import_chat(user, [said("Hello")], chat_id="one"))

    def listed(*arguments):
        done = chats("list", database, "--namespace", "staff", *arguments)
        return [line.split()[2] for line in done.stdout.splitlines() if "Hello" in line], done.output

    users, output = listed("--limit", 2, "--since", "7d")
    assert (users, listed(*shlex.split(output.partition("Add: ")[2]))[0]) == (["cy", "bob"], ["ann"])
    assert (listed("--user", "bob", "--since", "2020-01-01")[0], listed("--since", "2999-01-01")[0]) == (["bob"], [])
    assert "No chats match in the namespace default" in chats("list", database).output
    for option, value in (("--since", "lately"), ("--limit", 0), ("--cursor", "x"), ("--user", "")):
        assert option in listed(option, value)[1].splitlines()[-1]


def test_format_1_is_read_as_it_is(stored):  # noqa: F811
    listing = chats("list", stored, "--rating", "down").output

    assert [line.split()[2:] for line in listing.splitlines()[1:]] == [[ADAS_DIGEST, "chat", "down", "Errands"]]
    for command in ("show", "export"):
        for user in (ADAS_DIGEST, "ada"):
            assert "Too slow." in chats(command, stored, "--user", user, "chat").output
    assert rows_in(stored, "SELECT version FROM pilot_format") == [(1,)]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("sqlite:///missing.db", "does not exist"),
        ("sqlite:///missing/chats.db", "a folder that exists"),
        ("sqlite:///empty.db", "holds no chats"),
        ("sqlite:///app.db", "holds no chats"),
        ("sqlite:///notes.txt", "not a database"),
        ("sqlite:///:memory:", "holds no chats"),
        ("app.db", 'or "postgresql://host/database".'),
        ("postgresql://ada:hunter2@/chats?host={folder}", "cannot be read"),
    ],
)
def test_a_wrong_url_is_one_clear_line_and_creates_nothing(tmp_path, monkeypatch, url, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.db").touch()
    (tmp_path / "notes.txt").write_text("These are notes, and no database.")
    with connected("sqlite:///app.db") as execute:
        execute("CREATE TABLE orders (id INTEGER)")
    before = contents(tmp_path)

    done = chats("list", url.format(folder=tmp_path))

    (line,) = done.output.splitlines()
    assert (done.exit_code, line.startswith("Error: --chats "), cause in line, "hunter2" in line) == (
        1,
        True,
        True,
        False,
    )
    assert contents(tmp_path) == before


@only_postgres
def test_a_database_with_no_chats_gets_no_schema_and_a_role_that_only_reads_is_enough(database, worker, provider):
    assert "holds no chats" in chats("list", database).output
    assert rows_in(database, "SELECT nspname FROM pg_namespace WHERE nspname = 'agentickit_pai'") == []

    provider.will("Hi.")
    Visitor(worker()).post("Hello")
    with connected(database) as execute:
        execute("CREATE ROLE reader LOGIN IN ROLE pg_read_all_data")
    assert "Hi." in chats("show", database.replace("postgres@", "reader@"), "--user", "ada", "chat").output
