"""One of several workers, with a tool that needs approval and a shared Redis."""

import os
from pathlib import Path

from pydantic_ai import Agent, RunContext

from agentickit_pai import create_pilot_handler

agent = Agent[str](deps_type=str)


@agent.tool(requires_approval=True)
def pay(ctx: RunContext[str], title: str, rank: int) -> str:
    with Path(os.environ["PAYMENTS"]).open("a") as payments:
        payments.write(f"{ctx.deps}\n")
    return "Paid."


app = create_pilot_handler(
    model="openai/synthetic", agent=agent, deps=lambda request: request.headers["x-chat"], redis=os.environ["REDIS"]
)
