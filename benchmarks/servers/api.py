"""A FastAPI app of `OPERATIONS` operations, whose copilot's `TOOLS` are `generated` from them or `written` out."""

import os
import time
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Depends, FastAPI
from fastapi.security import OAuth2PasswordBearer
from pydantic import BaseModel, create_model
from pydantic_ai import Agent, FunctionToolset, RunContext

from agentickit_pai import ApiToolset, create_pilot_handler


class Draft(BaseModel):
    title: str
    rank: int = 0
    note: str | None = None
    tags: list[str] = []


class Record(Draft):
    id: int
    owner: str


class Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        start = time.process_time()
        document = super().openapi()
        readings.append(time.process_time() - start)
        return document


async def current_user(token: Annotated[str | None, Depends(OAuth2PasswordBearer("token", auto_error=False))]) -> str:
    return token or "ada"


async def list_records(user: Annotated[str, Depends(current_user)], title: str, rank: int = 0) -> list[Record]:
    return [Record(id=number, owner=user, title=title, rank=rank) for number in range(10)]


async def list_tool(ctx: RunContext[str], title: str, rank: int = 0) -> list[Record]:
    return await list_records(ctx.deps, title, rank)


def add_region(number: int) -> None:
    """Each region has a model of its own, so that the document grows as a real one does."""

    async def add_record(user: Annotated[str, Depends(current_user)], draft: Draft) -> Record:
        return Record(id=1, owner=user, **draft.model_dump())

    async def add_tool(ctx: RunContext[str], draft: Draft) -> Record:
        return await add_record(ctx.deps, draft)

    add_record.__annotations__["draft"] = create_model(f"Draft{number}", __base__=Draft)
    add_operation("GET", "list", number, list_records, list_tool)
    add_operation("POST", "add", number, add_record, add_tool)


def add_operation(method: str, verb: str, region: int, route: Callable[..., Any], tool: Callable[..., Any]) -> None:
    name, summary = f"{verb}_{region}", f"{verb.title()} records in region {region}"
    app.add_api_route(f"/regions/{region}/records", route, methods=[method], operation_id=name, summary=summary)
    if is_written:
        written.add_function(tool, name=name, description=summary, requires_approval=method == "POST")


readings: list[float] = []
"""The CPU seconds that FastAPI took, each time that it was asked for its document."""
app, written, is_written = Api(), FunctionToolset[str](), os.environ["TOOLS"] == "written"
agent = Agent[str](deps_type=str, toolsets=[written if is_written else ApiToolset(app, include=["* /regions/*"])])
# The router tries its routes in order, and that is the app's own cost, so the routes that are measured come first.
app.add_route("/", create_pilot_handler(model="openai/synthetic", agent=agent, deps=Depends(current_user)))
app.add_api_route("/readings", lambda: readings)
for region in range(int(os.environ["OPERATIONS"]) // 2):
    add_region(region)
