"""The response on the wire, and what happens when the provider fails or the page leaves."""

import socket

import httpx2
import pytest
from inline_snapshot import snapshot

from agentickit_pai import Limits
from tests.support.providers import Answer, Call
from tests.support.serving import until
from tests.support.wire import ADD_TODO, frames, leaving, post, text_of, user


def test_a_step_streams_as_the_protocols_frames(provider, endpoint):
    provider.will(Answer("On ", "it.", Call("add_todo", {"text": "milk"}), thinks="Milk."))

    response = post(
        endpoint(), tools={"add_todo": ADD_TODO}, context={"todos": {"value": []}}, trigger="submit-message"
    )

    wanted = {
        "cache-control": "no-cache, no-transform",
        "x-accel-buffering": "no",
        "x-vercel-ai-ui-message-stream": "v1",
    }
    assert wanted.items() <= response.headers.items()
    assert list(dict.fromkeys(frame["type"] for frame in frames(response))) == snapshot(
        [
            "start",
            "data-pilot-state",
            "start-step",
            "reasoning-start",
            "reasoning-delta",
            "reasoning-end",
            "text-start",
            "text-delta",
            "text-end",
            "tool-input-start",
            "tool-input-delta",
            "tool-input-available",
            "finish-step",
            "finish",
        ]
    )


def test_words_arrive_while_the_provider_is_still_writing(provider, endpoint):
    provider.will(Answer("First", " second", " never", stall_at=3))

    with httpx2.stream("POST", endpoint(), json={"messages": [user("Hi")]}) as response:
        # An iterator that is dropped closes the connection, which would end the provider's stream too.
        lines = response.iter_lines()
        assert any("second" in line for line in lines)
        assert provider.open_streams == 1


def test_an_emoji_that_is_split_over_two_deltas_arrives_whole(provider, endpoint, page):
    provider.will(Answer("\ud83d", "\ude00", Call("unknown")), "!")

    chat = page(endpoint()).say("Smile")

    assert (chat.errors, chat.text) == ([], "😀!")


@pytest.mark.parametrize("stall_at", [0, 2], ids=["before-the-first-word", "midway"])
def test_the_providers_request_ends_when_the_page_leaves(stall_at, provider, endpoint):
    provider.will(Answer("First", " second", stall_at=stall_at))

    with leaving(endpoint(), messages=[user("Hi")]):
        until(lambda: provider.open_streams == 1)

    until(lambda: provider.open_streams == 0)


@pytest.mark.parametrize(
    ("status", "error", "named"),
    [
        (401, "Incorrect API key", "refused the server's key"),
        (404, "The model `local` does not exist", "no model of that name"),
        (429, "Slow down", "rate limit"),
        (400, "This model's maximum context length is 8192 tokens", "too long"),
        (400, "Bad", "rejected"),
        (503, "Overloaded", "unavailable"),
    ],
)
def test_a_providers_refusal_is_a_502_in_our_words(status, error, named, provider, endpoint):
    provider.will(Answer(status=status, error=f"{error}. Account acct-42."))

    response = post(endpoint())

    assert (response.status_code, response.json()["error"]["kind"]) == (502, "provider")
    assert named in response.json()["error"]["message"]
    assert response.json()["request_id"] == response.headers["x-request-id"]
    assert "acct-42" not in response.text


def test_a_provider_that_is_down_is_called_unreachable_and_the_log_says_where(endpoint, monkeypatch, caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("OLLAMA_BASE_URL", f"http://me:hunter2@{address}")
        response = post(endpoint(model="ollama/qwen3"))

    assert response.status_code == 502
    assert "unreachable" in response.json()["error"]["message"]
    assert (address in caplog.text, address in response.text, "hunter2" in caplog.text) == (True, False, False)


def test_a_provider_that_never_starts_times_out(provider, endpoint):
    provider.will(Answer("Never", stall_at=0))

    response = post(endpoint(limits=Limits(first_event_seconds=0.2)))

    assert response.status_code == 502
    assert "timed out" in response.json()["error"]["message"]


def test_a_silent_stream_is_kept_warm_and_then_fails_as_a_chunk(provider, endpoint, timings):
    timings.status_hold = 0.05
    timings.keep_alive = 0.05
    provider.will(Answer("Never", stall_at=0))

    response = post(endpoint(limits=Limits(first_event_seconds=1)))

    assert response.text.startswith(": waiting\n\n: waiting\n\n")
    assert frames(response)[-1]["errorText"].endswith(f"(request {response.headers['x-request-id']})")


@pytest.mark.parametrize("break_at", [2, 4], ids=["in-text", "in-a-call"])
def test_a_failure_midway_keeps_what_was_said_and_the_chat_goes_on(break_at, provider, endpoint, any_page):
    provider.will(Answer("So far", Call("add_todo", {"text": "milk"}), break_at=break_at), "Back.")

    chat = any_page(endpoint(), tools={"add_todo": ADD_TODO}).say("Hi")

    assert (chat.text, chat.ran, len(chat.posts)) == ("So far", [], 1)
    assert "dropped the connection" in chat.errors[0]
    assert chat.say("Again").text == "Back."


def test_a_reply_that_is_cut_at_the_token_limit_says_so(provider, endpoint):
    provider.will(Answer("A long", finish="length"))

    response = post(endpoint())

    assert (text_of(response), frames(response)[-1]["finishReason"]) == ("A long", "length")
