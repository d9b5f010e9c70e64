"""A run takes pydantic-ai messages and yields events."""

import asyncio
import subprocess
import sys

from pydantic_ai import Agent, ModelRequest, PartStartEvent

from agentickit_pai import Limits
from agentickit_pai.calls import CallEnded
from agentickit_pai.models import choose_models
from agentickit_pai.run import Copilot, PageState, Run, RunInput, StateEntry, events
from agentickit_pai.run.hosted_agent import host
from agentickit_pai.run.tools.browser_tools import browser_tool
from agentickit_pai.runtime.timings import Timings
from tests.tracing.chat import HANG, call, scripted


class Journal:
    def __init__(self, seen):
        self.seen = seen

    async def ask(self, questions):
        pass

    async def start(self, call_id):
        self.seen.append(call_id)


def run_of(*replies, seen=()):
    agent = Agent(scripted(*replies))
    agent.tool_plain(lambda: 3, name="stock")
    models = choose_models(None, agent, ())
    copilot = Copilot(
        hosted=host(agent, has_skills=False),
        models=models,
        system=None,
        skills=None,
        get_provider_options=None,
        max_steps=5,
        limits=Limits(),
        timings=Timings(),
    )
    given = RunInput(
        messages=[ModelRequest.user_text_prompt("Order milk")],
        model=models.own,
        steps_left_in_turn=25,
        browser_tools={"order": browser_tool("order", None, None)},
        state=PageState.of({"basket": StateEntry(value=[])}, {}),
    )
    return Run(copilot, given, Journal(seen))


def test_a_run_calls_a_server_tool_and_pauses_at_a_browser_tool():
    seen = []

    async def read():
        async for event in run_of(call("stock"), call("order"), seen=seen).events():
            seen.append(event)

    asyncio.run(read())

    kinds = (events.StepStarted, events.ResponseAccepted, str, CallEnded, events.Paused)
    step = [events.StepStarted, events.ResponseAccepted]
    order = [type(each) for each in seen if isinstance(each, kinds)]
    assert order == [*step, str, CallEnded, *step, events.Paused]
    assert [waiting.tool_name for waiting in seen[-1].requests.calls] == ["order"]


def test_stop_ends_the_run_with_an_event():
    async def read():
        run = run_of(["Once", HANG])
        async for event in run.events():
            if isinstance(event, PartStartEvent):
                run.stop()
        return event

    assert asyncio.run(read()) == events.Stopped()


def test_it_imports_nothing_of_a_server_or_the_wire():
    script = "import sys, agentickit_pai.run; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()

    banned = ("starlette.requests", "sse_starlette", "agentickit_pai.wire", "agentickit_pai.http", "pydantic_ai.ui")
    assert "agentickit_pai.run.run" in loaded
    assert [name for name in loaded if name.startswith(banned)] == []
