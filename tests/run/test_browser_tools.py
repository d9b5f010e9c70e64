"""A model calls a page's tools, on each version of the AI SDK's client and by each rule for posting again."""

import json

import pytest

from agentickit_pai import Limits
from tests.support.providers import Answer, Call
from tests.support.wire import ADD_TODO, assistant, post, stored_call, user

TODOS = {"tools": {"add_todo": ADD_TODO}, "results": {"add_todo": {"ok": True}}}


def add(text, **more):
    return Call("add_todo", {"text": text}, **more)


def test_a_call_runs_in_the_page_and_the_turn_goes_on_in_one_message(provider, endpoint, any_page):
    provider.will(Answer("On ", "it.", add("milk", id="c1")), " Added.")

    chat = any_page(endpoint(), **TODOS).say("Add milk")

    assert (chat.ran, chat.errors, len(chat.posts)) == ([["add_todo", {"text": "milk"}]], [], 2)
    assert [message["role"] for message in chat.messages] == ["user", "assistant"]
    assert [part["type"] for part in chat.parts] == ["step-start", "text", "dynamic-tool", "step-start", "text"]
    assert chat.messages[-1]["metadata"]["usage"]["totalTokens"] == 2 * 37
    assert provider.last["messages"][-1] == {"role": "tool", "tool_call_id": "c1", "content": '{"ok":true}'}


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        (Call("add_todo", {"text": 5}), 'text: 5 is not of type "string"'),
        (Call("add_todo", {"text": "a", "self": 1, "ctx": 2}), "Additional properties"),
        (Call("add_todo", '{"text": "mi'), "JSON"),
        (Call("add_todo", '["milk"]'), "object"),
        (Call("add_todo", '{"text": [NaN, 1e999]}'), "NaN"),
        (Call("add_todo", ""), '"text" is a required property'),
        (Call("functions.add todo", {"text": "milk"}), "add_todo"),
    ],
    ids=["type", "extra", "cut", "array", "nan", "empty", "name"],
)
def test_a_mistake_goes_back_to_the_model_and_never_runs(mistake, told, provider, endpoint, any_page):
    provider.will(mistake, add("milk"), "Added.")

    chat = any_page(endpoint(), **TODOS).say("Add milk")

    assert (chat.ran, chat.errors, chat.text) == ([["add_todo", {"text": "milk"}]], [], "Added.")
    assert len(provider.received) == 3
    for asked in provider.received[1:]:
        call, result = asked.body["messages"][1:3]
        assert told in result["content"].replace('\\"', '"')
        (function,) = [made["function"] for made in call["tool_calls"]]
        assert isinstance(json.loads(function["arguments"], parse_constant=pytest.fail), dict)
        assert function["name"].isidentifier()


@pytest.mark.parametrize("nothing", ["", " ", "null", "{}"])
def test_empty_arguments_are_an_empty_object(nothing, provider, endpoint, any_page):
    provider.will(Call("clear", nothing), "Cleared.")

    chat = any_page(endpoint(), tools={"clear": {}}, results={"clear": None}).say("Clear")

    assert (chat.ran, chat.text) == ([["clear", {}]], "Cleared.")


@pytest.mark.parametrize(
    ("schema", "value"),
    [({"enum": ["light", "dark"]}, "dark"), ({"type": "array"}, [1]), ({"type": ["object", "null"]}, None)],
)
def test_a_schema_that_is_no_object_is_wrapped_for_the_model_alone(schema, value, provider, endpoint, any_page):
    provider.will(Call("update_it", {"value": value}), "Set.")

    chat = any_page(endpoint(), tools={"update_it": {"inputSchema": schema}}, results={"update_it": 1}).say("Set it")

    assert chat.ran == [["update_it", value]]
    assert provider.last["tools"][0]["function"]["parameters"]["required"] == ["value"]
    assert json.loads(provider.last["messages"][1]["tool_calls"][0]["function"]["arguments"]) == {"value": value}


def test_words_after_a_call_do_not_stall_the_page(provider, endpoint, any_page):
    provider.will(Answer("Before. ", add("milk"), then="After. "), "Added.")

    chat = any_page(endpoint(), **TODOS).say("Add milk")

    assert (chat.errors, chat.text) == ([], "Before. After. Added.")


def test_a_mistake_beside_a_good_call_does_not_stall_the_page(provider, endpoint, any_page):
    provider.will(Answer(add("milk", id="good"), add(5, id="bad")), "Added one.")

    chat = any_page(endpoint(), **TODOS).say("Add two")

    assert (chat.errors, chat.text, len(chat.ran)) == ([], "Added one.", 1)
    assert [call["id"] for call in provider.last["messages"][1]["tool_calls"]] == ["good", "bad"]


def test_an_id_that_is_taken_is_replaced(provider, endpoint, any_page):
    provider.will(Answer(add("a", id="0"), add("b", id="0")), add("c", id="0"), "Done.", add("d", id="0"), "Done.")

    chat = any_page(endpoint(), **TODOS).say("Add three").say("One more")

    ids = [message["tool_call_id"] for message in provider.last["messages"] if message["role"] == "tool"]
    assert ([arguments["text"] for _, arguments in chat.ran], chat.errors) == (["a", "b", "c", "d"], [])
    assert (ids[0], len(set(ids))) == ("0", 4)


def test_a_post_while_a_call_waits_is_409_until_the_user_speaks(provider, endpoint):
    provider.will("Fine.")
    url, so_far = endpoint(), [user("Add"), assistant(stored_call(state="input-available", input={}))]

    assert (post(url, *so_far).status_code, provider.received) == (409, [])
    assert post(url, *so_far, user("Never mind")).status_code == 200


def test_a_page_that_answers_one_of_two_calls_early_can_still_finish(provider, endpoint, any_page):
    provider.will(Answer(Call("ask"), add("milk")), "Both done.")

    chat = any_page(endpoint(), tools={"ask": {}, "add_todo": ADD_TODO}, results=TODOS["results"]).say("Go")
    assert len(provider.received) == 1

    assert chat.answer("ask", "yes").text == "Both done."


def test_max_steps_ends_a_request_in_words(provider, endpoint, any_page):
    provider.will(*[add(5) for _ in range(9)])

    chat = any_page(endpoint(max_steps=3), **TODOS).say("Add")

    assert (len(provider.received), len(chat.posts), chat.errors) == (3, 1, [])
    assert "limit on steps" in chat.text


def test_a_turn_that_never_ends_is_stopped_and_the_next_starts_afresh(provider, endpoint, any_page):
    provider.will(*[add("again") for _ in range(5)], "Done.")

    chat = any_page(endpoint(limits=Limits(steps_per_turn=4)), **TODOS).say("Add")

    assert (len(provider.received), len(chat.posts), chat.errors) == (4, 5, [])
    assert "limit on steps" in chat.text
    assert chat.say("Go on").text == "Done."


@pytest.mark.parametrize("silence", [{}, {"thinks": "Hm."}], ids=["empty", "only-reasoning"])
def test_a_model_that_says_nothing_does_not_leave_the_page_posting(silence, provider, endpoint, any_page):
    provider.will(add("milk"), *[Answer(**silence) for _ in range(5)])

    chat = any_page(endpoint(), **TODOS).say("Add")

    assert (len(chat.posts), chat.errors) == (2, [])
    assert "no answer" in chat.text
    assert {message["role"] for message in provider.last["messages"][1:]} == {"user", "assistant", "tool"}
