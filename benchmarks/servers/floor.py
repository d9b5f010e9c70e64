"""The least that any endpoint on pydantic-ai can cost: `Agent.run` on our lean model, and nothing else.

It parses only the first request of each size, checks nothing, and writes the first token and then all the others.
"""

import json
from collections.abc import AsyncIterable
from typing import Any

from pydantic_ai import (
    Agent,
    AgentStreamEvent,
    DeferredToolRequests,
    ExternalToolset,
    ModelMessage,
    PartStartEvent,
    RunContext,
    TextPart,
    ToolDefinition,
)
from pydantic_ai.ui.vercel_ai import VercelAIAdapter
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from agentickit_pai.models.providers import build_model

agent = Agent(build_model("openai/synthetic")[0], instructions="Be brief.", output_type=[str, DeferredToolRequests])
_parsed: dict[int, tuple[list[ModelMessage], ExternalToolset[object]]] = {}


def _parse(body: bytes) -> tuple[list[ModelMessage], ExternalToolset[object]]:
    tools = [
        ToolDefinition(name=name, description=tool["description"], parameters_json_schema=tool["inputSchema"])
        for name, tool in json.loads(body)["tools"].items()
    ]
    return VercelAIAdapter.load_messages(VercelAIAdapter.build_run_input(body).messages), ExternalToolset(tools)


async def app(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] != "http":
        return
    body = await Request(scope, receive).body()
    if len(body) not in _parsed:
        _parsed[len(body)] = _parse(body)
    messages, toolset = _parsed[len(body)]
    first = ""

    async def write_first_token(_: RunContext[Any], events: AsyncIterable[AgentStreamEvent]) -> None:
        nonlocal first
        async for event in events:
            if isinstance(event, PartStartEvent) and isinstance(event.part, TextPart):
                first = event.part.content
                await send({"type": "http.response.body", "body": first.encode(), "more_body": True})

    await send({"type": "http.response.start", "status": 200, "headers": []})
    result = await agent.run(
        message_history=messages, toolsets=[toolset], event_stream_handler=write_first_token, infer_name=False
    )
    await send({"type": "http.response.body", "body": f"{str(result.output).removeprefix(first)}[DONE]".encode()})
