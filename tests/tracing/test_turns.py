"""A turn is one trace, whichever worker answers, and it is its user's alone."""

import asyncio
import secrets
from copy import deepcopy

import pytest
from fastapi import FastAPI
from pydantic_ai import Agent, ModelHTTPError, Tool
from pydantic_ai.conversation_store import InMemoryConversationStore

from agentickit_pai.testing import AsyncPage
from agentickit_pai.tracing import turns

from .chat import Chat, call, handler_for, post
from .test_ratings import feedback, rate
from .test_spans import ADD_MILK, finished


@pytest.fixture(autouse=True)
def _no_shared_key(monkeypatch):
    for name in ("AGENTICKIT_SECRET", "LOGFIRE_TOKEN"):
        monkeypatch.delenv(name, raising=False)


def trace_in(metadata):
    return int(metadata["traceparent"].split("-")[1], 16)


def traces_of(exporter, name):
    return [span.context.trace_id for span in finished(exporter, name)]


def instrumented(handler):
    """FastAPI makes a span for each request, once there is a tracer provider."""
    pytest.importorskip("fastapi.telemetry", reason="Our lowest OpenTelemetry allows only a FastAPI that makes none.")
    app = FastAPI()
    app.add_route("/api/pilot", handler, methods=["GET", "POST"])
    return app


@pytest.mark.parametrize("host", [instrumented, lambda handler: handler], ids=["instrumented", "bare"])
@pytest.mark.parametrize("is_stored", [False, True])
def test_a_thumb_opens_the_whole_turn(exporter, host, is_stored):
    agent = Agent(tools=[Tool(lambda: "Refunded.", name="refund", requires_approval=True)])
    options = {"chats": InMemoryConversationStore()} if is_stored else {}
    app = host(handler_for(call("ring"), call("refund"), "Done.", agent=agent, user=lambda _: "ada", **options))

    async def chat():
        async with AsyncPage(app, chats=is_stored) as page:
            page.action(lambda: "Ding.", name="ring", description="Ring the bell.")
            await page.send("Ring, then refund")
            if is_stored:
                await page.reload()
            await page.approve()
            return page.chat_id, page.messages[-1]

    chat_id, reply = asyncio.run(chat())
    thumb = {"op": "rate", "id": chat_id, "messageId": reply["id"], "value": "down", "metadata": reply["metadata"]}
    asyncio.run(post(app, thumb))

    trace_id = feedback(exporter).context.trace_id
    assert trace_id == trace_in(reply["metadata"])
    assert traces_of(exporter, "chat") == [trace_id] * 3
    assert {*traces_of(exporter, ("browser tool", "approval", "execute_tool"))} == {trace_id}
    assert len({*traces_of(exporter, "POST")}) >= (4 if host is instrumented else 0)


LONG_KEY = "pylf_v1_eu_" + "k3Y" * 12


@pytest.mark.parametrize(
    ("secrets_given", "token", "is_stored", "traces"),
    [
        (("shared", "shared"), None, False, 1),
        ((None, None), LONG_KEY, False, 1),
        (("one", "another"), None, True, 1),
        (("one", "another"), LONG_KEY, False, 2),
        ((None, None), "guessable", False, 2),
    ],
)
def test_a_turn_crosses_machines_that_have_something_in_common_and_is_otherwise_linked(
    exporter, monkeypatch, secrets_given, token, is_stored, traces
):
    monkeypatch.setattr(turns, "_machine_key", secrets.token_bytes)
    monkeypatch.setenv("LOGFIRE_TOKEN", token or "")
    options = {"chats": InMemoryConversationStore(), "user": lambda _: "ada"} if is_stored else {}
    one, other = (handler_for(reply, secret=key, **options) for reply, key in zip(ADD_MILK, secrets_given, strict=True))
    chat = Chat(one, id="chat")
    turn = chat.say("Add milk")
    chat.app = other
    chat.answer({"ok": True})
    chat.app = one
    rate(chat, turn)

    first, second = finished(exporter, "pilot request")[:2]
    assert len({first.context.trace_id, second.context.trace_id}) == traces
    assert [link.context.span_id for link in second.links] == [first.context.span_id]
    assert (feedback(exporter).context.trace_id == first.context.trace_id) == (traces == 1)


@pytest.mark.skipif(not turns._BOOT_ID.exists(), reason="Only Linux has a key for the whole machine.")
def test_the_workers_of_one_machine_need_nothing_in_common(exporter):
    chat = Chat(handler_for(ADD_MILK[0]))
    chat.say("Add milk")
    turns._machine_key.cache_clear()
    chat.app = handler_for("Added.")
    chat.answer({"ok": True})
    assert len({*traces_of(exporter, "")}) == 1


def test_the_retry_of_a_stored_turn_joins_the_attempt_that_failed(exporter):
    app = handler_for(ModelHTTPError(401, "scripted"), "Hi.", chats=InMemoryConversationStore(), user=lambda _: "ada")
    body = {"id": "chat", "messages": [{"id": "asked", "role": "user", "parts": [{"type": "text", "text": "Hi"}]}]}
    assert [asyncio.run(post(app, body)).status for _ in range(2)] == [502, 200]
    assert len({*traces_of(exporter, "")}) == 1


@pytest.mark.parametrize("option", ["user", "deps"])
def test_one_users_metadata_opens_no_trace_to_another(exporter, option):
    signed_in = ["ada"]
    chat = Chat(handler_for(*ADD_MILK, **{option: lambda _: signed_in[-1]}), id="chat")
    turn = chat.say("Add milk")
    adas = deepcopy(chat.metadata)
    exporter.clear()

    signed_in.append("bob")
    rate(chat, turn)
    chat.answer({"ok": True})

    assert finished(exporter, "feedback")
    assert finished(exporter, "browser tool")
    assert trace_in(adas) not in traces_of(exporter, "")


def test_an_imported_chat_opens_no_trace_to_its_user(exporter):
    adas = Chat(handler_for("Monday."), id="chat")
    turn = adas.say("When?")
    reply = {**adas.messages[-1], "id": turn.frames[0]["messageId"], "parts": [{"type": "text", "text": "Monday."}]}
    adas.app = handler_for("Hi.", chats=InMemoryConversationStore(), user=lambda _: "bob")
    asyncio.run(adas.app.import_chat("bob", [adas.messages[0], reply], chat_id="chat"))

    rate(adas, turn)

    assert feedback(exporter).context.trace_id != trace_in(adas.metadata)


@pytest.mark.filterwarnings("ignore:Found propagated context")
@pytest.mark.parametrize("one_trace", [True, False])
def test_a_header_that_names_a_trace_gets_only_a_link(exporter, one_trace):
    app = instrumented(handler_for("Hi.", one_trace_per_turn=one_trace))

    async def chat():
        async with AsyncPage(app, headers={"traceparent": f"00-{'a1' * 16}-{'b' * 16}-01"}) as page:
            await page.send("Hi")

    asyncio.run(chat())

    (request,), (model,), named = finished(exporter, "pilot request"), traces_of(exporter, "chat"), int("a1" * 16, 16)
    assert traces_of(exporter, "POST") == [named]
    assert (model != named) == one_trace
    assert [link.context.trace_id for link in request.links] == [named] * one_trace
