import asyncio
import json
import time

import logfire
import pytest
from logfire.testing import TestExporter as Exporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.trace import StatusCode
from pydantic_ai import Agent, InstrumentationSettings, ModelHTTPError, Tool
from pydantic_ai.capabilities import Instrumentation

from agentickit_pai import create_pilot_handler

from .chat import HANG, Chat, call, handler_for, scripted

ADD_MILK = (call("add_todo", text="milk"), "Added.")
FIRST = ("pilot request", [("invoke_agent pilot", ["chat scripted", "execute_tool add_todo"])])
SECOND = ("pilot request", ["browser tool add_todo", ("invoke_agent pilot", ["chat scripted"])])
TURN = ("pilot request", [*FIRST[1], SECOND])


def finished(exporter, name=""):
    spans = [span for span in exporter.exported_spans if span.attributes.get("logfire.span_type") != "pending_span"]
    return [span for span in spans if span.name.startswith(name)]


def tree(exporter, parent=None):
    children = [span for span in finished(exporter) if (span.parent and span.parent.span_id) == parent]
    return [(span.name, below) if (below := tree(exporter, span.context.span_id)) else span.name for span in children]


def everything_in(exporter):
    return "".join(span.to_json() for span in exporter.exported_spans)


def add_milk(app, **body):
    chat = Chat(app, **body)
    return chat.say("Add milk"), chat.answer({"id": "todo-77"})


def sample(rate):
    exporter = Exporter()
    logfire.configure(
        send_to_logfire=False,
        console=False,
        sampling=logfire.SamplingOptions(head=rate),
        additional_span_processors=[SimpleSpanProcessor(exporter)],
    )
    return exporter


def test_on_request_a_turn_of_two_requests_is_two_linked_traces(exporter):
    replies = add_milk(handler_for(*ADD_MILK, one_trace_per_turn=False))
    assert tree(exporter) == [FIRST, SECOND]
    first, second = finished(exporter, "pilot request")
    assert first.context.trace_id != second.context.trace_id
    assert [link.context.span_id for link in second.links] == [first.context.span_id]
    assert [span.attributes["pilot.request_id"] for span in (first, second)] == [each.request_id for each in replies]
    assert {span.attributes["pilot.turn_id"] for span in (first, second)} == {replies[0].request_id}
    assert [span.attributes["pilot.outcome"] for span in (first, second)] == ["waiting", "finished"]


def test_a_new_message_starts_a_new_turn(exporter):
    chat = Chat(handler_for("Hi."))
    chat.say("Hi")
    chat.say("Hi")
    first, second = finished(exporter, "pilot request")
    assert (second.parent, second.links) == (None, ())
    assert first.attributes["pilot.turn_id"] != second.attributes["pilot.turn_id"]


def test_a_request_shows_its_tokens_tools_and_skills(exporter, tmp_path):
    (tmp_path / "shopping").mkdir()
    (tmp_path / "shopping/SKILL.md").write_text("---\nname: shopping\ndescription: Lists.\ntriggers: [milk]\n---\nBuy.")
    Chat(create_pilot_handler(model=scripted("Fine."), pilot=tmp_path)).say("Add milk")
    (request,), (model,) = finished(exporter, "pilot request"), finished(exporter, "chat")
    assert json.loads(request.attributes["pilot.skills"]) == ["shopping"]
    assert json.loads(request.attributes["pilot.tools"]) == ["add_todo"]
    assert request.attributes["pilot.input_tokens"] == model.attributes["gen_ai.usage.input_tokens"] > 0


def test_the_chats_id_is_on_every_span(exporter):
    add_milk(handler_for(*ADD_MILK), id="chat-9")
    assert {span.attributes["gen_ai.conversation.id"] for span in finished(exporter)} == {"chat-9"}


def test_logfire_may_be_configured_after_the_handler_has_served(configure_logfire):
    app = handler_for("Hi.", *ADD_MILK)
    Chat(app).say("Hi")
    exporter = configure_logfire()
    add_milk(app)
    assert tree(exporter) == [TURN]


def test_a_browser_tool_lasts_from_the_reply_to_the_next_request(exporter):
    chat = Chat(handler_for(*ADD_MILK))
    chat.say("Add milk")
    time.sleep(0.05)
    chat.answer({"id": "todo-77"})
    (first, second), (tool,) = finished(exporter, "pilot request"), finished(exporter, "browser tool")
    assert first.start_time < tool.start_time <= first.end_time
    assert tool.end_time == second.start_time
    assert tool.attributes["pilot.ms"] >= 50
    assert json.loads(tool.attributes["gen_ai.tool.call.arguments"]) == {"text": "milk"}
    assert json.loads(tool.attributes["gen_ai.tool.call.result"]) == {"id": "todo-77"}


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ({"output": {"ok": True}}, "done"),
        ({"output": 10**30}, "done"),
        ({"output": {"ok": False, "reason": "User declined."}}, "declined"),
        ({"output": {"ok": False, "reason": "User cancelled."}}, "not_run"),
        ({"output": {"ok": False, "reason": "Action unmounted."}}, "not_run"),
        ({"output": {"success": False}}, "failed"),
        ({"state": "output-error", "errorText": "The list is full."}, "failed"),
    ],
)
def test_a_browser_tool_has_its_outcome(exporter, answer, outcome):
    chat = Chat(handler_for(*ADD_MILK))
    chat.say("Add milk")
    chat.answer(**answer)
    (tool,) = finished(exporter, "browser tool")
    assert tool.attributes["pilot.outcome"] == outcome
    assert (tool.status.status_code is StatusCode.ERROR) == (outcome == "failed")


@pytest.mark.parametrize(("approved", "outcome"), [(True, "approved"), (False, "declined")])
def test_an_approval_is_a_span(exporter, approved, outcome):
    agent = Agent(tools=[Tool(lambda: "Refunded.", name="refund", requires_approval=True)])
    chat = Chat(handler_for(call("refund"), "Done.", agent=agent))
    chat.say("Refund it")
    chat.approve(approved)
    assert [span.attributes["pilot.outcome"] for span in finished(exporter, "approval refund")] == [outcome]


def test_a_turns_later_requests_are_children_of_its_first(exporter):
    chat = Chat(handler_for(call("add_todo", text="eggs"), *ADD_MILK))
    chat.say("Add eggs and milk")
    chat.answer({"ok": True})
    chat.answer({"ok": True})
    first, *later = finished(exporter, "pilot request")
    assert len({span.context.trace_id for span in finished(exporter)}) == 1
    assert [span.parent.span_id for span in later] == [first.context.span_id] * 2


def test_a_request_sits_under_the_apps_own_span_or_links_to_it(exporter):
    chat = Chat(handler_for(*ADD_MILK))
    with logfire.span("POST"):
        chat.say("Add milk")
    with logfire.span("POST"):
        chat.answer({"ok": True})
    (first, second), posts = finished(exporter, "pilot request"), finished(exporter, "POST")
    assert first.parent.span_id == posts[0].context.span_id
    assert posts[1].context.span_id in [link.context.span_id for link in second.links]


@pytest.mark.parametrize("one_trace", [False, True])
@pytest.mark.parametrize(("rate", "flags", "recorded"), [(0.0, "01", 0), (1.0, "00", 2)])
def test_the_page_cannot_decide_sampling(exporter, one_trace, rate, flags, recorded):
    exporter = sample(rate)
    chat = Chat(handler_for(*ADD_MILK, one_trace_per_turn=one_trace))
    chat.say("Add milk")
    forged = f"00-{'a' * 32}-{'b' * 16}-{flags}"
    signature = chat.metadata["pilotTurn"].get("first", "")[len(forged) :]
    chat.metadata.update(traceparent=forged, baggage="role=admin", pilotTurn={"first": forged + signature})
    chat.answer({"ok": True})
    assert len(finished(exporter, "pilot request")) == recorded
    assert int("a" * 32, 16) not in {span.context.trace_id for span in finished(exporter)}
    assert "admin" not in everything_in(exporter)


def test_the_page_cannot_carry_a_trace_into_another_turn(exporter):
    chat = Chat(handler_for(ADD_MILK[0]))
    chat.say("Add milk")
    kept = chat.metadata
    chat.say("Add eggs")
    chat.metadata.update(kept)
    chat.answer({"ok": True})
    assert finished(exporter, "pilot request")[-1].parent is None


@pytest.mark.parametrize(
    "ours",
    [None, "text", [], {"id": "x\ny", "at": "now", "first": 7}, {"at": 10**30, "first": "é\ud800.."}, {"at": -1}],
)
def test_odd_metadata_counts_as_none(exporter, ours):
    chat = Chat(handler_for(*ADD_MILK))
    chat.say("Add milk")
    chat.metadata.update(traceparent=ours, pilotTurn=ours)
    reply = chat.answer({"ok": True})
    assert tree(exporter) == [FIRST, SECOND]
    assert finished(exporter, "pilot request")[-1].attributes["pilot.turn_id"] == reply.request_id
    assert "pilot.ms" not in finished(exporter, "browser tool")[0].attributes


def test_the_log_is_whole_when_the_trace_is_sampled_out(exporter, events):
    exporter = sample(0.0)
    reply = Chat(handler_for("Hi.", on_log_event=events)).say("Hi")
    assert [event["kind"] for event in events.of(reply)] == ["in", "out", "step", "done"]
    assert not finished(exporter)


def every_agent(**settings):
    logfire.instrument_pydantic_ai(**settings)
    return {}


def one_agent(**settings):
    agent = Agent(name="pilot")
    logfire.instrument_pydantic_ai(agent, **settings)
    return {"agent": agent}


def its_model(**settings):
    return {"model": logfire.instrument_pydantic_ai(scripted(*ADD_MILK), **settings)}


def a_capability(**settings):
    return {"agent": Agent(name="pilot", capabilities=[Instrumentation(InstrumentationSettings(**settings))])}


def a_capability_function(**settings):
    return {"agent": Agent(name="pilot", capabilities=[lambda _: Instrumentation(InstrumentationSettings(**settings))])}


@pytest.mark.parametrize("instrument", [every_agent, one_agent, its_model, a_capability, a_capability_function])
@pytest.mark.parametrize("include_content", [True, False])
def test_an_instrumented_agent_has_each_span_once_and_keeps_its_choice_of_content(
    exporter, events, instrument, include_content
):
    options = {"model": scripted(*ADD_MILK), **instrument(include_content=include_content)}
    first, second = add_milk(create_pilot_handler(**options, on_log_event=events, load_pilot_protocol=False))
    assert tree(exporter) == [TURN]
    for record in (everything_in(exporter), str(events.of(first) + events.of(second))):
        assert [word in record for word in ("milk", "todo-77", "Added.")] == [include_content] * 3


@pytest.fixture
def renamed_default(monkeypatch):
    """A pydantic-ai that keeps what `instrument_all` was given under another name."""
    given = [None]
    monkeypatch.delattr(Agent, "_instrument_default")
    monkeypatch.setattr(Agent, "instrument_all", staticmethod(lambda settings=True: given.append(settings or None)))
    monkeypatch.setattr(Agent, "_resolve_instrumentation_settings", lambda agent: agent.instrument or given[-1])


@pytest.mark.parametrize(("instrument", "warnings"), [(every_agent, 1), (one_agent, 0)])
@pytest.mark.parametrize("include_content", [True, False])
def test_without_the_private_name_an_apps_choice_of_content_still_holds(
    exporter, renamed_default, events, caplog, instrument, warnings, include_content
):
    options = instrument(include_content=include_content)
    first, second = add_milk(handler_for(*ADD_MILK, **options, on_log_event=events))
    assert tree(exporter) == [TURN]
    for record in (everything_in(exporter), str(events.of(first) + events.of(second))):
        assert [word in record for word in ("milk", "todo-77", "Added.")] == [include_content] * 3
    assert len(caplog.messages) == warnings


def test_without_the_private_name_only_the_model_spans_are_lost(exporter, renamed_default, caplog):
    _, second = add_milk(handler_for(*ADD_MILK))
    assert "Added." in second.text
    assert tree(exporter) == [("pilot request", [("pilot request", ["browser tool add_todo"])])]
    (warning,) = caplog.messages
    assert "logfire.instrument_pydantic_ai()" in warning


def test_a_capability_function_that_brings_no_instrumentation_changes_nothing(exporter):
    add_milk(handler_for(*ADD_MILK, agent=Agent(name="pilot", capabilities=[lambda _: None])))
    assert tree(exporter) == [TURN]
    assert "todo-77" in finished(exporter, "browser tool")[0].to_json()


def test_an_agent_that_opts_out_gets_no_model_spans_and_no_content(exporter):
    agent = Agent()
    agent.instrument = False
    add_milk(handler_for(*ADD_MILK, agent=agent))
    assert tree(exporter) == [("pilot request", [("pilot request", ["browser tool add_todo"])])]
    assert "milk" not in everything_in(exporter)


def test_spans_go_to_the_agents_own_provider():
    exporter, provider = Exporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    add_milk(handler_for(*ADD_MILK, **a_capability(tracer_provider=provider)))
    assert tree(exporter) == [TURN]


def test_without_content_a_failure_keeps_its_frames_and_only_logging_has_its_words(exporter, events, caplog):
    logfire.instrument_pydantic_ai(include_content=False)
    failure = ModelHTTPError(400, "scripted", "cannot read 'my diagnosis'")
    reply = Chat(handler_for(failure, on_log_event=events, debug=True)).say("my diagnosis")
    (error,) = events.of(reply, "error")
    assert "in stream" in error["stack"]
    assert "diagnosis" not in everything_in(exporter) + str(events.of(reply))
    assert "diagnosis" in caplog.text


def test_a_failure_marks_the_request_and_a_refusal_does_not(exporter):
    app = handler_for(ModelHTTPError(500, "scripted"))
    assert [Chat(app).say("Hi").status, Chat(app, model="other").say("Hi").status] == [502, 400]
    failed, refused = finished(exporter, "pilot request")
    assert (failed.status.status_code, refused.status.status_code) == (StatusCode.ERROR, StatusCode.UNSET)
    assert "ModelHTTPError" in failed.events[-1].attributes["exception.stacktrace"]
    assert failed.attributes["error.type"] == finished(exporter, "chat")[0].attributes["error.type"] != "_OTHER"
    assert refused.events[-1].attributes["pilot.status"] == 400


@pytest.mark.parametrize("reply", [["Once upon", HANG], call("wait")], ids=["in the text", "in a tool"])
def test_stop_leaves_no_open_span_and_no_context_error(exporter, caplog, reply):
    async def wait():
        await asyncio.Event().wait()

    leave_at = "Once upon" if isinstance(reply, list) else "tool-input-available"
    Chat(handler_for(reply, agent=Agent(tools=[wait]))).say("Go", leave_at=leave_at)
    started = {span.parent.span_id for span in exporter.exported_spans if span not in finished(exporter)}
    assert started == {span.context.span_id for span in finished(exporter)}
    assert finished(exporter, "pilot request")[0].attributes["pilot.outcome"] == "stopped"
    assert caplog.text == ""
