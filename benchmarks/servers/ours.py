"""This endpoint, with its defaults, and a route that counts what it holds."""

import asyncio
import os

from pydantic_ai.models import infer_model
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse

from agentickit_pai import Limits, create_pilot_handler


async def tasks(_: Request) -> JSONResponse:
    return JSONResponse(len(asyncio.all_tasks()))


if os.getenv("LOGFIRE"):
    import logfire

    logfire.configure(send_to_logfire=False, console=False)
    logfire.instrument_pydantic_ai()

pilot = create_pilot_handler(
    model=infer_model(passed) if (passed := os.getenv("PASSED_MODEL")) else os.getenv("MODEL", "openai/synthetic"),
    pilot=os.getenv("SKILLS"),
    system="Be brief.",
    log=os.getenv("LOG", False),
    chats=os.getenv("CHATS"),
    user=lambda _: "ada",
    limits=Limits(context_tokens=int(os.environ["WINDOW"])) if "WINDOW" in os.environ else Limits(),
)
app = Starlette()
app.add_route("/", pilot)
app.add_route("/tasks", tasks)
