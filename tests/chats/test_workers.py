"""Two workers that share the store and a real Redis."""

import asyncio

import pytest
from pydantic_ai.conversation_store import InMemoryConversationStore
from redis.asyncio import Redis

from agentickit_pai.wire import MessageWriter
from tests.support.providers import Answer, Call
from tests.support.serving import until
from tests.support.wire import text_of

from .visitor import Visitor, text_in


@pytest.fixture
def pair(keeper, host, redis_server):
    def pair(redis=lambda: redis_server.url):
        store = InMemoryConversationStore()
        return [Visitor(host(keeper(store, redis=redis()))) for _ in range(2)]

    return pair


@pytest.fixture
def tale(provider):
    provider.will(Answer("Mailing. ", Call("send_mail")), tale := Answer("Once ", "upon ", "a time", stall_at=3))
    return tale


def message_of(frames):
    message = {"role": "assistant", "parts": []}
    MessageWriter(message).add_all(frames)
    return message


@pytest.mark.parametrize("options", [{}, {"protocol": 2}, {"protocol": 3, "decode_responses": True}], ids=str)
def test_another_workers_reply_arrives_in_mid_step(pair, redis_server, tale, options):
    here, there = pair(lambda: Redis.from_url(redis_server.url, **options))
    here.leave("Tell me", after="upon")

    with there.following("upon") as rest:
        tale.goes_on = True
        assert message_of(rest()) == there.get()["messages"][-1]

    assert all(0 < redis_server.command("TTL", key) <= 60 for key in redis_server.command("KEYS", "*"))


def test_a_run_that_nobody_follows_from_elsewhere_writes_nothing(pair, redis_server, tale):
    tale.goes_on = True

    assert text_of(pair()[0].post("Tell me")) == "Mailing. Once upon a time"
    assert redis_server.command("KEYS", "*") == []


def test_stop_does_not_wait_for_the_store_to_be_read(pair, provider, tale, timings):
    timings.lease_check = 600
    here, there = pair()
    here.leave("Tell me", after="upon")

    assert there.op("stop").status_code == 204
    assert there.get()["messages"][-1]["parts"][-1]["type"] == "data-pilot-stopped"


@pytest.mark.parametrize("fault", ["is down", "restarts", "loses the stream"])
def test_a_follower_gets_each_word_once_though_redis(pair, redis_server, tale, fault):
    here, there = pair()
    here.leave("Tell me", after="upon")

    with there.following("upon") as rest:
        redis_server.command("FLUSHALL") if fault == "loses the stream" else redis_server.stop()
        if fault == "restarts":
            redis_server.start()
        if fault != "is down":
            until(lambda: redis_server.command("KEYS", "agentickit:run:*"))
        tale.goes_on = True

        assert message_of(rest()) == there.get()["messages"][-1]


def test_a_follower_that_is_ahead_of_a_dead_workers_draft_gets_no_word_twice(
    provider, keeper, host, failing_store, redis_server, timings
):
    async def refuse(*_, **__):
        raise ConnectionError

    provider.will(tale := Answer("Once ", "upon ", "a time", stall_at=3))
    here, there = (Visitor(host(keeper(failing_store, redis=redis_server.url))) for _ in range(2))
    here.leave("Tell me", after="upon")
    until(lambda: "upon" in str(asyncio.run(failing_store.read_records())))
    failing_store.write_details = failing_store.write_record = refuse
    (record,) = failing_store._records.values()
    record.metadata["draft"]["parts"][-1]["text"] = "Once "

    with there.following("upon") as rest:
        timings.lease = 0
        assert text_in(message_of(rest())) == "Once upon "

    tale.goes_on = True


def test_while_redis_stalls_chats_are_answered_and_stopped(pair, redis_server, provider, tale):
    here, there = pair()

    with redis_server.stalled():
        here.leave("Tell me", after="upon")
        provider.will("Fine.")

        assert text_of(there.post("Never mind")) == "Fine."
