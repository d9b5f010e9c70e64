"""The real endpoint with a scripted model, beside the built test page: `python server.py FOLDER PORT`.

A test posts the model's steps to /script, and reads back what the model was shown. It prints its port.
FOLDER has the page in `page/`, and gets the database of /api/chats, the endpoint that stores chats.
Both endpoints are also under /window, where the model's window is small, /steps, where a turn gets one model call,
and /budget, where a user does. Under /guarded, a middleware redirects to a sign-in page once the user has expired.
"""

import asyncio
import json
import logging
import re
import socket
import sys
from collections.abc import AsyncIterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any

import uvicorn
from pydantic import Field
from pydantic_ai import Agent, BinaryContent, ModelHTTPError, ModelMessage, RunContext, ToolReturnPart, UserPromptPart
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.messages import CompactionPart
from pydantic_ai.models.function import AgentInfo, DeltaThinkingPart, DeltaToolCall, FunctionModel
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from agentickit_pai import Limits, Progress, create_pilot_handler


@dataclass
class Script:
    steps: list[list[Any]] = field(default_factory=list)
    summaries: list[list[Any]] = field(default_factory=list)
    gate: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(0))
    prompts: list[dict[str, Any]] = field(default_factory=list)
    refunds: list[int] = field(default_factory=list)
    ratings: list[str] = field(default_factory=list)
    abandoned: int = 0
    fee: int = 10
    is_replaced: bool = False
    loop: asyncio.AbstractEventLoop | None = None

    async def wait(self) -> None:
        await self.gate.acquire()
        # Nothing else will release the runs that a test has left waiting.
        if self.is_replaced:
            self.gate.release()


# A stored run outlives its test, so it keeps the script that its request found and takes no step of the next test's.
request_script: ContextVar[Script] = ContextVar("request_script")


def describe(messages: list[ModelMessage], info: AgentInfo) -> dict[str, Any]:
    parts = [part for message in messages for part in message.parts]
    said = [
        item
        for part in parts
        if isinstance(part, UserPromptPart)
        for item in ([part.content] if isinstance(part.content, str) else part.content)
    ]
    results = [part.model_response_str() for part in parts if isinstance(part, ToolReturnPart)]
    texts = [item for item in said if isinstance(item, str)]
    # A failed call's result is wrapped in JSON, along with the screen that follows it.
    unwrapped = [str(part.content) for part in parts if isinstance(part, ToolReturnPart)]
    screen = re.search(r'^- "screen" \(".*?"\): (".*")$', "\n".join([*texts, *results, *unwrapped]), re.MULTILINE)
    return {
        "screen": json.loads(screen[1]) if screen else "",
        "instructions": info.instructions or "",
        "tools": [tool.name for tool in info.function_tools],
        "user": texts,
        "summaries": [part.content for part in parts if isinstance(part, CompactionPart)],
        "files": [item.media_type for item in said if isinstance(item, BinaryContent)],
        "results": results,
    }


def with_numbers(value: Any, screen: str) -> Any:
    """A `ref` may be a control's name. As in "Lamp > Delete", it may follow a text that comes before the control."""
    match value:
        case {"ref": str(wanted), **others}:
            before, _, name = wanted.rpartition(" > ")
            found = re.search(rf'{re.escape(before)}.*?\[(\d+)\] [\w-]+ "{re.escape(name)}"', screen, re.DOTALL)
            return {**others, "ref": int(found[1]) if found else 0}
        case {"fields": list(fields)}:
            return {**value, "fields": [with_numbers(each, screen) for each in fields]}
        case _:
            return value


async def play(messages: list[ModelMessage], info: AgentInfo) -> AsyncIterator[Any]:
    script = request_script.get()
    prompt = describe(messages, info)
    script.prompts.append(prompt)
    is_summary = any(text.startswith(("<conversation>", "<earlier_notes>")) for text in prompt["user"][:1])
    steps, otherwise = (script.summaries, "Notes.") if is_summary else (script.steps, "All done.")
    for index, piece in enumerate(steps.pop(0) if steps else [otherwise]):
        match piece:
            case {"think": text}:
                yield {index: DeltaThinkingPart(content=text)}
            case {"call": name, "input": arguments}:
                yield {index: DeltaToolCall(name, json.dumps(with_numbers(arguments, prompt["screen"])))}
            case {"call": name, "pieces": pieces}:
                yield {index: DeltaToolCall(name)}
                for text in pieces:
                    if isinstance(text, str):
                        yield {index: DeltaToolCall(json_args=text)}
                    else:
                        await script.wait()
            case {"fail": status}:
                raise ModelHTTPError(status, "scripted")
            case {"wait": _}:
                try:
                    await script.wait()
                except asyncio.CancelledError:
                    script.abandoned += 1
                    raise
            case _:
                yield piece


agent = Agent(FunctionModel(stream_function=play), deps_type=str)


@agent.tool
async def search_trains(ctx: RunContext[str], destination: str) -> list[str]:
    await ctx.emit(Progress(message="Asking 2 of 5 operators", fraction=0.4))
    await request_script.get().wait()
    return [f"08:25 to {destination}"]


@agent.tool_plain(requires_approval=True, metadata={"editable": ["amount"]})
def refund_ticket(ticket: int, amount: Annotated[float, Field(gt=0, le=1000)]) -> str:
    """Pay a ticket's price back to the traveller."""
    request_script.get().refunds.append(ticket)
    return f"Refunded {amount}."


def refund_slowly(ticket: int) -> str:
    """Pay a ticket's price back, once the bank answers."""
    script = request_script.get()
    script.refunds.append(ticket)
    assert script.loop
    asyncio.run_coroutine_threadsafe(script.wait(), script.loop).result()
    return "The bank has paid."


agent.tool_plain(requires_approval=True)(refund_slowly)
agent.tool_plain(name="refund_unasked")(refund_slowly)


@agent.tool_plain
def find_booking(code: str) -> str:
    raise ToolFailed("Item not found") if code.isalpha() else HTTPException(404, f"No booking {code}.")


def quote(_: RunContext[str], seat: str) -> dict[str, Any]:
    return {"before": {"seat": "4A", "fee": 0}, "after": {"seat": seat, "fee": request_script.get().fee}}


@agent.tool_plain(requires_approval=True, metadata={"preview": quote})
def change_seat(seat: str) -> str:
    """Move the traveller to another seat."""
    return f"Moved to {seat} for {request_script.get().fee}."


def signed_in(request: Request) -> str:
    user = request.cookies.get("user") or request.headers.get("authorization", "").removeprefix("Bearer ")
    if "expired" in request.cookies:
        raise HTTPException(int(request.cookies["expired"]), "Could not validate credentials")
    if not user.startswith("traveller"):
        raise HTTPException(401, "Sign in to use the assistant.")
    return user


async def load(request: Request) -> Response:
    replaced, app.state.script = app.state.script, Script(await request.json(), loop=asyncio.get_running_loop())
    replaced.is_replaced = True
    replaced.gate.release()
    return Response()


async def load_summaries(request: Request) -> Response:
    app.state.script.summaries = await request.json()
    return Response()


async def report(_: Request) -> Response:
    script: Script = app.state.script
    return JSONResponse({name: getattr(script, name) for name in ("prompts", "refunds", "ratings", "abandoned")})


async def release(_: Request) -> Response:
    app.state.script.gate.release()
    return Response()


async def set_fee(request: Request) -> Response:
    app.state.script.fee = await request.json()
    return Response()


def keep_rating(event: dict[str, Any]) -> None:
    if event["kind"] == "rating":
        app.state.script.ratings.append(event["message"])


def endpoints(database: str, limits: Limits) -> list[Route]:
    handler = partial(
        create_pilot_handler,
        agent=agent,
        deps=signed_in,
        user=lambda name: name,
        limits=limits,
        on_log_event=keep_rating,
        load_pilot_protocol=False,
    )
    return [
        Route("/api/pilot", handler()),
        Route("/api/chats", handler(chats=f"sqlite:///{sys.argv[1]}/{database}.db")),
    ]


app = Starlette(
    routes=[
        *endpoints("chats", Limits()),
        Mount("/window", routes=endpoints("window", Limits(context_tokens=8_000))),
        Mount("/steps", routes=endpoints("steps", Limits(steps_per_turn=1))),
        Mount("/budget", routes=endpoints("budget", Limits(tokens_per_day=1))),
        Mount("/guarded", routes=endpoints("guarded", Limits())),
        Route("/sign-in", lambda _: HTMLResponse("<h1>Sign in</h1>")),
        Route("/summaries", load_summaries, methods=["POST"]),
        Route("/script", load, methods=["POST"]),
        Route("/script", report),
        Route("/fee", set_fee, methods=["POST"]),
        Route("/release", release, methods=["POST"]),
        Mount("/", StaticFiles(directory=f"{sys.argv[1]}/page", html=True)),
    ]
)
app.state.script = Script()


async def scripted_app(scope: Scope, receive: Receive, send: Send) -> None:
    request_script.set(app.state.script)
    is_guarded = scope["type"] == "http" and scope["path"].startswith("/guarded")
    sign_in_page = is_guarded and Request(scope).cookies.get("expired")
    await (RedirectResponse(sign_in_page, 302) if sign_in_page else app)(scope, receive, send)


if __name__ == "__main__":
    # The stacks of failures that a test asked for would bury the one that it did not.
    logging.getLogger("agentickit_pai").addFilter(lambda record: "scripted" not in logging.Formatter().format(record))
    listener = socket.create_server(("127.0.0.1", int(sys.argv[2])))
    print(listener.getsockname()[1], flush=True)
    # An idle connection stays open, since a test's next request could cross with its closing and be reset.
    config = uvicorn.Config(scripted_app, log_level="warning", timeout_keep_alive=86_400, timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])
