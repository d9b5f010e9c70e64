"""The app's team reads chats across users."""

import asyncio
import json
import re
from datetime import UTC, date, datetime, timedelta
from hashlib import sha256

import pytest
import sqlalchemy
from pydantic_ai.conversation_store import ConversationStore, InMemoryConversationStore

from agentickit_pai import Limits
from agentickit_pai.runtime.timings import Timings
from agentickit_pai.users.ids import scope_of
from tests.support.providers import Call
from tests.support.serving import until

from .conftest import connected, only_sqlite
from .test_format import rows_in, stored  # noqa: F401
from .visitor import Visitor, said

ADAS_DIGEST = sha256(b"ada").hexdigest()


class EarlyStore(InMemoryConversationStore):
    """It has only the methods that a store must have."""

    write_details = ConversationStore.write_details

    async def write_record(self, record, **options):
        await super().write_record(record, **options)
        self._records[record.conversation_id].metadata = record.metadata


@pytest.fixture(params=["ours", InMemoryConversationStore, EarlyStore])
def store(request, database):
    if request.param != "ours" and "sqlite" not in database:
        pytest.skip("This store needs no database.")
    return database if request.param == "ours" else request.param()


def listed(pilot, **filters):
    return [(chat.user, chat.id) for chat in asyncio.run(pilot.list_chats(**filters))]


def rate(visitor, value, **fields):
    reply = visitor.get()["messages"][-1]["id"]
    assert visitor.op("rate", messageId=reply, value=value, **fields).status_code == 204
    return reply


def test_chats_are_listed_across_users_by_each_filter(provider, keeper, host, store):
    pilot = keeper(store, limits=Limits(tokens_per_day=10**9))
    url, staff = host(pilot), host(keeper(store, namespace="staff"))
    ann, bob, cy, dee = (*(Visitor(url, name) for name in ("ann", "7", "cy")), Visitor(staff, "dee"))
    provider.will(*["Hi."] * 4)
    ann.post("Hello")
    after_ann = datetime.now(UTC)
    for visitor in (bob, cy, dee):
        visitor.post("Hello")
    for visitor, value in ((ann, "down"), (bob, "down"), (bob, None), (cy, "down"), (cy, "up"), (dee, "down")):
        rate(visitor, value, comment="Hm.")

    assert listed(pilot) == listed(pilot, since=timedelta(days=1)) == [("cy", "chat"), ("7", "chat"), ("ann", "chat")]
    assert (listed(pilot, rating="down"), listed(pilot, rating="up")) == ([("ann", "chat")], [("cy", "chat")])
    assert listed(pilot, since=after_ann) == [("cy", "chat"), ("7", "chat")]
    assert listed(pilot, user=7, since=date(2020, 1, 1)) == [("7", "chat")]
    assert listed(pilot, user=7, rating="down") == listed(pilot, user="dee") == []
    (complaint,) = asyncio.run(pilot.list_chats(rating="down"))
    assert (complaint.title, [each.comment for each in complaint.ratings]) == ("Hello", ["Hm."])
    assert asyncio.run(pilot.get_chat("dee", "chat")) is None
    # A request cannot choose whose chats it lists.
    assert [len(bob.op("list", user=user, rating="down").json()["chats"]) for user in (None, "ann")] == [1, 1]


def test_pages_skip_and_repeat_no_chat_though_their_times_are_equal(keeper, store):
    pilot = keeper(store)
    chats = {(f"user {number % 3}", f"chat:{number} é") for number in range(11)}
    for user, chat_id in chats:
        asyncio.run(pilot.import_chat(user, [said("Hello")], chat_id=chat_id))
    if isinstance(store, str):
        with connected(store) as execute:
            execute("UPDATE pilot_chats SET updated_at = 1700000000000000")
    else:
        for record in store._records.values():
            record.updated_at = datetime(2024, 1, 1, tzinfo=UTC)

    pages = [asyncio.run(pilot.list_chats(limit=4))]
    asyncio.run(pilot.import_chat("late", [said("Hello")]))
    while pages[-1].next:
        pages.append(asyncio.run(pilot.list_chats(limit=4, cursor=pages[-1].next)))

    assert list(map(len, pages)) == [4, 4, 3]
    assert {(chat.user, chat.id) for page in pages for chat in page} == chats


@only_sqlite
def test_a_wrong_argument_is_named(keeper, handler, database):
    wrong = {"user": [""], "rating": ["bad"], "limit": [0, 1001, True], "cursor": ["x", 7]}
    for name, values in {**wrong, "since": ["7d", timedelta(-1), timedelta.max]}.items():
        for value in values:
            with pytest.raises(ValueError, match=f"`{name}`"):
                listed(keeper(database), **{name: value})
    with pytest.raises(RuntimeError, match="keeps no chats"):
        listed(handler())


@only_sqlite
def test_a_complaint_about_a_reply_that_was_regenerated_can_be_read(provider, keeper, host, database):
    pilot, question = keeper(database), said("Mail Bob")
    ada = Visitor(host(pilot))
    provider.will("Hi.", Call("send_mail", {"to": "eve"}), "Sent to Eve.", "Which Bob?")
    ada.post("Hello")
    ada.post(question)
    reply = rate(ada, "down", comment="Wrong person")
    ada.post(question, trigger="regenerate-message", messageId=reply)

    chat = asyncio.run(pilot.get_chat("ada", "chat"))
    (rated,) = chat.rated_elsewhere
    assert [turn.reply for turn in chat.turns] == ["Hi.", "Which Bob?"]
    assert (rated.message, rated.rating.comment, rated.usage["inputTokens"]) == ("Mail Bob", "Wrong person", 60)
    assert [(call.name, call.input, call.output, call.state) for call in rated.calls] == [
        ("send_mail", {"to": "eve"}, "Sent.", "done")
    ]
    branch = asyncio.run(pilot.get_chat("ada", "chat", reply=reply))
    assert (branch.turns, branch.rated_elsewhere) == ((chat.turns[0], rated), ())
    assert ada.texts[-1] == "Which Bob?"


@only_sqlite
def test_a_call_whose_worker_has_gone_silent_may_have_taken_effect(provider, keeper, ada, database, shop):
    shop.is_slow = True
    provider.will(Call("send_mail"), "Sent.")
    ada.leave("Mail me", after="send_mail")
    until(lambda: shop.started)

    turns = [
        asyncio.run(keeper(database, _timings=Timings(lease=lease)).get_chat("ada", "chat")).turns[0]
        for lease in (60, 0)
    ]

    assert [(turn.status, turn.calls[0].state) for turn in turns] == [("running", "running"), ("failed", "unknown")]
    shop.is_slow = False
    ada.at_rest()
    assert ada.texts[-1] == "Sent."


def test_a_digest_stands_in_for_a_user_of_format_1_until_they_return(stored, keeper, host):  # noqa: F811
    pilot = keeper(stored)
    assert listed(pilot, rating="down") == listed(pilot, user=ADAS_DIGEST, rating="down") == [(ADAS_DIGEST, "chat")]
    assert [asyncio.run(pilot.get_chat(user, "chat")).title for user in (ADAS_DIGEST, "ada")] == ["Errands"] * 2
    times = rows_in(stored, "SELECT updated_at FROM pilot_chats ORDER BY id")
    assert Visitor(host(pilot), ADAS_DIGEST).titles() == []

    Visitor(host(pilot)).titles()

    assert listed(pilot) == [("ada", "long"), ("ada", "chat")]
    assert asyncio.run(pilot.get_chat(ADAS_DIGEST, "chat")) is None
    assert rows_in(stored, "SELECT updated_at FROM pilot_chats ORDER BY id") == times
    asyncio.run(pilot.delete_chats("ada"))
    assert rows_in(stored, "SELECT * FROM pilot_users") == []


@pytest.mark.parametrize("kind", [InMemoryConversationStore, EarlyStore])
def test_in_another_store_a_new_chat_names_its_users_earlier_ones(provider, keeper, host, kind):
    pilot = keeper(store := kind())
    asyncio.run(pilot.import_chat("ada", [said("Hello")], chat_id="old"))
    for record in store._records.values():
        record.metadata = None
    assert listed(pilot) == [(ADAS_DIGEST, "old")]

    provider.will("Hi.")
    Visitor(host(pilot)).post("Hello")

    assert listed(pilot) == [("ada", "chat"), ("ada", "old")]


def test_the_limit_on_a_users_chats_follows_migrations_and_deletions(stored, keeper):  # noqa: F811
    pilot = keeper(stored, limits=Limits(chats_per_user=3))

    def start():
        return asyncio.run(pilot.import_chat("ada", [said("Hello")]))

    start()
    with pytest.raises(ValueError, match="You have 3 chats"):
        start()
    with connected(stored) as execute:
        execute("DELETE FROM pilot_chats WHERE title = 'Errands'")
    start()
    with pytest.raises(ValueError, match="You have 3 chats"):
        start()


def test_listing_and_starting_a_chat_read_no_more_rows_than_they_need(keeper, database):
    pilot, is_sqlite = keeper(database), "sqlite" in database
    asyncio.run(pilot.import_chat("ada", [said("Hello")]))
    with connected(database) as execute:
        execute(f"""
            WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 20000)
            INSERT INTO pilot_chats (id, scope, branches, revision, updated_at, rated_up, rated_down)
            SELECT 'chat:' || n, CASE WHEN n & 3 = 0 THEN '{scope_of("default", "ada")}' ELSE 'other' END, '', '',
                1700000000000000 + n, n / 8 & 3 = 1, n / 8 & 3 = 2
            FROM numbers
        """)
        if not is_sqlite:
            execute("ANALYZE pilot_chats")
    statements = []

    def note(_connection, _cursor, statement, parameters, *_):
        if statement.lstrip().startswith("SELECT") and "FROM pilot_chats" in statement:
            statements.append((statement, parameters))

    sqlalchemy.event.listen(sqlalchemy.Engine, "before_cursor_execute", note)
    try:
        for user in (None, "ada"):
            for rating in (None, "up", "down"):
                for since in (None, date(2020, 1, 1)):
                    first = asyncio.run(pilot.list_chats(user=user, rating=rating, since=since))
                    assert len(listed(pilot, user=user, rating=rating, since=since, cursor=first.next)) == 50
        listings = len(statements)
        asyncio.run(pilot.import_chat("ada", [said("Hello")]))
    finally:
        sqlalchemy.event.remove(sqlalchemy.Engine, "before_cursor_execute", note)

    assert listings == 24 < len(statements)
    with connected(database) as execute:
        for number, (statement, parameters) in enumerate(statements):
            if is_sqlite:
                plan = " ".join(row.detail for row in execute(f"EXPLAIN QUERY PLAN {statement}", parameters))
                assert ("SCAN" in plan, "TEMP" in plan) == (False, False), plan
                assert ("rated" in plan) == ("rated" in statement.rpartition("WHERE")[2]), plan
                assert number < listings or "(id=?)" in plan, plan
            else:
                plan = json.dumps(execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}", parameters).scalar())
                rows = re.findall(r'"(?:Actual Rows|Rows Removed by Filter)": (\d+)', plan)
                assert max(map(int, rows)) <= (51 if number < listings else 1), plan
