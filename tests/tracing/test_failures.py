"""A failed call's span has the real error, and the page and the model do not."""

import asyncio
import json

import logfire
import pytest
from opentelemetry.trace import StatusCode
from pydantic_ai import Agent, ModelRetry, Tool, ToolFailed
from pydantic_ai.conversation_store import InMemoryConversationStore
from starlette.exceptions import HTTPException

from agentickit_pai.testing import Page

from .chat import Chat, call, handler_for
from .test_spans import everything_in, finished

KEY = "sk-" + "a1B2" * 8


def read_ledger(*_):
    raise LookupError(f"no row 7 with {KEY}")


def wrapped_in(kind, *arguments):
    def refund(*_):
        try:
            read_ledger()
        except LookupError as error:
            raise kind(*arguments) from error

    return refund


def failing(function, **options):
    return Tool(lambda: function(), name="refund", **options)


def previewing(function):
    return failing(str, requires_approval=True, metadata={"preview": function})


def failure_in(exporter, name):
    """Returns the one failed span of a tool, and its one exception."""
    (span,) = [span for span in finished(exporter, name) if span.status.status_code is StatusCode.ERROR]
    (event,) = [event for event in span.events if event.name == "exception"]
    assert span.attributes["error.type"] == event.attributes["exception.type"]
    return span, event.attributes


@pytest.mark.parametrize("include_content", [True, False])
@pytest.mark.parametrize(
    "tool",
    [
        pytest.param(failing(read_ledger), id="a crash"),
        pytest.param(failing(wrapped_in(ToolFailed, "Try later.")), id="behind ToolFailed"),
        pytest.param(failing(wrapped_in(ModelRetry, "Try another.")), id="behind ModelRetry"),
        pytest.param(failing(str, args_validator=read_ledger), id="in a validator"),
        pytest.param(failing(str, args_validator=wrapped_in(ModelRetry, "No.")), id="behind a validator's ModelRetry"),
        pytest.param(previewing(read_ledger), id="in a preview"),
        pytest.param(previewing(wrapped_in(ToolFailed, "Try later.")), id="behind a preview's ToolFailed"),
        pytest.param(previewing(wrapped_in(ModelRetry, "Try another.")), id="behind a preview's ModelRetry"),
    ],
)
def test_a_server_tools_span_has_the_real_error(exporter, tool, include_content):
    logfire.instrument_pydantic_ai(include_content=include_content)

    reply = Chat(handler_for(call("refund"), "Sorry.", agent=Agent(tools=[tool])), id="chat").say("Refund it")

    span, error = failure_in(exporter, "execute_tool refund")
    assert error["exception.type"] == "LookupError"
    assert "in read_ledger" in error["exception.stacktrace"]
    assert [span.attributes[f"gen_ai.{name}"] for name in ("tool.name", "conversation.id")] == ["refund", "chat"]
    assert span.parent.span_id == finished(exporter, "invoke_agent")[0].context.span_id
    if include_content:
        assert error["exception.message"] == "no row 7 with [redacted]"
    else:
        assert "row 7 with [" not in everything_in(exporter)
    assert KEY not in everything_in(exporter)
    assert "Sorry." in reply.text
    assert "row 7" not in reply.text + "".join(each.to_json() for each in finished(exporter, "chat"))


def test_a_preview_that_fails_on_approval_fails_on_the_tools_span(exporter):
    previews = [read_ledger, lambda: "$5"]
    chat = Chat(handler_for(call("refund"), "Sorry.", agent=Agent(tools=[previewing(lambda _: previews.pop()())])))
    chat.say("Refund it")
    chat.approve(True)
    assert failure_in(exporter, "execute_tool refund")[1]["exception.type"] == "LookupError"


class Unprintable(Exception):
    def __str__(self):
        raise RuntimeError


async def hang():
    await asyncio.Event().wait()


def raising(error):
    def refund():
        raise error

    return Tool(refund)


@pytest.mark.parametrize(
    ("tool", "kind", "message"),
    [
        (raising(ToolFailed("It is paid.")), "pydantic_ai.exceptions.ToolFailed", "It is paid."),
        (raising(HTTPException(403, "Not yours.")), "starlette.exceptions.HTTPException", "403: Not yours."),
        (raising(Unprintable(KEY)), f"{__name__}.Unprintable", ""),
        (Tool(hang, name="refund", timeout=0.01), "pydantic_ai.exceptions.ModelRetry", "Timed out"),
    ],
)
def test_any_other_failure_is_named_for_what_it_is(exporter, tool, kind, message):
    reply = Chat(handler_for(call("refund"), "Sorry.", agent=Agent(tools=[tool]))).say("Refund it")
    _, error = failure_in(exporter, "execute_tool refund")
    assert error["exception.type"] == kind
    assert message in error["exception.message"]
    assert "Sorry." in reply.text


@pytest.mark.parametrize("is_ok", [True, False])
def test_a_result_that_says_it_failed_marks_its_span_as_it_does_its_card(exporter, is_ok):
    Chat(handler_for(call("refund"), "So.", agent=Agent(tools=[failing(lambda: {"ok": is_ok})]))).say("Refund it")
    marked = [(span.name, span.attributes["error.type"]) for span in finished(exporter) if not span.status.is_ok]
    assert marked == ([] if is_ok else [("execute_tool refund", "tool_error")])


@pytest.mark.parametrize("is_stored", [False, True])
@pytest.mark.parametrize("include_content", [True, False])
def test_a_browser_tools_span_has_what_the_page_caught(exporter, is_stored, include_content):
    logfire.instrument_pydantic_ai(include_content=include_content)
    options = {"chats": InMemoryConversationStore(), "user": lambda _: "ada"} if is_stored else {}
    chat = Chat(handler_for(call("add_todo", text="milk"), "Sorry.", **options), id="chat")
    chat.say("Add milk")
    thrown = {"name": "TypeError", "stack": f"TypeError: no list for {KEY}\n    at addTodo (app.js:3:9)"}

    chat.answer(
        state="output-error", errorText=f"no list for {KEY}", resultProviderMetadata={"pilot": {"thrown": thrown}}
    )

    _, error = failure_in(exporter, "browser tool add_todo")
    assert error["exception.type"] == "TypeError"
    assert error.get("exception.message") == ("no list for [redacted]" if include_content else None)
    assert ("at addTodo" in json.dumps(dict(error))) == ("no list" in everything_in(exporter)) == include_content
    assert KEY not in everything_in(exporter)
    assert "addTodo" not in "".join(span.to_json() for span in finished(exporter, "chat"))


def test_the_page_of_a_test_or_an_eval_reports_what_its_action_raised(exporter):
    page = Page(handler_for(call("refund"), "Sorry."))
    page.action(lambda: read_ledger(), name="refund", description="Refund the order.")
    page.send("Refund it")
    _, error = failure_in(exporter, "browser tool refund")
    assert error["exception.type"] == "LookupError"
    assert "in read_ledger" in error["exception.stacktrace"]


@pytest.mark.parametrize("thrown", [None, "text", {"name": 7, "stack": ["x"]}])
def test_a_page_that_gives_only_a_message_still_has_it_on_the_span(exporter, thrown):
    chat = Chat(handler_for(call("add_todo", text="milk"), "Sorry."))
    chat.say("Add milk")
    chat.answer(state="output-error", errorText="It is full.", resultProviderMetadata={"pilot": {"thrown": thrown}})
    span, error = failure_in(exporter, "browser tool add_todo")
    assert dict(error) == {"exception.type": "Error", "exception.message": "It is full."}
    assert span.status.description == "Error: It is full."
