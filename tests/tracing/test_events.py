import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from types import SimpleNamespace

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent, ModelHTTPError, RequestUsage
from pydantic_ai.models.function import DeltaThinkingPart, DeltaToolCall
from pydantic_ai.models.wrapper import WrapperModel
from starlette.exceptions import HTTPException

from agentickit_pai import create_pilot_handler

from .chat import HANG, Chat, call, handler_for, post, scripted, user


def story(events):
    return [(event["kind"], event["message"].split(" · ")[0]) for event in events]


def test_a_turn_reads_as_a_story(events, caplog):
    app = handler_for(call("add_todo", text="milk"), "Added.", on_log_event=events)
    chat = Chat(app, id="chat-9", context={"todos": {"value": []}})
    asked, answered = chat.say("Add milk"), chat.answer({"id": 77})
    first, second = events.of(asked), events.of(answered)
    assert story(first) == [
        ("in", 'user "Add milk"'),
        ("out", 'call add_todo {"text": "milk"}'),
        ("step", "#1 scripted"),
        ("done", "waiting for the page"),
    ]
    assert story(second) == [
        ("in", "the turn goes on"),
        ("in", f'add_todo done (browser, {second[1]["ms"]} ms) {{"id": 77}}'),
        ("out", 'text "Added."'),
        ("step", "#1 scripted"),
        ("done", "finished"),
    ]
    assert (first[0]["tools"], first[0]["state"]) == (["add_todo"], ["todos"])
    assert {(event["turn_id"], event["chat_id"]) for event in first + second} == {(asked.request_id, "chat-9")}
    assert abs(datetime.now(UTC) - datetime.fromisoformat(first[0]["ts"])).total_seconds() < 600
    assert "traceparent" not in chat.metadata
    assert caplog.text == ""


def test_with_everything_off_a_run_is_not_instrumented_and_says_nothing(capsys, caplog, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    agent, seen = Agent(), []
    agent.instructions(lambda ctx: seen.extend(type(each).__module__ for each in ctx.capabilities.values()))
    chat = Chat(handler_for("Hi.", agent=agent))
    chat.say("Hi")
    assert seen
    assert not [module for module in seen if "tracing" in module or "instrumentation" in module]
    assert chat.metadata.keys() == {"usage"}
    assert (*capsys.readouterr(), caplog.text, list(tmp_path.iterdir())) == ("", "", "", [])


class Metered(WrapperModel):
    """Reports usage as a provider does."""

    def __init__(self, wrapped, cost):
        super().__init__(wrapped)
        self.used = RequestUsage(input_tokens=1200, output_tokens=30, cache_read_tokens=1000, cost=cost)

    @asynccontextmanager
    async def request_stream(self, *arguments, **options):
        async with super().request_stream(*arguments, **options) as stream:
            get = stream.get
            stream.get = lambda: replace(get(), usage=replace(self.used))
            yield stream


def test_a_step_whose_provider_reports_no_usage_names_no_tokens(events):
    model = Metered(scripted("Hello."), None)
    model.used = RequestUsage()
    (step,) = events.of(Chat(create_pilot_handler(model=model, on_log_event=events)).say("Hi"), "step")
    assert step["message"].split(" · ")[:-1] == ["#1 scripted", step["finish_reason"]]


@pytest.mark.parametrize(("cost", "total"), [(Decimal("0.002"), 0.004), (None, None)])
def test_steps_have_their_tokens_and_the_end_has_totals_and_a_known_cost(events, cost, total):
    def stock():
        return 3

    model = Metered(scripted(call("stock"), "Three."), cost)
    reply = Chat(create_pilot_handler(model=model, agent=Agent(tools=[stock]), on_log_event=events)).say("Stock?")
    steps, (done,) = events.of(reply, "step"), events.of(reply, "done")
    assert [(step["finish_reason"], step["cached_tokens"]) for step in steps] == [("tool_call", 1000), ("stop", 1000)]
    assert (done["steps"], done["input_tokens"], done["output_tokens"], done.get("cost_usd")) == (2, 2400, 60, total)
    assert "2,400 in (2,000 cached), 60 out" in done["message"]


def test_a_server_tools_result_is_json_whatever_it_returned(events):
    class Order(BaseModel):
        placed: datetime
        weight: float

    def order():
        return Order(placed=datetime(2030, 1, 2, tzinfo=UTC), weight=float("nan"))

    reply = Chat(handler_for(call("order"), "Done.", agent=Agent(tools=[order]), on_log_event=events)).say("Order?")
    result = events.of(reply, "in")[1]
    assert (result["source"], result["outcome"]) == ("server", "done")
    assert result["output"]["placed"] == "2030-01-02T00:00:00Z"
    assert json.loads(json.dumps(events.of(reply), allow_nan=False)) == events.of(reply)


def test_the_log_shows_a_models_mistakes_and_why_the_reply_ended(events):
    broken = [{0: DeltaThinkingPart(content="Hmm.")}, {1: DeltaToolCall("add_todo", '{"text": }')}]
    reply = Chat(handler_for(broken, call("add_todo", text=7), max_steps=2, on_log_event=events)).say("Add")
    assert [event.get("input") or event["text"] for event in events.of(reply, "out")] == [
        "Hmm.",
        '{"text": }',
        {"text": 7},
    ]
    assert [event["outcome"] for event in events.of(reply, "in")[1:]] == ["not_run"] * 2
    assert "limit on steps" in events.of(reply, "done")[0]["message"]


def test_a_stopped_request_still_ends(events):
    reply = Chat(handler_for(["Once upon", HANG], on_log_event=events)).say("A story", leave_at="Once upon")
    assert story(events.of(reply)) == [("in", 'user "A story"'), ("done", "stopped by the page")]


@pytest.mark.parametrize("before", [[], ["Half a "]], ids=["in an envelope", "in the stream"])
def test_a_failure_has_its_stack_under_the_id_that_the_page_was_given(events, before):
    reply = Chat(handler_for([*before, ModelHTTPError(500, "scripted", "disk on fire")], on_log_event=events)).say("Hi")
    *_, error, done = events.of(reply)
    assert error["request_id"] in reply.text
    assert (error["kind"], done["outcome"]) == ("error", "failed")
    assert error["stack"].startswith("Traceback")
    assert "disk on fire" in error["stack"]


def test_a_crashed_tool_is_an_error_in_a_request_that_finishes(events, caplog):
    def stock():
        raise KeyError("sku")

    reply = Chat(handler_for(call("stock"), "Sorry.", agent=Agent(tools=[stock]), on_log_event=events)).say("Stock?")
    assert [event["message"] for event in events.of(reply, "error")] == ["A server tool crashed. KeyError: 'sku'"]
    assert events.of(reply, "done")[0]["outcome"] == "finished"
    assert "in stock" in caplog.text


def test_the_log_says_when_files_were_left_out_for_a_second_try(events):
    picture = {"type": "file", "mediaType": "image/png", "url": "data:image/png;base64,iVBORw0KGgo="}
    app = handler_for(ModelHTTPError(400, "scripted"), "I cannot see it.", on_log_event=events)
    reply = asyncio.run(post(app, {"messages": [{"role": "user", "parts": [picture]}]}))
    assert events.of(reply, "in")[0]["files"] == ["image/png"]
    assert "with fewer files" in events.of(reply, "error")[0]["message"]
    assert events.of(reply, "done")[0]["outcome"] == "finished"


def test_a_refusal_is_logged_but_does_not_trouble_logging(events, caplog):
    def signed_out(request):
        raise HTTPException(401, "Sign in.")

    reply = Chat(handler_for("Hi.", deps=signed_out, on_log_event=events)).say("Hi")
    assert story(events.of(reply)) == [("error", "401 Sign in."), ("done", "refused")]
    assert "in signed_out" in events.of(reply)[0]["stack"]
    assert caplog.text == ""


def test_with_everything_off_a_failures_stack_reaches_logging_without_the_key(caplog, monkeypatch):
    monkeypatch.setenv("MISTRAL_API_KEY", "plainlookingvalue")
    reply = Chat(handler_for(RuntimeError("plainlookingvalue is wrong\nERROR forged"))).say("Hi")
    (record,) = caplog.records
    assert (reply.status, record.name, record.levelname) == (500, "agentickit_pai", "ERROR")
    assert reply.request_id in record.message
    assert "RuntimeError: [redacted] is wrong\n  ERROR forged" in record.message


@pytest.mark.parametrize(
    "text",
    [
        "sk-ant-api03-hunter2hunter2",
        "gsk_hunter2hunter2",
        "AIzaSyhunter2hunter2",
        "Authorization: Bearer hunter2hunter2",
        "postgres://app:hunter2@db/shop",
        "https://example.com/?api_key=hunter2&page=2",
        "{'password': 'my hunter2'}",
        '{"accessToken":"hunter2"}',
        "the-hunter2-secret",
        "the-hunter2-client-key",
        "x" * 1995 + " sk-hunter2hunter2 " + "x" * 900,
    ],
    ids=lambda text: text[:24],
)
def test_a_key_is_redacted_wherever_it_turns_up(events, caplog, text):
    model = scripted(call("add_todo", text=text), [text, RuntimeError(text)])
    model.client = SimpleNamespace(api_key="the-hunter2-client-key")
    chat = Chat(create_pilot_handler(model=model, secret="the-hunter2-secret", on_log_event=events))
    seen = events.of(chat.say(text)) + events.of(chat.answer({"note": text, "user": {"Password": "hunter2"}}))
    assert "[redacted]" in seen[0]["text"] or seen[0]["text"].endswith("x…")
    assert "sk-h" not in str(seen)
    assert "hunter2" not in str(seen) + caplog.text


def test_ordinary_words_are_not_taken_for_keys(events):
    text = "Reset my password: it is a secret. The task-manager-board token costs 3 input_tokens=4 at http://a.b:80/x@y"
    reply = Chat(handler_for("Hi.", on_log_event=events)).say(text)
    assert events.of(reply)[0]["text"] == text


@pytest.mark.parametrize(
    "output",
    ["x" * 1_000_000, [{"id": n} for n in range(50_000)], {str(n): "y" * 3000 for n in range(500)}],
    ids=["text", "rows", "object"],
)
def test_long_values_are_cut(events, output):
    chat = Chat(handler_for(call("add_todo", text="milk"), "Added.", on_log_event=events))
    chat.say("Add milk")
    result = events.of(chat.answer(output))[1]
    assert len(result["message"]) < 400
    assert len(str(result)) < 15_000
    assert "…" in str(result["output"])


def test_a_page_cannot_flood_the_log_with_results(events):
    calls = [{"type": "tool-add_todo", "toolCallId": f"c{n}", "state": "output-available"} for n in range(500)]
    body = {"messages": [user("Hi"), {"role": "assistant", "parts": calls}]}
    reply = asyncio.run(post(handler_for("Hi.", on_log_event=events), body))
    assert len(events.of(reply, "in")) == 1 + 64


def test_an_agent_that_opts_out_logs_no_content_where_nothing_is_traced(events):
    agent = Agent()
    agent.instrument = False
    chat = Chat(handler_for(call("add_todo", text="milk"), "Added milk.", agent=agent, on_log_event=events))

    asked, answered = chat.say("Add milk"), chat.answer("milk")

    logged = [*events.of(asked), *events.of(answered)]
    assert {"in", "out", "done"} <= {event["kind"] for event in logged}
    assert "milk" not in json.dumps(logged)
