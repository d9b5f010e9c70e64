"""From a complaint to what happened."""

import asyncio
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from logfire.experimental.annotations import record_feedback
from pydantic_ai import Agent, InstrumentationSettings
from pydantic_ai.conversation_store import InMemoryConversationStore

from .chat import Chat, handler_for, post
from .test_spans import finished


def stored():
    return {"chats": InMemoryConversationStore(), "user": lambda _: "ada"}


def rate(chat, turn, **fields):
    body = {"op": "rate", "id": "chat", "messageId": turn.frames[0]["messageId"], "metadata": chat.metadata}
    return asyncio.run(post(chat.app, {**body, "value": "down", "comment": "Wrong\nday.", **fields}))


def feedback(exporter):
    return [span for span in exporter.exported_spans if span.name == "feedback: rating" and span.end_time][-1]


@pytest.mark.parametrize("options", [dict, stored])
def test_a_rating_is_logged_and_is_feedback_on_its_turns_span(exporter, events, options):
    chat = Chat(handler_for("Monday.", on_log_event=events, **options()), id="chat")
    turn = chat.say("When?")

    rated = rate(chat, turn)

    (event,) = events.of(rated, "rating")
    assert (rated.status, event["message"]) == (204, 'down "Wrong\\nday."')
    assert (event["rating"], event["comment"], event["chat_id"]) == ("down", "Wrong\nday.", "chat")
    assert event["turn_id"] == events.of(turn, "done")[0]["turn_id"]
    ours = feedback(exporter)
    record_feedback(chat.metadata["traceparent"], "rating", "down", comment="Wrong\nday.")
    logfires = feedback(exporter)
    names = ["rating", "logfire.span_type", "logfire.msg", "logfire.feedback.name", "logfire.feedback.comment"]
    assert ours is not logfires
    assert [(event.name, dict(event.attributes)) for event in ours.events] == [
        (
            "gen_ai.evaluation.result",
            {
                "gen_ai.evaluation.name": "rating",
                "gen_ai.evaluation.score.label": "down",
                "gen_ai.evaluation.score.value": 0.0,
                "gen_ai.evaluation.explanation": "Wrong\nday.",
            },
        )
    ]
    assert [ours.attributes[name] for name in names] == [logfires.attributes[name] for name in names]
    assert (ours.parent.trace_id, ours.parent.span_id) == (logfires.parent.trace_id, logfires.parent.span_id)


def test_a_span_that_the_server_did_not_sign_is_only_linked(exporter):
    chat = Chat(handler_for("Monday."), id="chat")
    turn = chat.say("When?")
    chat.app = handler_for("Another worker.", secret="another")

    rate(chat, turn)

    span = feedback(exporter)
    assert span.parent is None
    assert [f"{link.context.span_id:016x}" for link in span.links] == [chat.metadata["traceparent"].split("-")[2]]


def test_a_repeated_rating_of_a_stored_reply_is_reported_once(events):
    chat = Chat(handler_for("Monday.", on_log_event=events, **stored()), id="chat")
    turn = chat.say("When?")

    given = [rate(chat, turn), rate(chat, turn), rate(chat, turn, value=None)]

    assert [[event["rating"] for event in events.of(each, "rating")] for each in given] == [["down"], [], ["none"]]


def test_a_comment_is_content(exporter, events):
    agent = Agent()
    agent.instrument = InstrumentationSettings(include_content=False)
    chat = Chat(handler_for("Monday.", agent=agent, on_log_event=events), id="chat")

    rated = rate(chat, chat.say("When?"))

    assert feedback(exporter).attributes["rating"] == "down"
    assert "Wrong" not in json.dumps([events.of(rated), feedback(exporter).to_json()])


def run_the_manuals_query(spans):
    """SQLite stands in for Logfire's database. Its own `->>` would read the dots in a name as a path."""
    manual = (Path(__file__).parents[2] / "docs/reference/tracing.md").read_text(encoding="utf-8")
    (query,) = re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)
    rows = [(f"{s.context.trace_id:032x}", s.name, s.start_time, json.dumps(dict(s.attributes))) for s in spans]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("create table records (trace_id, span_name, start_timestamp, attributes)")
        database.executemany("insert into records values (?, ?, ?, ?)", rows)
        database.row_factory = sqlite3.Row
        return database.execute(
            re.sub(r"attributes->>'(.*?)'", r"""json_extract(attributes, '$."\1"')""", query)
        ).fetchall()


@pytest.mark.parametrize("options", [dict, stored])
def test_the_manuals_query_has_one_row_for_each_complaint_that_stands(exporter, options):
    chat = Chat(handler_for("Monday.", **options()), id="chat")

    def reply_rated(*thumbs):
        turn = chat.say("When?")
        for value, comment in thumbs:
            assert rate(chat, turn, value=value, comment=comment).status == 204
        return chat.metadata["traceparent"].split("-")[1]

    plain = reply_rated(("down", ""))
    reworded = reply_rated(("down", ""), ("down", "Wrong."), ("down", "Wrong."), ("down", "Very wrong."))
    reply_rated(("down", "Wrong."), (None, ""))
    reply_rated(("down", "Wrong."), ("up", ""))
    reply_rated(("up", ""))
    renewed = reply_rated(("down", "Wrong."), (None, ""), ("up", ""), ("down", ""))

    rows = run_the_manuals_query(finished(exporter))

    assert [(row["trace_id"], row["comment"]) for row in rows] == [
        (renewed, None),
        (reworded, "Very wrong."),
        (plain, None),
    ]
