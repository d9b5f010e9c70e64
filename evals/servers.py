"""The two servers that are compared. Both have the same model, prompt, server tools and skills."""

import json
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from pydantic_ai import Agent, AgentRunResult, DeferredToolRequests, ExternalToolset, ToolDefinition
from pydantic_ai.ui.vercel_ai import VercelAIAdapter
from pydantic_ai.ui.vercel_ai.response_types import BaseChunk, MessageMetadataChunk
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from agentickit_pai import Limits, create_pilot_handler
from agentickit_pai.models.providers import build_model
from agentickit_pai.testing import Page

SYSTEM = "You are the assistant in a web app."
_SKILLS = Path(__file__).with_name("pilot")
# A local model on a small machine can take minutes over its first prompt.
LIMITS = Limits(first_event_seconds=600)
_ORDERS = {1041: "shipped, and arrives on Thursday", 1077: "delayed at customs", 1102: "cancelled"}


def open_page(model: str) -> Page:
    return Page(create_pilot_handler(model=model, agent=_agent(), system=SYSTEM, pilot=_SKILLS, limits=LIMITS))


def open_bare(model: str) -> Page:
    """pydantic-ai's own adapter, with the page's tools as external ones, and skills and state in the system prompt."""
    agent, (built, _) = _agent(), build_model(model)
    skills = [path.read_text().partition("---\n\n")[2].strip() for path in sorted(_SKILLS.glob("skills/*/SKILL.md"))]

    async def chat(request: Request) -> Response:
        page = await request.json()
        tools = [
            ToolDefinition(name=name, description=tool["description"], parameters_json_schema=tool["inputSchema"])
            for name, tool in page["tools"].items()
            if name != "inspect_context"
        ]
        so_far = page["messages"][-1].get("metadata", {}).get("usage", {})

        async def report_usage(result: AgentRunResult[Any]) -> AsyncIterator[BaseChunk]:
            used = {"inputTokens": result.usage.input_tokens, "outputTokens": result.usage.output_tokens}
            usage = {name: count + so_far.get(name, 0) for name, count in used.items()}
            yield MessageMetadataChunk(message_metadata={"usage": usage})

        return await VercelAIAdapter[object, str | DeferredToolRequests].dispatch_request(
            request,
            agent=agent,
            model=built,
            sdk_version=6,
            toolsets=[ExternalToolset[object](tools)],
            instructions=[SYSTEM, *skills, f"Current UI state: {json.dumps(page['context'])}"],
            on_complete=report_usage,
        )

    return Page(Starlette(routes=[Route("/api/pilot", chat, methods=["POST"])]))


def _agent() -> Agent[object, str | DeferredToolRequests]:
    agent = Agent[object, str | DeferredToolRequests](
        output_type=[str, DeferredToolRequests], model_settings={"temperature": 0}
    )

    @agent.tool_plain
    def order_status(order: int) -> str:
        """Look up where an order is."""
        return f"Order {order} is {_ORDERS.get(order, 'unknown')}."

    @agent.tool_plain(requires_approval=True)
    def refund_order(order: int) -> str:
        """Refund an order."""
        return f"Order {order} is refunded."

    return agent
