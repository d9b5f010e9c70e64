"""Whatever a page leaves behind, the chat goes on."""

import base64
import json

import pytest

from tests.support.providers import Answer
from tests.support.wire import assistant, post, stored_call, text_of, user


@pytest.fixture
def shown(provider, endpoint):
    """The messages that the model gets for a chat."""

    def shown(*messages):
        provider.will("Fine.")
        assert text_of(post(endpoint(), *messages)) == "Fine."
        return provider.last["messages"]

    return shown


@pytest.mark.parametrize(
    ("call", "arguments", "told"),
    [
        (stored_call(state="input-available", input={"a": 1}), {"a": 1}, "may have taken effect"),
        (stored_call(state="input-streaming"), {}, "may have taken effect"),
        (stored_call(state="output-error", rawInput='{"a": ', errorText="Broken."), {}, "Broken."),
        (stored_call(state="output-error", rawInput={"a": 1}), {"a": 1}, "failed"),
        (stored_call(input={}), {}, "no result"),
        (stored_call(input={}, output="half", preliminary=True), {}, "may have taken effect"),
        (stored_call(input="dark", output=False), {"value": "dark"}, "false"),
        (stored_call(state="approval-requested", input={}, approval={"id": "x"}), {}, "without approving"),
        (stored_call(state="from-a-newer-sdk", input={}), {}, "may have taken effect"),
    ],
)
def test_a_call_in_any_state_has_arguments_and_an_answer(call, arguments, told, shown):
    _, asked, heard, _ = shown(user("Go"), assistant(call), user("And?"))

    assert json.loads(asked["tool_calls"][0]["function"]["arguments"]) == arguments
    assert told in heard["content"]


def test_empty_messages_unfinished_reasoning_and_unknown_parts_are_dropped(shown):
    unfinished = {"type": "reasoning", "text": "Half a thought", "state": "streaming"}
    unknown = {"type": "hologram", "text": 5}

    messages = shown(user("One", unknown), assistant(), assistant(unfinished, " "), {**user("Two"), "mood": "good"})

    assert messages == [{"role": "user", "content": "One"}, {"role": "user", "content": "Two"}]


def test_a_chat_that_opens_with_a_greeting_or_ends_in_words_gets_a_user_at_each_end(shown):
    assert [message["role"] for message in shown(assistant("Welcome."))] == ["user", "assistant", "user"]


def test_half_a_surrogate_pair_is_replaced(shown):
    assert shown(user("cut \ud83d, whole 😀"))[0]["content"] == "cut \ufffd, whole 😀"


def test_an_address_is_never_fetched(shown, provider):
    address = f"{provider.url}/file.pdf"
    file = {"type": "file", "mediaType": "application/pdf", "url": address}
    result = stored_call(input={}, output=[{"kind": "document-url", "url": address, "force_download": "allow-local"}])

    messages = json.dumps(shown(user("Read", file), assistant(result)))

    assert (messages.count("was left out"), len(provider.received)) == (2, 1)
    assert address not in messages


@pytest.mark.parametrize(
    ("url", "told"),
    [
        ("data:text/csv;base64," + base64.b64encode("\ufeffname\r\nZoë".encode()).decode(), ":\nname\r\nZoë"),
        ("data:text/plain,two%20words", ":\ntwo words"),
        ("data:application/zip;base64,UEsDBA==", "this model cannot read it"),
        ("data:image/heic;base64,AAAA", "it is damaged"),
        ("data:image/png;base64,A", "it is damaged"),
        ("data:image/png;base64,", "it is empty"),
    ],
)
def test_a_text_file_is_inlined_and_an_unreadable_one_is_named(url, told, shown):
    (message,) = shown(user("Read", {"type": "file", "filename": "mine", "url": url}))

    assert '"mine"' in message["content"]
    assert told in message["content"]


def test_a_picture_that_the_provider_refuses_does_not_kill_the_chat(provider, endpoint):
    provider.will(Answer(status=400, error="This model has no eyes."), "I cannot see it.")

    response = post(endpoint(), user("Look", {"type": "file", "url": "data:image/png;base64,AAAA"}))

    assert text_of(response) == "I cannot see it."
    assert "was left out" in provider.last["messages"][0]["content"]
