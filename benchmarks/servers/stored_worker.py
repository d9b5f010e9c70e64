"""One of several workers that share PostgreSQL and Redis. Its tools write down each run as it starts."""

import asyncio
import logging
import os
from pathlib import Path

from pydantic_ai import Agent, RunContext

from agentickit_pai import create_pilot_handler

agent = Agent[str](deps_type=str)


async def work(ctx: RunContext[str], title: str, rank: int) -> str:
    with Path(os.environ["RUNS"]).open("a") as runs:  # noqa: ASYNC230
        runs.write(f"{ctx.tool_name} {title}\n")
    await asyncio.sleep(0.15)
    return "Done."


agent.tool(name="mail")(work)
agent.tool(name="pay", requires_approval=True)(work)

# The outages are made on purpose.
logging.getLogger("agentickit_pai").addFilter(
    lambda record: not any(words in record.getMessage() for words in ("cannot reach its store", "Redis failed"))
)

app = create_pilot_handler(
    model="openai/synthetic",
    agent=agent,
    deps=lambda request: request.headers["x-chat"],
    user=lambda name: name,
    chats=os.environ["CHATS"],
    redis=os.environ["REDIS"],
)
