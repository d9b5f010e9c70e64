"""Any history that a page can produce is repaired into one that a strict provider accepts."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.strict import check_anthropic, check_chat_completions
from tests.support.wire import ADD_TODO, post, text_of, user

texts = st.sampled_from(["", " ", "Hello", "cut \ud83d", "\x00", "日本語"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "kind", "value"]), inner),
    max_leaves=4,
)
signed = {"pydantic_ai": {"provider_name": "anthropic", "signature": "c2ln"}}
metadata = st.just(signed) | st.just({"pydantic_ai": {"id": "content"}}) | values
states = ["input-streaming", "input-available", "output-available", "output-error", "output-denied"]


def part(kind, required=None, **optional):
    kinds = st.sampled_from(kind) if isinstance(kind, list) else st.just(kind)
    return st.fixed_dictionaries({"type": kinds, **(required or {})}, optional=optional)


calls = part(
    ["dynamic-tool", "tool-add_todo", "tool-gone.away"],
    {
        "toolName": st.sampled_from(["add_todo", "update_theme", "gone away", ""]),
        "toolCallId": st.sampled_from(["a", "b", "c", "functions.add_todo:0", ""]),
        "state": st.sampled_from([*states, "approval-requested", "approval-responded"]),
    },
    input=values,
    rawInput=values,
    output=values,
    errorText=texts,
    preliminary=st.booleans(),
    providerExecuted=st.booleans(),
    approval=st.fixed_dictionaries({"id": texts}, optional={"approved": st.booleans()}),
    callProviderMetadata=metadata,
)
urls = st.sampled_from(["data:image/png;base64,AAAA", "data:,", "data:audio/x;base64,AA==", "blob:x", ""])
parts = st.one_of(
    calls,
    calls,
    part("text", {"text": texts}, providerMetadata=metadata),
    part("reasoning", {"text": texts}, state=st.sampled_from(["streaming", "done"]), providerMetadata=metadata),
    part("file", {"url": urls}, filename=texts),
    part(["step-start", "source-url", "from-a-newer-sdk"]),
    part(["data-pilot-state", "data-compaction", "data-tool-availability-delta", "data-mine"], data=values),
)
roles = st.sampled_from(["user", "assistant", "assistant"])
messages = st.fixed_dictionaries({"role": roles, "parts": st.lists(parts, max_size=6)}, optional={"metadata": values})

TOOLS = {"add_todo": ADD_TODO, "update_theme": {"inputSchema": {"type": "string"}}}


def may_be_waiting(part):
    is_running = part.get("state") == "output-available" and part.get("preliminary")
    return is_running or part.get("state") in ("input-available", "approval-requested")


@pytest.mark.parametrize(
    ("model", "check"), [("ollama/qwen3", check_chat_completions), ("anthropic/claude-haiku-4-5", check_anthropic)]
)
def test_any_history_is_repaired(model, check, provider, endpoint, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    url = endpoint(model=model)

    body = {"tools": TOOLS, "context": {"theme": {"value": "a-current-value"}}}
    statuses = Counter()

    @settings(max_examples=150)
    @given(st.lists(messages, min_size=1, max_size=5))
    def holds_for(history):
        provider.received.clear()
        provider.will("Fine.")

        response = post(url, *history, **body)

        statuses[response.status_code] += 1
        if response.status_code == 409:
            assert (history[-1]["role"], provider.received) == ("assistant", [])
            assert any(map(may_be_waiting, history[-1]["parts"]))
            assert "still waiting" in response.text
            # As the refusal says, a new message lets the chat go on.
            response = post(url, *history, user("Go on"), **body)
        assert text_of(response) == "Fine."
        assert json.dumps(provider.last).count("a-current-value") == 1
        check(provider.last)

    holds_for()
    assert statuses[200] > statuses[409] > 0
