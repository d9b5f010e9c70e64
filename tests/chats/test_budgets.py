"""Budgets are counted beside the chats. A model call takes 37 tokens."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from agentickit_pai import Limits
from tests.support.providers import Answer, Call
from tests.support.serving import until

from .visitor import Visitor

ONE_CALL = Limits(tokens_per_day=30)


def test_a_spent_budget_outlasts_a_restart_and_the_deleting_of_chats(provider, keeper, host, database):
    provider.will("Hi.")
    pilot = keeper(database, limits=ONE_CALL)
    ada = Visitor(host(pilot))
    ada.post("Hello")

    assert (ada.titles(), asyncio.run(pilot.delete_old_chats(timedelta())), ada.titles()) == (["Hello"], 1, [])

    assert Visitor(host(keeper(database, limits=ONE_CALL))).post("Again").json()["error"]["code"] == "budget_spent"


def test_workers_that_count_at_once_lose_no_tokens(provider, worker):
    provider.will(*["Hi."] * 13)
    urls = [worker(limits=Limits(tokens_per_day=12 * 37, runs_per_user=12)) for _ in range(4)]
    visitors = [Visitor(url, chat=str(number)) for number, url in enumerate(urls * 3)]

    with ThreadPoolExecutor(12) as pool:
        assert set(pool.map(lambda ada: ada.post("Hello").status_code, visitors)) == {200}

    assert visitors[0].post("Again").status_code == 429
    assert Visitor(worker(limits=Limits(tokens_per_day=12 * 37 + 1))).post("Again").status_code == 200


def test_workers_share_a_users_runs_with_no_redis(provider, worker):
    provider.will(Answer("Once ", "upon", stall_at=2), "Hi.")
    here, there = (Visitor(worker(limits=Limits(runs_per_user=1)), chat=chat) for chat in ("one", "two"))
    here.leave("Tell me", after="Once")

    assert there.post("Hello").json()["error"]["code"] == "too_many_runs"
    here.op("stop")
    assert there.post("Hello").status_code == 200


def test_a_worker_holds_the_budget_by_itself_while_the_store_cannot_count(provider, keeper, host, failing_store, shop):
    async def fail(*_, **__):
        raise ConnectionError

    provider.will(Call("send_mail"), "Sent it.")
    failing_store.write_details = fail
    ada = Visitor(host(keeper(failing_store, limits=Limits(tokens_per_day=70))))

    ada.post("Mail me")

    until(lambda: shop.done)
    assert (ada.texts[-1], ada.post("Again").status_code) == ("Sent it.", 429)
