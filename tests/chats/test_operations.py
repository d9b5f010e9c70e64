"""A user's chats: whose they are, the list, and what is refused."""

import asyncio
from datetime import timedelta
from pathlib import Path
from uuid import UUID

import pytest
from fastapi import FastAPI, Request
from pydantic_ai.conversation_store import ConversationStore, InMemoryConversationStore
from pydantic_ai_harness.conversation_store import SqliteConversationStore

from agentickit_pai import Limits, create_pilot_handler
from agentickit_pai.chats import opening
from tests.support.providers import Call
from tests.support.wire import text_of

from .conftest import connected
from .visitor import Visitor, prompt, said


def test_chats_belong_to_their_user(provider, ada):
    provider.will("Noted.", "No idea.")
    ada.post("My code is 4471")
    bob = ada.but(name="bob")
    fields = {"title": "Mine", "url": "pilot-file:0", "messageId": "m", "index": 0}

    for op in ("get", "rename", "delete", "follow", "stop", "file", "branch"):
        assert bob.op(op, **fields).status_code == 404, op
    assert bob.titles() == []
    bob.post("What is the code?")

    assert (prompt(provider), ada.texts) == (["What is the code?"], ["My code is 4471", "Noted."])


def test_a_tab_of_the_last_user_cannot_write_for_the_next(provider, ada):
    owner, bob = ada.op("list").headers["x-pilot-owner"], ada.but(name="bob")

    refused = bob.post("Ada's secret", owner=owner)

    assert (refused.status_code, bob.titles(), ada.op("list", owner=owner).status_code) == (409, [], 200)
    assert refused.headers["x-pilot-owner"] != owner


def test_a_page_can_ask_who_is_signed_in(ada):
    answer = ada.op("owner")

    assert (answer.status_code, answer.headers["x-pilot-owner"]) == (204, ada.op("list").headers["x-pilot-owner"])


@pytest.mark.parametrize("user", [0, 7, UUID(int=7)])
def test_a_users_id_may_be_an_integer_or_a_uuid(provider, keeper, host, user):
    provider.will("Hi.")
    pilot = keeper(store := InMemoryConversationStore(), user=lambda _: user)
    Visitor(host(pilot)).post("Hello")

    assert Visitor(host(keeper(store, user=lambda _: str(user), namespace="default"))).titles() == ["Hello"]
    assert asyncio.run(pilot.delete_chats(user)) == 1


@pytest.mark.parametrize(
    ("user", "status", "cause"),
    [("", 401, "Sign in"), (None, 401, "Sign in"), (False, 500, "not bool"), ({"id": 7}, 500, "not dict")],
)
def test_a_request_with_no_user_is_refused(provider, keeper, host, user, status, cause):
    refused = Visitor(host(keeper(InMemoryConversationStore(), user=lambda _: user))).post("Hello")

    assert (refused.status_code, cause in refused.text, provider.received) == (status, True, [])


def test_the_user_comes_from_the_deps_that_a_route_gives(provider, keeper, host):
    provider.will("Hi.")
    app, pilot = FastAPI(), keeper(InMemoryConversationStore(), deps=None, user=lambda deps: deps["id"])

    @app.post("/api/pilot")
    async def chat(request: Request):
        return await pilot.respond(request, deps={"id": request.headers["x-user"]})

    ada = Visitor(host(app))
    ada.post("Hello")

    assert (ada.titles(), ada.but(name="bob").titles()) == (["Hello"], [])


def test_the_list_is_newest_first_and_its_pages_hold_while_chats_move(provider, ada):
    provider.will(*["Yes."] * 7)
    for number in range(5):
        ada.but(chat=f"chat {number}").post(f"Question {number}")

    first = ada.op("list", limit=2).json()
    ada.but(chat="chat 3").op("delete")
    ada.but(chat="new").post("Newer")
    second = ada.op("list", limit=2, cursor=first["next"]).json()
    third = ada.op("list", limit=2, cursor=second["next"]).json()

    assert [chat["id"][-1] for each in (first, second, third) for chat in each["chats"]] == list("43210")
    assert "next" not in third
    ada.but(chat="chat 0").post("More")
    assert ada.titles()[:2] == ["Question 0", "Newer"]


def test_a_title_is_the_opening_words_until_it_is_renamed(provider, ada):
    provider.will("Yes.", "Yes.")
    ada.post("Where\nis my parcel? " + "It is very late. " * 20)
    assert ada.titles() == ["Where is my parcel? It is very late. It is very late. It is…"]

    assert ada.op("rename", title=" Parcel\x00 7'; -- ").status_code == 204
    ada.post("Well?")

    assert ada.titles() == ["Parcel 7'; --"]


def test_a_long_chat_comes_in_pages_newest_first(provider, ada, worker):
    provider.will(*[f"Answer {number}" for number in range(7)])
    for number in range(7):
        ada.post(f"Question {number}")
    ada = ada.but(url=worker())

    pages = [ada.get(limit=5)]
    while "next" in pages[-1]:
        pages.append(ada.get(limit=5, cursor=pages[-1]["next"]))

    assert [len(page["messages"]) for page in pages] == [5, 5, 4]
    assert [message for page in reversed(pages) for message in page["messages"]] == ada.get()["messages"]


def test_a_delete_leaves_nothing_in_the_database(provider, ada, database):
    provider.will("Xyzzy one.", "Xyzzy two.", "Kept.")
    message = said("Xyzzy", {"type": "file", "url": "data:text/plain," + "Xyzzy" * 20_000})
    ada.post(message)
    ada.post(message, trigger="regenerate-message")

    assert ada.op("delete").status_code == 204

    with connected(database) as execute:
        assert [execute(f"SELECT count(*) FROM pilot_{each}").scalar() for each in ("chats", "entries")] == [0, 0]
    if database.startswith("sqlite"):
        files = list(Path(database.removeprefix("sqlite:///")).parent.iterdir())
        assert (len(files) > 0, [file for file in files if b"Xyzzy" in file.read_bytes()]) == (True, [])
    ada.post("Fresh")
    assert prompt(provider) == ["Fresh"]


def test_the_app_deletes_a_users_chats_or_the_old_ones(provider, keeper, host, database):
    provider.will(*["Yes."] * 4)
    pilot = keeper(database)
    ada = Visitor(host(pilot))
    bob = ada.but(name="bob")
    for visitor in (ada, ada.but(chat="two"), bob, bob.but(chat="old")):
        visitor.post(visitor.chat)
    with connected(database) as execute:
        execute("UPDATE pilot_chats SET updated_at = updated_at - 864000000000 WHERE title = 'old'")

    assert asyncio.run(pilot.delete_old_chats(timedelta(days=9))) == 1
    assert asyncio.run(pilot.delete_chats("ada")) == 2

    assert (ada.titles(), bob.titles()) == ([], ["chat"])
    with pytest.raises(ValueError, match="timedelta"):
        asyncio.run(pilot.delete_old_chats(90))
    with pytest.raises(ValueError, match="`user` must be"):
        asyncio.run(pilot.delete_chats(None))


BAD = {
    "op: There is no such operation": {"op": "explode"},
    "op: There is no such": {"op": ["get"]},
    "id: String should have at most 128": {"op": "get", "id": "x" * 129},
    "id: String should have at least 1": {"op": "delete", "id": ""},
    "id: Input should be a valid string": {"op": "get", "id": 7},
    "title: String should have at most 200": {"op": "rename", "title": "x" * 201},
    "a title needs some text": {"op": "rename", "title": " \n"},
    "limit: Input should be greater": {"op": "list", "limit": 0},
    "cursor: Input should be a valid integer": {"op": "get", "cursor": "soon"},
    "at most 128 characters": {"op": None, "id": "x" * 129, "messages": [said("Hi")]},
    "A message's id must be": {"op": None, "messages": [{**said("Hi"), "id": {}}]},
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_input_is_refused_with_its_cause(provider, keeper, host, cause):
    refused = Visitor(host(keeper(InMemoryConversationStore()))).op(**BAD[cause])

    assert (refused.status_code, provider.received) == (400, [])
    assert cause in refused.json()["error"]["message"]


def test_a_server_without_chats_names_the_owner_only_if_it_has_users(endpoint):
    ada = Visitor(endpoint(deps=lambda request: request.headers["x-user"], user=lambda name: name))
    answers = [visitor.op("owner") for visitor in (ada, ada, ada.but(name="bob"), Visitor(endpoint()))]

    first, again, bob, nobody = (answer.headers.get("x-pilot-owner") for answer in answers)

    assert [answer.status_code for answer in answers] == [204] * 4
    assert (first == again != bob, nobody) == (True, None)


@pytest.mark.parametrize("trigger", ["submit-message", "regenerate-message"])
@pytest.mark.parametrize("is_used_again", [False, True])
def test_a_page_that_knew_a_deleted_chat_cannot_bring_it_back(provider, ada, trigger, is_used_again):
    provider.will("Noted.", "Again.", "Hello.")
    secret = said("My code is 4471")
    ada.post(secret)
    assert ada.post("And?", known=secret["id"]).status_code == 200
    ada.op("delete")
    if is_used_again:
        ada.post("Hi")

    refused = ada.post(secret, trigger=trigger, known=secret["id"])

    assert (refused.status_code, refused.json()["error"]["code"]) == (404, "not_found")
    assert "4471" not in ada.op("get").text


def test_a_server_without_chats_says_so(endpoint):
    assert "keeps no chats" in Visitor(endpoint()).op("list").json()["error"]["message"]


def test_a_full_chat_and_a_full_list_refuse_more_and_lose_nothing(provider, worker):
    provider.will("One.", "Two.", "Three.")
    ada = Visitor(worker(limits=Limits(chat_bytes=20_000, chats_per_user=2)))
    ada.post("Hello")
    ada.but(chat="two").post("Hello")

    too_large, too_many = ada.post("x" * 20_000), ada.but(chat="three").post("Hello")

    assert (too_large.status_code, "20,000 bytes" in too_large.text) == (413, True)
    assert (too_many.status_code, "Delete some" in too_many.text) == (409, True)
    ada.post("Small")
    assert ada.texts == ["Hello", "One.", "Small", "Three."]


DAMAGE = [
    "UPDATE pilot_entries SET message = '{\"parts\": [' WHERE chat_id = {chat}",
    'UPDATE pilot_entries SET message = \'{"kind": "request", "parts": []}\' WHERE chat_id = {chat}',
    "UPDATE pilot_entries SET parent_id = id WHERE chat_id = {chat}",
    "UPDATE pilot_entries SET parent_id = NULL WHERE chat_id = {chat}",
    "DELETE FROM pilot_entries WHERE parent_id IS NULL AND chat_id = {chat}",
    "UPDATE pilot_chats SET head_id = NULL WHERE id = {chat}",
    "UPDATE pilot_chats SET branches = '[?', metadata = '{' WHERE id = {chat}",
]


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_chat_says_so_harms_no_other_and_can_be_deleted(provider, ada, worker, database, damage):
    provider.will("Yes.", "Yes.")
    ada.post("Damaged")
    ada.but(chat="sound").post("Sound")
    with connected(database) as execute:
        execute(damage.replace("{chat}", "(SELECT id FROM pilot_chats WHERE title = 'Damaged')"))
    ada = ada.but(url=worker())

    for refused in (ada.op("get"), ada.post("More")):
        assert (refused.status_code, "damaged" in refused.text) == (500, True)
    assert (ada.titles(), ada.but(chat="sound").texts) == (["Sound", "Damaged"], ["Sound", "Yes."])
    assert (ada.op("delete").status_code, ada.titles()) == (204, ["Sound"])


class StoreWithoutTitles(InMemoryConversationStore):
    """It has only the five methods that a store must have."""

    write_details = ConversationStore.write_details

    async def write_record(self, record, **options):
        await super().write_record(record, **options)
        self._records[record.conversation_id] = record


@pytest.mark.parametrize("kind", ["memory", "minimal", "harness"])
def test_any_conversation_store_serves(provider, keeper, host, shop, tmp_path, kind):
    if kind == "harness":
        store = SqliteConversationStore(database=tmp_path / "harness.db")
    else:
        store = InMemoryConversationStore() if kind == "memory" else StoreWithoutTitles()
    provider.will(Call("refund"), "Done.", "Again.")
    ada = Visitor(host(keeper(store)))
    message = said("Refund me")
    ada.post(message)
    ada = ada.but(url=host(keeper(store)))

    assert (text_of(ada.post(ada.answered())), shop.done) == ("Done.", ["refund 500"])
    ada.op("rename", title="Refund")
    ada.post(message, trigger="regenerate-message")
    assert (ada.titles(), ada.texts, len(ada.get()["branches"])) == (["Refund"], ["Refund me", "Again."], 1)
    assert (ada.op("delete").status_code, ada.titles()) == (204, [])


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ({"chats": "sqlite:///chats.db", "user": None}, "`chats` needs `user`"),
        ({"chats": "chats.db"}, 'such as "sqlite:///chats.db"'),
        ({"chats": True}, "not bool"),
        ({"chats": "mysql://root:hunter2@host/db"}, "postgresql://"),
        ({"chats": "postgresql://root:hunter2@host:port/db"}, "must be a URL"),
        ({"chats": "sqlite://chats.db"}, "names no file"),
        ({"chats": "sqlite:////no/such/folder/chats.db"}, "a folder that exists"),
    ],
)
def test_a_wrong_option_fails_at_creation_with_its_fix(options, fix):
    with pytest.raises((TypeError, ValueError), match=fix) as raised:
        create_pilot_handler(**{"model": "ollama/qwen3", "user": str, **options})

    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(("url", "extra"), [("sqlite:///chats.db", "sqlite"), ("postgres://localhost/db", "postgres")])
def test_a_missing_extra_gives_the_install_command(monkeypatch, url, extra):
    monkeypatch.setattr(opening, "find_spec", lambda name: None)

    with pytest.raises(ImportError, match=rf'pip install "agentickit-pai\[{extra}\]"'):
        create_pilot_handler(model="ollama/qwen3", user=str, chats=url)
