"""Whatever a model streams, the AI SDK's real client accepts the frames and comes to rest."""

from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic_ai import Agent

from tests.support.client import SDKS, STYLES
from tests.support.providers import Answer, Call
from tests.support.strict import check_chat_completions
from tests.support.wire import ADD_TODO

texts = st.sampled_from(["", " ", "Hello", "\ud83d", "\n\ndata: [DONE]\n\n"])
calls = st.builds(
    Call,
    st.sampled_from(["add_todo", "add_todo", "update_theme", "look_up", "crash", "pay", "no such.tool"]),
    st.sampled_from([{"text": "a"}, {"text": "a"}, {"value": "dark"}, {}, {"text": 1}, "", "null", "[", '"a"', "NaN"]),
    st.sampled_from(["a", "b", "c", ""]),
)
answers = st.builds(
    lambda parts, **rest: Answer(*parts, **rest),
    st.lists(texts | calls | calls, max_size=4),
    thinks=texts,
    then=texts,
    finish=st.sampled_from([None, None, "stop", "length", "tool_calls"]),
    break_at=st.sampled_from([None] * 9 + [1, 3, 5]),
)


def test_any_stream_ends_in_frames_that_a_page_accepts(provider, endpoint, page):
    agent = Agent()

    @agent.tool_plain
    async def look_up(text: str = ""):
        return text

    @agent.tool_plain
    async def crash(text: str = ""):
        raise RuntimeError(text)

    @agent.tool_plain(requires_approval=True)
    async def pay(text: str = ""):
        return "Paid."

    url = endpoint(agent=agent, max_steps=3)
    tools = {"add_todo": ADD_TODO, "update_theme": {"inputSchema": {"type": "string"}}}
    seen = set()

    @settings(max_examples=150)
    @given(st.lists(answers, min_size=1, max_size=4), st.sampled_from(SDKS), st.sampled_from(STYLES), st.booleans())
    def holds_for(script, sdk, style, agrees):
        provider.received.clear()
        provider.will(*script, "The end.")
        chat = page(url, sdk=sdk, style=style, tools=tools, results=dict.fromkeys(tools, "ok")).say("Go")
        while any(call["state"] == "approval-requested" for call in chat.calls):
            chat.decide(agrees)

        failures = [error for error in chat.errors if "still waiting" not in error]
        assert all("provider" in error or "token limit" in error for error in failures)
        assert failures or [part["type"] for part in chat.parts if part["type"] != "reasoning"][-1] == "text"
        assert all(call["state"].startswith("output-") for call in chat.calls)
        assert all(ran in (["add_todo", {"text": "a"}], ["update_theme", "dark"]) for ran in chat.ran)
        assert len(chat.posts) <= len(provider.received) + len(chat.errors) + 1
        seen.update(call["state"] for call in chat.calls)
        seen.update(name for name, _ in chat.ran)
        seen.add("failed" if failures else "answered")

        provider.will("Still here.")
        assert chat.say("And now?").text == "Still here."
        for asked in provider.received:
            check_chat_completions(asked.body)

    holds_for()
    # The checks above say nothing of a kind of ending that no script reached.
    assert seen >= {"output-available", "output-error", "add_todo", "failed", "answered"}
