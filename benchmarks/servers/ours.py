"""This endpoint, with its defaults, and a route that counts what it holds."""

import asyncio
import os

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse

from agentickit_pai import create_pilot_handler


async def tasks(_: Request) -> JSONResponse:
    return JSONResponse(len(asyncio.all_tasks()))


app = Starlette()
app.add_route("/", create_pilot_handler(model="openai/synthetic", system="Be brief.", log=os.getenv("LOG", False)))
app.add_route("/tasks", tasks)
