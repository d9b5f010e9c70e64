"""An app's own agent behind a page."""

import asyncio
import json
import sys
from datetime import date
from pathlib import Path

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent, BinaryContent, DeferredToolRequests, FunctionToolset, ModelRetry, RunContext, ToolReturn
from pydantic_ai.capabilities import ProcessHistory
from pydantic_ai.mcp import MCPToolset, StdioTransport
from pydantic_ai.models.test import TestModel
from pydantic_ai.ui.vercel_ai.response_types import SourceUrlChunk

from agentickit_pai import Progress
from tests.support.providers import Answer, Call
from tests.support.wire import ADD_TODO, assistant, frames, post, stored_call, text_of, user

TODOS = {"tools": {"add_todo": ADD_TODO}, "results": {"add_todo": "added"}}


def results(provider):
    return [message["content"] for message in provider.last["messages"] if message["role"] == "tool"]


async def stock(ctx: RunContext, item: str):
    return f"3 {item} for {ctx.deps}"


@pytest.mark.parametrize("order", [1, -1], ids=["server-first", "browser-first"])
def test_server_and_browser_tools_share_a_step_and_their_results_stay(order, provider, endpoint, any_page):
    calls = [Call("stock", {"item": "pears"}), Call("add_todo", {"text": "pears"})][::order]
    provider.will(Answer(*calls), "Done.", "Three.")
    url = endpoint(agent=Agent(toolsets=[FunctionToolset([stock])]), deps=lambda request: "user-7")

    chat = any_page(url, **TODOS).say("Go").say("How many?")

    assert (chat.ran, chat.errors, chat.text) == ([["add_todo", {"text": "pears"}]], [], "Three.")
    assert results(provider) == ["3 pears for user-7", "added"][::order]


def test_an_mcp_servers_tool_runs_beside_a_browser_tool(provider, endpoint, page):
    server = StdioTransport(sys.executable, [str(Path(__file__).with_name("mcp_server.py"))], keep_alive=False)
    # The default of five seconds is too short for Python to start on a busy machine.
    toolset = MCPToolset(server, init_timeout=60)
    provider.will(Answer(Call("multiply", {"a": 6, "b": 7}), Call("add_todo", {"text": "sum"})), "42.")

    chat = page(endpoint(agent=Agent(toolsets=[toolset])), **TODOS).say("Go")

    assert (chat.errors, chat.text, results(provider)) == ([], "42.", ["42", "added"])


def test_system_prompts_and_capabilities_apply_to_every_request(provider, endpoint):
    agent = Agent(system_prompt="Be formal.", capabilities=[ProcessHistory(lambda messages: messages[-1:])])
    provider.will("Yes.")

    post(endpoint(agent=agent, system="Be brief."), user("Old"), assistant("Older"), user("New"))

    system, question = [message["content"] for message in provider.last["messages"]]
    assert ("Be formal." in system, "Be brief." in system, question) == (True, True, "New")


def test_the_agent_is_not_modified(provider, endpoint):
    agent = Agent(tools=[stock])
    provider.will("Hello.")
    post(endpoint(agent=agent, system="Be brief."), tools={"add_todo": ADD_TODO})

    model = TestModel(call_tools=[])
    asyncio.run(agent.run("Hi", model=model))

    assert [tool.name for tool in model.last_model_request_parameters.function_tools] == ["stock"]
    assert (agent.model, agent.output_type, model.last_model_request_parameters.instruction_parts) == (None, str, None)


def test_an_agent_that_cannot_work_here_is_refused_with_the_remedy(handler):
    class Invoice(BaseModel):
        total: int

    validated = Agent()
    validated.output_validator(lambda text: text)

    with pytest.raises(ValueError, match="output_type=str"):
        handler(agent=Agent(output_type=Invoice))
    with pytest.raises(ValueError, match=r"output_type=\[str, DeferredToolRequests\]"):
        handler(agent=validated)


def test_a_pydantic_ai_that_hides_output_validators_costs_one_warning(provider, endpoint, monkeypatch, caplog):
    agent = Agent()
    with monkeypatch.context() as renamed:
        renamed.delattr(agent, "_output_validators")
        url = endpoint(agent=agent)
    provider.will("One.", "Two.")

    assert [text_of(post(url)), text_of(post(url))] == ["One.", "Two."]
    (warning,) = caplog.messages
    assert "output_type=[str, DeferredToolRequests]" in warning


def test_an_output_validator_can_send_the_model_back(provider, endpoint, page):
    agent = Agent(output_type=[str, DeferredToolRequests])

    @agent.output_validator
    def be_polite(text):
        if text == "No. ":
            raise ModelRetry("Be polite.")
        return text

    provider.will("No. ", Call("add_todo", {"text": "milk"}), "Gladly.")

    chat = page(endpoint(agent=agent), **TODOS).say("Add milk")

    assert (chat.errors, len(chat.ran), chat.parts[-1]["text"]) == ([], 1, "Gladly.")


def test_a_page_tool_may_not_take_a_server_tools_name(provider, endpoint):
    response = post(endpoint(agent=Agent(tools=[stock])), tools={"stock": {}})

    assert (response.status_code, provider.received) == (400, [])
    assert response.json()["error"]["issues"][0]["path"] == "tools.stock"


def crash():
    raise RuntimeError("No row for hunter2")


def fail_validation():
    class Row(BaseModel):
        total: int

    Row(total="hunter2")


@pytest.mark.parametrize("tool", [crash, fail_validation])
def test_a_tool_that_crashes_ends_its_call_and_leaks_nothing(tool, provider, endpoint, caplog):
    provider.will(Call(tool.__name__), "Sorry.")

    response = post(endpoint(agent=Agent(tools=[tool])))

    assert text_of(response) == "Sorry."
    assert [frame["errorText"] for frame in frames(response) if "errorText" in frame] == [
        "The tool failed on the server."
    ]
    assert "hunter2" not in response.text + json.dumps(provider.last)
    assert "hunter2" in caplog.text


def test_a_result_that_is_not_plain_json_reaches_the_page(provider, endpoint, page):
    def report():
        return {"day": date(2026, 1, 2), "mean": float("nan"), "tags": {"a"}}

    provider.will(Call("report"), "Done.")

    chat = page(endpoint(agent=Agent(tools=[report]))).say("Go")

    assert (chat.errors, chat.calls[0]["output"]) == ([], {"day": "2026-01-02", "mean": None, "tags": ["a"]})


def test_a_source_from_a_server_tool_does_not_stall_a_waiting_page(provider, endpoint, any_page):
    def look_up():
        return ToolReturn("Found.", metadata=[SourceUrlChunk(source_id="1", url="https://docs.example/a")])

    provider.will(Answer(Call("add_todo", {"text": "read"}), Call("look_up")), "Done.")

    chat = any_page(endpoint(agent=Agent(tools=[look_up])), **TODOS).say("Go")

    assert (chat.errors, chat.text) == ([], "Done.")
    assert "source-url" in [part["type"] for part in chat.parts]


@pytest.mark.parametrize("beside", [[], [Call("add_todo", {"text": "look"})]], ids=["alone", "beside-a-browser-tool"])
def test_what_a_tool_encloses_stays_in_the_chat(beside, provider, endpoint, any_page):
    def chart():
        return ToolReturn("Drawn.", content=["The chart:", BinaryContent(b"dots", media_type="image/png")])

    provider.will(Answer(*beside, Call("chart")), "Rising.", "Blue.")

    chat = any_page(endpoint(agent=Agent(tools=[chart])), **TODOS).say("Go").say("Its colour?")

    assert (chat.errors, chat.text) == ([], "Blue.")
    enclosed = [
        {"type": "text", "text": "The chart:"},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,ZG90cw=="}},
    ]
    assert [asked.body["messages"][3 + len(beside)]["content"] for asked in provider.received[1:]] == [enclosed] * 2


@pytest.mark.parametrize("data", [5, [{"type": "file", "url": "http://127.0.0.1:1/a.png", "mediaType": "image/png"}]])
def test_an_enclosure_that_the_page_edited_is_trusted_no_more_than_a_message(data, provider, endpoint):
    provider.will("Hello.")
    edited = assistant(stored_call(input={}, output="Drawn."), {"type": "data-pilot-enclosure", "data": data})

    assert text_of(post(endpoint(), user("Go"), edited)) == "Hello."
    assert "a.png" not in json.dumps(provider.last)


@pytest.fixture
def slow_agent():
    async def export(ctx: RunContext):
        await ctx.emit(Progress(message="Half way", fraction=0.5))
        await asyncio.sleep(0.3)
        return "Exported."

    return Agent(tools=[export])


def test_progress_is_shown_and_not_stored(provider, endpoint, any_page, slow_agent):
    provider.will(Call("export", id="c1"), "Done.")

    chat = any_page(endpoint(agent=slow_agent)).say("Go")

    assert [part["data"] for part in chat.data] == [{"toolCallId": "c1", "message": "Half way", "fraction": 0.5}]
    assert chat.calls[0]["output"] == "Exported."
    assert "Half way" not in json.dumps(chat.messages)


def test_a_slow_tool_keeps_the_connection_alive(provider, endpoint, slow_agent, timings):
    timings.status_hold = 0.05
    timings.keep_alive = 0.05
    provider.will(Call("export"), "Done.")

    stream = post(endpoint(agent=slow_agent)).text

    assert ": waiting" in stream[stream.index("Half way") : stream.index("Exported.")]
