"""Each user's budget. A model call takes 37 tokens."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from types import SimpleNamespace

import httpx2
import pytest
from pydantic_ai import Agent
from pydantic_ai.exceptions import UsageLimitExceeded

from agentickit_pai import Limits
from agentickit_pai.usage import budgets
from tests.support.providers import Answer, Call
from tests.support.serving import until
from tests.support.talk import Talk
from tests.support.wire import ADD_TODO, frames, user

TWO_CALLS = Limits(tokens_per_day=70)
ONE_RUN = Limits(runs_per_user=1)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=datetime(2030, 5, 17, 23, 0, tzinfo=UTC))
    monkeypatch.setattr(budgets, "_now", lambda: clock.now)
    return clock


@pytest.fixture
def shared(redis_server):
    return {"redis": redis_server.url, "secret": "s" * 32}


def statuses(*chats):
    return [chat.say("Hi").status_code for chat in chats]


@contextmanager
def running(provider, chat):
    """A reply that goes on until the block ends."""
    provider.will(answer := Answer("Once ", "upon", stall_at=2))
    body = {"id": "other", "messages": [user("Tell me.")]}
    with (
        httpx2.Client(verify=False) as client,
        client.stream("POST", chat.url, json=body, headers={"x-user": chat.name}) as response,
    ):
        lines = response.iter_lines()
        assert any("Once" in line for line in lines)
        try:
            yield
        finally:
            answer.goes_on = True
            list(lines)


def test_a_spent_budget_says_when_to_come_back_and_holds_for_that_user_and_day(provider, llm, talk, clock):
    ada = talk(limits=TWO_CALLS)
    assert statuses(ada, ada) == [200, 200]

    refused = ada.say("REFUSED")

    assert (refused.status_code, refused.headers["retry-after"], len(provider.received)) == (429, "3600", 2)
    assert refused.json()["error"] == {
        "code": "budget_spent",
        "resetsAt": "2030-05-18T00:00:00+00:00",
        "kind": "limit",
        "message": "You have reached today's usage limit. Come back at 00:00 UTC on 2030-05-18.",
    }
    assert statuses(Talk(ada.url, is_stored=ada.is_stored, name="bob")) == [200]
    clock.now = datetime(2030, 5, 18, tzinfo=UTC)
    ada.messages.pop()
    assert (statuses(ada), "REFUSED" in llm.prompt) == ([200], False)


def test_a_run_stops_at_the_step_that_spends_it(provider, llm, talk):
    looks, agent = [], Agent()
    agent.tool_plain(lambda: looks.append(1), name="look")
    provider.will(*[Call("look") for _ in range(4)])

    response = talk(agent=agent, limits=TWO_CALLS).say("Look around.")

    assert (frames(response)[-1]["errorText"].endswith("on 2030-05-18."), len(provider.received)) == (True, 2)
    assert len(looks) == sum(frame["type"] == "tool-output-available" for frame in frames(response)) == 2


def test_what_was_done_after_it_was_spent_is_known_to_the_model_the_next_day(provider, llm, talk, clock):
    refunds, agent = [], Agent()
    agent.tool_plain(lambda: refunds.append(1) or "PAID", name="refund", requires_approval=True)
    provider.will(Answer(Call("refund"), Call("add_todo", {"text": "Milk"})))
    chat = talk({"tools": {"add_todo": ADD_TODO}}, agent=agent, limits=Limits(tokens_per_day=10))
    chat.say("Refund me.")

    assert "usage limit" in chat.answer("ADDED").text
    clock.now = datetime(2030, 5, 18, tzinfo=UTC)
    chat.say("Well?")

    assert (refunds, "PAID" in llm.prompt, "ADDED" in llm.prompt) == ([1], True, True)


def test_dollars_are_counted_at_the_models_price(llm, talk, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    ada = talk(model="anthropic/claude-haiku-4-5", limits=Limits(dollars_per_day=0.0001))

    assert statuses(ada, ada, ada) == [200, 200, 429]


def test_a_dollar_budget_refuses_a_model_that_it_cannot_price_unless_tokens_are_counted(provider, llm, talk):
    refused = talk(limits=Limits(dollars_per_day=1)).say("Hi")

    assert (refused.status_code, refused.json()["error"]["code"], provider.received) == (500, "no_price", [])
    assert "tokens_per_day" in refused.text
    ada = talk(limits=Limits(dollars_per_day=1e-9, tokens_per_day=70))
    assert statuses(ada, ada, ada) == [200, 200, 429]


def test_a_call_whose_cost_a_router_never_reported_is_not_free(llm, talk, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "key")
    ada = talk(model="openrouter/nobody/unlisted", limits=Limits(dollars_per_day=0.001))

    assert statuses(ada, ada, ada) == [200, 200, 429]


@pytest.mark.parametrize("is_async", [False, True])
def test_a_budget_may_depend_on_the_users_plan_as_it_is_now(llm, talk, is_async):
    plans = {"ada": 30, "bob": None, "cy": Decimal(0)}

    async def look_up(name):
        return plans[name]

    ada = talk(limits=Limits(tokens_per_day=look_up if is_async else lambda name: plans[name]))
    bob, cy = (Talk(ada.url, is_stored=ada.is_stored, name=name) for name in ("bob", "cy"))

    assert statuses(ada, ada, bob, bob, cy) == [200, 429, 200, 200, 429]
    plans |= {"ada": 1_000, "bob": 70}
    assert statuses(ada, bob) == [200, 429]


@pytest.mark.parametrize("amount", ["100", True, float("nan")])
def test_a_budget_function_that_returns_no_number_refuses(provider, talk, amount):
    refused = talk(limits=Limits(tokens_per_day=lambda _: amount)).say("Hi")

    assert (refused.status_code, "`tokens_per_day` function" in refused.text, provider.received) == (500, True, [])


def test_a_budget_function_must_take_the_deps():
    with pytest.raises(TypeError, match="lambda deps"):
        Limits(dollars_per_day=lambda: 1)


@pytest.mark.parametrize(("runs", "calls"), [(None, 3), (5, 5)])
def test_twenty_requests_at_once_on_two_workers_overshoot_by_a_few_calls(provider, talk, shared, runs, calls):
    answers = [Answer("Once ", "upon", stall_at=2) for _ in range(20)]
    provider.will(*answers)
    workers = [talk(limits=Limits(tokens_per_day=10, runs_per_user=runs), **shared) for _ in range(2)]
    chats = [Talk(worker.url, is_stored=worker.is_stored) for worker in workers * 10]

    with ThreadPoolExecutor(20) as pool:
        replies = [pool.submit(chat.say, "Hi") for chat in chats]
        until(lambda: sum(reply.done() for reply in replies) + len(provider.received) == 20)
        for answer in answers:
            answer.goes_on = True

    assert (len(provider.received), statuses(*workers)) == (calls, [429, 429])


def test_an_agents_own_limit_is_a_429(llm, talk):
    def refuse():
        raise UsageLimitExceeded("SECRET")

    refused = talk(agent=Agent(instructions=refuse)).say("Hi")

    assert (refused.status_code, refused.headers["retry-after"], refused.json()["error"]["kind"]) == (
        429,
        "60",
        "limit",
    )
    assert "SECRET" not in refused.text


def test_a_user_has_only_so_many_runs_at_once(provider, llm, talk):
    ada = talk(limits=ONE_RUN)

    with running(provider, ada):
        assert statuses(ada, Talk(ada.url, is_stored=ada.is_stored, name="bob")) == [429, 200]
    provider.will(Answer(status=401))
    assert statuses(ada, ada) == [502, 200]


@pytest.mark.parametrize("keeping", ["page"], indirect=True)
def test_workers_share_budgets_through_redis(provider, llm, talk, shared, redis_server):
    here, there = (talk(limits=Limits(tokens_per_day=70, runs_per_user=1), **shared) for _ in range(2))

    with running(provider, here):
        assert "in progress" in there.say("Hi").text
    assert statuses(there, there, here) == [200, 429, 429]
    assert {redis_server.command("TTL", key) > 0 for key in redis_server.command("KEYS", "agentickit:spent:*")} == {
        True
    }


def test_while_redis_is_down_each_worker_counts_by_itself(llm, talk, shared, redis_server):
    ada = talk(limits=Limits(tokens_per_day=70, runs_per_user=1), **shared)
    assert statuses(ada) == [200]

    redis_server.stop()

    assert statuses(ada, ada) == [200, 429]


def test_the_run_of_a_worker_that_renews_it_no_more_lapses(provider, llm, talk, shared, timings):
    timings.lease_renewal = 3_600
    here, there = (talk(limits=ONE_RUN, **shared) for _ in range(2))

    with running(provider, here):
        assert statuses(there) == [429]
        timings.lease = 0
        assert statuses(there) == [200]


@pytest.mark.parametrize("limits", [TWO_CALLS, ONE_RUN, Limits(dollars_per_day=1)])
def test_a_budget_needs_to_know_the_user(handler, limits):
    with pytest.raises((TypeError, ValueError), match="user"):
        handler(limits=limits)
