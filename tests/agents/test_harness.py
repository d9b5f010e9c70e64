"""An agent with capabilities from pydantic-ai-harness, behind a page."""

from pydantic_ai import Agent
from pydantic_ai.capabilities import CompactionThreshold
from pydantic_ai_harness.compaction import SlidingWindowCompaction
from pydantic_ai_harness.tool_output_limits import Band, ToolOutputLimits, Truncate

from tests.support.providers import Answer, Call
from tests.support.wire import ADD_TODO, assistant, post, text_of, user


def test_a_large_result_is_cut_and_stays_cut_after_a_browser_tool(provider, endpoint, page):
    def read_log():
        return "first " + "line " * 5000 + "last"

    agent = Agent(tools=[read_log], capabilities=[ToolOutputLimits(bands=[Band(1000, Truncate(max_chars=400))])])
    provider.will(Answer(Call("read_log"), Call("add_todo", {"text": "fix"})), "Noted.")

    chat = page(endpoint(agent=agent), tools={"add_todo": ADD_TODO}, results={"add_todo": "added"}).say("Go")

    log, todo = [message["content"] for message in provider.last["messages"] if message["role"] == "tool"]
    assert (chat.errors, chat.text, todo) == ([], "Noted.", "added")
    assert (log[:5], log[-4:], "truncated" in log, len(log) < 1000) == ("first", "last", True, True)


def test_a_long_chat_is_compacted_and_page_state_is_kept(provider, endpoint):
    agent = Agent(capabilities=[CompactionThreshold(tokens=20), SlidingWindowCompaction(keep_messages=3)])
    earlier = [message for n in range(10) for message in (user(f"Question {n}"), assistant(f"Answer {n}"))]
    provider.will("Milk.")

    response = post(endpoint(agent=agent), *earlier, user("What is left?"), context={"todos": {"value": ["milk"]}})

    sent = str(provider.last["messages"])
    assert text_of(response) == "Milk."
    assert [text in sent for text in ("Question 5", "Answer 9", "What is left?", "milk")] == [False, True, True, True]
