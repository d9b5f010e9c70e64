"""A chat that brings about each kind of log event."""

import asyncio
import json
import queue
from contextlib import suppress
from pathlib import Path

import httpx2
from pydantic_ai import Agent, ModelRetry
from pydantic_ai.models.function import DeltaThinkingPart, DeltaToolCall, FunctionModel

from agentickit_pai import create_pilot_handler
from agentickit_pai.testing import Page, PageError

FIXTURES = Path(__file__).with_name("fixtures")
# The manual lists the values of these, so code compares them.
_CODES = ("kind", "role", "source", "outcome", "status", "finish_reason", "tool")


def shapes():
    """Each distinct event, with the type of a field in place of its value."""
    found = [
        {name: value if name in _CODES else type(value).__name__ for name, value in sorted(event.items())}
        for event in _events()
    ]
    return [shape for index, shape in enumerate(found) if shape not in found[:index]]


def _events():
    calls = ["stock", "retry", "crash", "add_todo", "pay", "pay", "clear"]
    answers = [*({0: DeltaToolCall(name, "{}", tool_call_id=f"call{n}")} for n, name in enumerate(calls)), "Done."]

    async def answer(messages, info):
        if not answers:
            raise RuntimeError("The provider is down.")
        if answers == ["Done."]:
            yield {0: DeltaThinkingPart(content="All is done.")}
        yield answers.pop(0)

    async def post_nothing():
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(pilot)) as client:
            await client.post("http://app/api/pilot", json={})

    events = queue.Queue()
    model = FunctionModel(stream_function=answer, model_name="gpt-4o-mini")
    pilot = create_pilot_handler(model=model, agent=_agent(), pilot=FIXTURES / "pilot", on_log_event=events.put)
    page = Page(pilot)
    page.state("todos", [], description="The todos.")
    page.action(lambda: "added", name="add_todo", description="Add a todo.")
    page.action(lambda: None, name="clear", description="Clear the list.", mutating=True)
    page.send("Refund order 7", files=[FIXTURES / "pilot/AGENTS.md"])
    page.approve()
    page.decline()
    page.decline()
    with suppress(PageError):
        page.send("Again")
    asyncio.run(post_nothing())

    seen = [events.get(timeout=30)]
    while (seen[-1]["kind"], seen[-1].get("outcome")) != ("done", "refused"):
        seen.append(events.get(timeout=30))
    return json.loads(json.dumps(seen))


def _agent():
    agent = Agent()

    @agent.tool_plain
    def stock():
        return {"left": 3}

    @agent.tool_plain
    def retry():
        raise ModelRetry("Try again.")

    @agent.tool_plain
    def crash():
        raise RuntimeError("The database is down.")

    @agent.tool_plain(requires_approval=True)
    def pay():
        return "Paid."

    return agent
