"""A page is told a server tool's title, and the HTTP request that a call makes."""

import json

import pytest
from pydantic_ai import Agent, Tool, ToolFailed

from tests.support.client import STYLES, on_each_sdk
from tests.support.providers import Answer, Call
from tests.support.wire import frames

from .asking import marks_of, only_page_held, only_stored

NAME = "items-delete_item"
DELETE = Call(NAME, {"item": 3})
REQUEST = {"method": "DELETE", "path": "/items/3"}


def agent_with(metadata=None, **options):
    def delete_item(item: int):
        if item == 404:
            raise ToolFailed("No such item.")
        return "Deleted."

    metadata = {
        "title": "Delete item",
        "http_request": lambda arguments: {"method": "DELETE", "path": f"/items/{arguments.get('item')}"},
        **(metadata or {}),
    }
    return Agent(tools=[Tool(delete_item, name=NAME, metadata=metadata, **options)])


def described(call):
    return call.get("title"), (marks_of(call, "call") or {}).get("request")


@on_each_sdk
@pytest.mark.parametrize("style", STYLES)
def test_each_version_of_the_sdk_keeps_both_through_a_question(provider, endpoint, page, sdk, style):
    provider.will(DELETE, "Told.")

    chat = page(endpoint(agent=agent_with(requires_approval=True)), sdk=sdk, style=style).say("Delete it")
    assert described(chat.calls[0]) == ("Delete item", REQUEST)
    chat.decide(True)

    assert (chat.calls[0]["output"], described(chat.calls[0])) == ("Deleted.", ("Delete item", REQUEST))
    assert "Delete item" not in json.dumps(provider.last)
    assert "/items/3" not in json.dumps(provider.last)


def test_the_first_frame_of_a_call_has_its_title(provider, talk):
    provider.will(DELETE, "Told.")

    response = talk({"trigger": "submit-message"}, agent=agent_with()).say("Delete it")

    first = next(frame for frame in frames(response) if "toolCallId" in frame)
    assert (first["type"], first["title"]) == ("tool-input-start", "Delete item")


def test_a_call_that_asks_nothing_keeps_both_however_it_ends(asked):
    answer = Answer(DELETE, Call(NAME, {"item": 404}), Call(NAME, {"item": "x"}), Call(NAME, "[1"))

    chat = asked(agent_with(), answer, body={"trigger": "submit-message"})

    assert [described(call) for call in chat.kept] == [
        ("Delete item", REQUEST),
        ("Delete item", {"method": "DELETE", "path": "/items/404"}),
        ("Delete item", None),
        ("Delete item", None),
    ]


@only_stored
def test_a_reply_that_is_streamed_again_has_both(asked):
    assert described(asked(agent_with(), DELETE).replayed[0]) == ("Delete item", REQUEST)


def test_the_result_of_an_edited_call_has_the_request_that_was_made(asked):
    chat = asked(agent_with({"editable": ["item"]}, requires_approval=True), DELETE)
    missed = chat.decide(input={"item": 4}).copy()

    chat.post()
    missed.post()

    for call in (chat.kept[0], missed.calls[0]):
        assert marks_of(call)["request"] == {"method": "DELETE", "path": "/items/4"}


def test_a_question_that_is_asked_again_has_the_new_request(asked):
    chat = asked(agent_with({"editable": ["item"], "preview": lambda ctx, item: item}, requires_approval=True), DELETE)

    chat.decide(input={"item": 4}).post()

    assert chat.kept[0]["state"] == "approval-requested"
    assert described(chat.kept[0]) == ("Delete item", {"method": "DELETE", "path": "/items/4"})


@pytest.mark.parametrize(
    ("visibility", "asks", "titles"), [("private", False, 0), ("private", True, 1), ("redacted", False, 1)]
)
def test_a_hidden_tool_gives_no_path_and_a_title_only_to_a_call_that_is_shown(asked, visibility, asks, titles):
    chat = asked(agent_with(ui_visibility=visibility, requires_approval=asks), DELETE)
    if asks:
        chat.decide().post()

    shown = json.dumps(chat.op("get").json()["messages"] if chat.is_stored else chat.messages)
    assert (shown.count("Delete item"), "/items/" in shown) == (titles, False)


@only_page_held
def test_metadata_of_these_names_that_means_something_else_is_left_alone(asked):
    chat = asked(agent_with({"title": {"en": "Delete"}, "http_request": True}), DELETE)

    assert (chat.calls[0]["output"], described(chat.calls[0])) == ("Deleted.", (None, None))
