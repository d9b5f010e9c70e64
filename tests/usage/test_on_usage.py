"""Every token has an owner. The provider reports 30 tokens in and 7 out for each call that it finishes."""

import asyncio

import pytest
from pydantic_ai import Agent, ModelResponse, RunContext, TextPart
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.usage import RequestUsage

from agentickit_pai import Limits
from tests.support.providers import Answer, Call
from tests.support.serving import until
from tests.support.talk import long
from tests.support.wire import leaving, post, text_of, user


@pytest.fixture
def used():
    return []


def test_a_request_is_reported_once_with_its_price_before_it_ends(provider, talk, used, monkeypatch):
    async def keep(usage):
        await asyncio.sleep(0.05)
        used.append(usage)

    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    provider.will(Call("look"), "Fine.")
    agent = Agent()
    agent.tool_plain(lambda: "Seen.", name="look")
    chat = talk(model="anthropic/claude-haiku-4-5", agent=agent, on_usage=keep)

    response = chat.say("Hi")

    assert used == [
        {
            "user": "ada",
            "chat_id": chat.body["id"],
            "request_id": response.headers["x-request-id"],
            "model": "claude-haiku-4-5",
            "input_tokens": 60,
            "output_tokens": 14,
            "cached_tokens": 0,
            "cost": pytest.approx((60 * 1 + 14 * 5) / 1e6),
            "estimated": False,
        }
    ]


def test_a_sub_agent_counts(provider, llm, talk, used):
    reply = ModelResponse([TextPart("Found.")], usage=RequestUsage(input_tokens=1_000, output_tokens=100))

    async def research(ctx: RunContext[str]):
        return (await Agent(FunctionModel(lambda *_: reply)).run("Look.", usage=ctx.usage)).output

    provider.will(Call("research"))

    talk(agent=Agent(tools=[research]), on_usage=used.append).say("Hi")

    assert [(each["input_tokens"], each["output_tokens"]) for each in used] == [(1_060, 114)]


def test_a_summary_counts(provider, llm, talk, used):
    talk(limits=Limits(context_tokens=1_500), on_usage=used.append).until_summarized()

    assert (used[-1]["input_tokens"] > 30, used[-1]["cost"]) == (True, None)
    assert sum(each["input_tokens"] for each in used) == 30 * len(provider.received)


def test_a_reply_that_fails_midway_is_estimated(provider, talk, used):
    provider.will(Answer(long("Once", 100), "upon", break_at=2))

    talk(on_usage=used.append).say(long("Tell me.", 500))

    (usage,) = used
    assert (usage["input_tokens"], usage["output_tokens"]) == pytest.approx((500, 100), rel=0.1)
    assert usage["estimated"]


@pytest.mark.parametrize("events", [0, 2])
def test_a_stopped_reply_is_estimated(provider, endpoint, used, events):
    provider.will(Answer("Once", "upon", stall_at=events))

    with leaving(endpoint(on_usage=used.append), messages=[user(long("Tell me.", 500))]):
        until(lambda: provider.open_streams)
    until(lambda: used)

    assert [(each["user"], each["input_tokens"], each["estimated"]) for each in used] == [
        (None, pytest.approx(500, rel=0.1), True)
    ]


def test_a_prompt_that_was_turned_away_costs_nothing(provider, talk, used):
    provider.will(Answer(status=401))

    talk(on_usage=used.append).say("Hi")

    assert [(each["input_tokens"], each["output_tokens"], each["estimated"]) for each in used] == [(0, 0, False)]


def test_a_request_that_calls_no_model_is_not_reported(llm, talk, used):
    chat = talk(on_usage=used.append)
    chat.say("Hi")

    chat.messages.pop()
    assert text_of(chat.post()) == "Fine."
    assert post(chat.url, tools=7, headers={"x-user": "ada"}).status_code == 400
    assert len(used) == (1 if chat.is_stored else 2)


def test_an_on_usage_that_raises_is_logged_with_the_figures_and_the_reply_is_whole(llm, talk, caplog):
    assert text_of(talk(on_usage=lambda _: 1 / 0).say("Hi")) == "Fine."
    assert "input_tokens=30" in caplog.text


@pytest.mark.parametrize("events", [0, 2])
@pytest.mark.parametrize(("model", "dollars_per_million"), [("anthropic/claude-haiku-4.5", 1), ("xai/grok-4", 3)])
def test_stopping_a_reply_before_the_gateway_reports_its_cost_does_not_make_it_free(
    provider, endpoint, used, monkeypatch, events, model, dollars_per_million
):
    monkeypatch.setenv("AI_GATEWAY_API_KEY", "key")
    provider.will(Answer("Once", "upon", stall_at=events))

    with leaving(endpoint(model=model, on_usage=used.append), messages=[user(long("Tell me.", 500))]):
        until(lambda: provider.open_streams)
    until(lambda: used)

    assert (used[0]["cost"], used[0]["estimated"]) == (pytest.approx(500 * dollars_per_million / 1e6, rel=0.1), True)


@pytest.fixture
def routers(provider, monkeypatch):
    for variable in ("AI_GATEWAY_API_KEY", "VERCEL_AI_GATEWAY_API_KEY", "OPENROUTER_API_KEY"):
        monkeypatch.setenv(variable, "key")


def costing(*parts, **usage):
    answer = Answer(*parts)
    answer.usage = usage
    return answer


ROUTED = {
    "gateway": lambda: "acme/new-model",
    "gateway, ordinary": lambda: "vercel:acme/new-model",
    "gateway, in a fallback": lambda: FallbackModel("vercel:acme/new-model", "test"),
    "openrouter": lambda: "openrouter/acme/new-model",
    "openrouter, as openai": lambda: OpenAIChatModel(
        "acme/new-model", provider=OpenAIProvider(base_url="https://openrouter.ai/api/v1", api_key="key")
    ),
}


@pytest.mark.parametrize("way", ROUTED)
def test_the_cost_that_a_router_reports_counts(provider, endpoint, used, routers, way):
    with_own_key = {"is_byok": True, "cost": 0.01, "cost_details": {"upstream_inference_cost": 0.2}}
    provider.will(costing(Call("look"), cost=0.5, cost_details={"upstream_inference_cost": 0.5}))
    provider.answers.append(costing("Fine.", **with_own_key))
    agent = Agent()
    agent.tool_plain(lambda: "Seen.", name="look")

    assert text_of(post(endpoint(model=ROUTED[way](), agent=agent, on_usage=used.append))) == "Fine."
    assert (used[0]["cost"], used[0]["estimated"]) == (pytest.approx(0.71), False)


LISTED = (30 * 1 + 7 * 5) / 1e6


@pytest.mark.parametrize(
    ("model", "usage", "cost"),
    [
        ("anthropic/claude-haiku-4.5", {"cost": 0.5}, 0.5),
        ("anthropic/claude-haiku-4.5", {"cost": 0}, 0),
        ("anthropic/claude-haiku-4.5", {"cost": 0, "is_byok": True, "market_cost": 0.3}, 0.3),
        ("anthropic/claude-haiku-4.5", {"cost": 0, "is_byok": True}, LISTED),
        ("anthropic/claude-haiku-4.5", {"cost": -1}, LISTED),
        ("anthropic/claude-haiku-4.5", {"cost": {"total": 1}}, LISTED),
        ("anthropic/claude-haiku-4.5", {}, LISTED),
        ("acme/new-model", {}, None),
    ],
)
def test_the_makers_price_counts_only_if_the_gateway_gives_no_usable_cost(
    provider, endpoint, used, routers, model, usage, cost
):
    provider.will(costing("Fine.", **usage))

    assert text_of(post(endpoint(model=model, on_usage=used.append))) == "Fine."
    assert used[0]["cost"] == pytest.approx(cost)


def test_the_cost_that_the_gateway_reports_for_a_summary_counts(llm, talk, used, routers):
    llm.summaries = [costing("Notes.", cost=0.5)]

    talk(model="acme/new-model", limits=Limits(context_tokens=1_500), on_usage=used.append).until_summarized()

    assert used[-1]["cost"] == 0.5
