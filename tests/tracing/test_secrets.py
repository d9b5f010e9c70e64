"""No key or password reaches a span or a log, and nothing else is lost."""

import asyncio
import json
import re
from typing import Annotated

import logfire
import pytest
from opentelemetry import trace
from pydantic import BaseModel, Field
from pydantic_ai import Agent, InstrumentationSettings, ModelHTTPError, ModelResponse, RunContext, TextPart, Tool
from pydantic_ai.models.function import FunctionModel

from agentickit_pai import create_pilot_handler
from agentickit_pai.testing import Page

from .chat import Chat, call, handler_for, scripted
from .test_spans import a_capability, a_capability_function, every_agent, everything_in, finished, one_agent

STATE = {"profile": {"value": {"name": "Ann", "password": "HUNTER", "settings": '{"token": "HUNTER"}'}}}


def answers_then_fails():
    return scripted("Hi.", ModelHTTPError(401, "scripted", "Bad sk-HUNTERabc"))


def not_at_all():
    return {}


def by_default():
    Agent.instrument_all()
    return {}


def its_model():
    return {"model": logfire.instrument_pydantic_ai(answers_then_fails())}


@pytest.mark.parametrize(
    "instrument", [not_at_all, by_default, every_agent, one_agent, its_model, a_capability, a_capability_function]
)
def test_page_state_and_a_providers_error_are_redacted_however_the_agent_is_instrumented(exporter, instrument):
    options = {"model": answers_then_fails(), **instrument()}
    chat = Chat(create_pilot_handler(**options, load_pilot_protocol=False), context=STATE)
    chat.say("Hello")
    chat.say("Hello again")
    answered, model = finished(exporter, "chat")
    assert "Ann" in str(json.loads(answered.attributes["gen_ai.input.messages"]))
    assert "Bad [redacted]" in model.status.description
    assert "Bad [redacted]" in model.events[-1].attributes["exception.stacktrace"]
    assert "HUNTER" not in everything_in(exporter)


def test_the_model_and_the_tools_get_what_the_spans_do_not(exporter):
    seen = []

    def sign_in(ctx: RunContext, token: str):
        trace.get_current_span().set_attribute("app.token", token)
        return {"user": "ann", "botToken": token + "-renewed"}

    async def stream(messages, info):
        seen.append(str(messages))
        yield call("sign_in", token="HUNTER") if len(seen) == 1 else "Done."

    agent = Agent(FunctionModel(stream_function=stream), instructions="Use x-api-key: HUNTER1", tools=[sign_in])
    Chat(create_pilot_handler(agent=agent, load_pilot_protocol=False), context=STATE).say("Hello")
    assert all(text in seen[1] for text in ('"password":"HUNTER"', "HUNTER-renewed", "x-api-key: HUNTER1"))
    (tool,) = finished(exporter, "execute_tool")
    assert json.loads(tool.attributes["gen_ai.tool.call.result"]) == {"user": "ann", "botToken": "[redacted]"}
    assert "HUNTER" not in everything_in(exporter)


def test_a_stored_chats_run_is_redacted(exporter, tmp_path):
    page = Page(handler_for("Hi.", chats=f"sqlite:///{tmp_path}/chats.db", user=lambda _: "ann"), chats=True)
    page.state("profile", STATE["profile"]["value"], description="The user")
    page.send("Hello")
    assert "Ann" in finished(exporter, "chat")[0].to_json()
    assert "HUNTER" not in everything_in(exporter)


def test_a_sub_agent_is_redacted_in_a_request_and_left_alone_outside_one(exporter):
    helper = Agent(FunctionModel(lambda *_: ModelResponse([TextPart("Found.")])), name="helper")
    helper.instrument = InstrumentationSettings()

    async def research():
        return (await helper.run("Look it up with token=HUNTER")).output

    Chat(handler_for(call("research"), "Done.", agent=Agent(tools=[research]))).say("Hello")
    assert "token=[redacted]" in finished(exporter, "invoke_agent helper")[0].to_json()
    assert "HUNTER" not in everything_in(exporter)

    asyncio.run(research())
    assert "HUNTER" in everything_in(exporter)


def test_a_secret_from_page_state_is_known_when_the_model_repeats_it(exporter, events):
    state = {"key": {"value": {"apiKey": "HUNTER-1234"}}}
    reply = Chat(handler_for("It is HUNTER-1234.", on_log_event=events), context=state).say("Is it HUNTER-1234?")
    assert [event["text"] for event in events.of(reply)[:2]] == ["Is it [redacted]?", "It is [redacted]."]
    assert "HUNTER" not in everything_in(exporter)


class Login(BaseModel):
    token: Annotated[str, Field(min_length=10)]


def refused_argument(token: Annotated[str, Field(min_length=10)]):
    pass


def refused_inside(token: str):
    Login(token=token)


@pytest.mark.parametrize("tool", [refused_argument, refused_inside])
def test_a_validation_error_does_not_quote_a_secret(exporter, caplog, tool):
    Chat(handler_for(call(tool.__name__, token="HUNTER"), "Sorry.", agent=Agent(tools=[tool]))).say("Hello")
    assert "at least 10 characters" in everything_in(exporter)
    assert re.findall(".{0,200}HUNTER", everything_in(exporter) + caplog.text) == []


SECRETS = [
    "x-api-key: HUNTER",
    "X-Auth-Token:HUNTER1 was refused",
    "Authorization: Basic HUNTER=",
    'Authorization: Digest username="ann", response="HUNTER"',
    "Proxy-Authorization: Token HUNTER",
    "Cookie: theme=dark; sid=HUNTER",
    "password: Hunter",
    "Password: a&b,HUNTER and it failed",
    "API key: HUNTER",
    "aws_secret_access_key = HUNTER",
    "Server=db;Uid=ann;Pwd=HUNTER;",
    "https://example.com/maps?key=HUNTER&sig=HUNTER",
    "Login(password=b'my HUNTER')",
    "Command '['psql', '--password', 'HUNTER']' failed",
    "<password>my HUNTER</password>",
    r'Sent "{\"password\": \"a \\\" HUNTER\"}"',
    "Got {'api_keys': ['HUNTER', 'HUNTER']}",
    '{"credentials": {"user": "ann", "pin": "HUNTER"}}',
    '[{"name": "X-Api-Key", "value": "HUNTER"}]',
    'Got [{"name": "X-Api-Key", "value": "HUNTER"}]',
    '- "apiKey" ("For the maps"): "HUNTER"',
    "Bad token: [ and password: HUNTER",
    "İİİİİİİİ password2=HUNTER",
    "-----BEGIN RSA PRIVATE KEY-----\nHUNTER",
]


def test_a_secret_is_redacted_however_it_is_written(exporter, events, caplog):
    def leaks(text):
        exporter.clear()
        caplog.clear()
        reply = Chat(handler_for(RuntimeError(text), on_log_event=events)).say(text)
        return "hunter" in (everything_in(exporter) + str(events.of(reply)) + caplog.text).lower()

    assert [text for text in SECRETS if leaks(text)] == []


def test_ordinary_text_is_kept(exporter):
    lines = [
        "max_tokens: 4096, input_tokens=12, next_page_token=abc123def456, sort_key: created_at",
        "A token: it's a piece of text. Bearer authentication needs one. Cookie: chocolate chip",
        "def sign_in(password: str): return password == other",
        '{"properties": {"password": {"type": "string", "description": "The new one"}}, "required": ["password"]}',
        '- "users": [{"has_password":true},{"cookies":3},{"token":null}]',
        '{"has_password": true, "token": null, "pageToken": "abc123def456", "key": "Enter"}',
    ]
    agent = Agent(tools=[Tool(lambda: lines, name="echo")])
    Chat(handler_for(call("echo"), "Hi.", agent=agent)).say("\n".join(lines))
    assert "The new one" in everything_in(exporter)
    assert "[redacted]" not in everything_in(exporter)


def test_an_error_in_one_of_the_apps_callbacks_is_redacted_in_the_log(caplog):
    def on_usage(usage):
        raise RuntimeError("Refused x-api-key: " + "hunter".upper())

    Chat(handler_for("Hi.", on_usage=on_usage, deps=lambda request: "ann", user=str)).say("Hello")
    assert "Refused x-api-key: [redacted]" in caplog.text
    assert "HUNTER" not in caplog.text


def test_logfire_keeps_our_attributes_and_still_scrubs_the_apps(exporter):
    app = handler_for(call("add_todo", text="Book a session"), "Added.", deps=lambda request: "auth0|64f1", user=str)
    chat = Chat(app, context={"session_list": {"value": []}})
    chat.say("Add a session")
    chat.answer({"title": "Yoga session", "password": "HUNTER"})
    logfire.info("The app's own", **{"user.id": "auth0|64f1"})
    logfire.force_flush()

    (request, _), (tool,) = finished(exporter, "pilot request"), finished(exporter, "browser tool")
    assert (request.attributes["user.id"], request.attributes["pilot.state"]) == ("auth0|64f1", '["session_list"]')
    assert request.events[0].attributes["pilot.text"] == "Add a session"
    assert json.loads(tool.attributes["gen_ai.tool.call.result"]) == {"title": "Yoga session", "password": "[redacted]"}
    assert "Scrubbed" in finished(exporter, "The app's own")[0].attributes["user.id"]


def test_logfire_still_adds_up_the_tokens_of_a_run(exporter):
    Chat(handler_for("Hi.")).say("Hello")
    assert "gen_ai.client.token.usage" in finished(exporter, "invoke_agent")[0].attributes["logfire.metrics"]
