"""The Python peer: pydantic-ai's own adapter, the page's tools as external ones, and its state as instructions."""

import json
import os

from pydantic_ai import Agent, DeferredToolRequests, ExternalToolset, ToolDefinition
from pydantic_ai.ui.vercel_ai import VercelAIAdapter
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response

if os.getenv("LOGFIRE"):
    import logfire

    logfire.configure(send_to_logfire=False, console=False)
    logfire.instrument_pydantic_ai()

model = os.getenv("PASSED_MODEL", "openai-chat:synthetic")
agent = Agent(model, instructions="Be brief.", output_type=[str, DeferredToolRequests])


async def chat(request: Request) -> Response:
    page = await request.json()
    toolset = ExternalToolset[None](
        [
            ToolDefinition(name=name, description=tool["description"], parameters_json_schema=tool["inputSchema"])
            for name, tool in page["tools"].items()
        ]
    )
    return await VercelAIAdapter[None, str | DeferredToolRequests].dispatch_request(
        request, agent=agent, sdk_version=6, toolsets=[toolset], instructions=json.dumps(page["context"])
    )


app = Starlette()
app.add_route("/", chat, methods=["POST"])
