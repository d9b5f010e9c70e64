"""The todo app's server. After `npm run build`, run it with `uvicorn --factory examples.todo.app:create_app`."""

import secrets
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from pydantic import AfterValidator, EmailStr
from pydantic_ai import Agent, RunContext
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.models import Model
from starlette.types import Receive, Scope, Send

from agentickit_pai import LiveTail, create_pilot_handler

from .database import Database, Member, Message

HERE = Path(__file__).resolve().parent
DATABASE = HERE / "todo.db"
YEAR = 365 * 24 * 60 * 60

# A tool's arguments are validated before the user is asked, so a mistake goes back to the model.
Email = Annotated[EmailStr, AfterValidator(str.lower)]


def cookie_name(request: Request) -> str:
    # All ports share a host's cookies, but each has its own localStorage, and so its own todos.
    return f"visitor-{request.url.port}"


def visitor(request: Request) -> str:
    """Your own sign-in goes here."""
    if not (name := request.cookies.get(cookie_name(request))):
        raise HTTPException(401, "This app needs its cookie. Reload the page.")
    return name


def create_agent(database: Database) -> Agent[str, str]:
    """The todos, the form and the preferences live in the page, which brings its own tools for them."""
    agent = Agent(deps_type=str, instructions="You are the copilot of a todo app. Be brief.")

    @agent.tool(requires_approval=True, metadata={"editable": ["can_edit"]})
    def share_list(ctx: RunContext[str], email: Email, can_edit: bool) -> str:
        """Share the todo list with someone."""
        database.share(ctx.deps, Member(email=email, can_edit=can_edit))
        return f"The list is shared with {email}, who can {'edit' if can_edit else 'only view'} it."

    def check_member(ctx: RunContext[str], email: str) -> None:
        if all(member.email != email for member in database.members(ctx.deps)):
            raise ToolFailed(f"The list is not shared with {email}.")

    @agent.tool(requires_approval=True, args_validator=check_member)
    def unshare_list(ctx: RunContext[str], email: Email) -> str:
        """Stop sharing the todo list with someone."""
        database.unshare(ctx.deps, email)
        return f"The list is no longer shared with {email}."

    return agent


def create_app(model: str | Model | None = None, file: Path = DATABASE) -> FastAPI:
    """With no model, the first provider key in the environment chooses one."""
    database = Database(file)

    # A tail shows its readers all that it is given, so each visitor has their own. `read_log` picks it by their cookie.
    tails: defaultdict[str, LiveTail] = defaultdict(lambda: LiveTail(allow=lambda _: True))

    def write_log(event: dict[str, Any]) -> None:
        # A request with an `op` starts no run. It lists or opens chats, for instance.
        if not (event["kind"] == "done" and "op" in event):
            tails[event.get("user", "")].publish(event)

    async def read_log(scope: Scope, receive: Receive, send: Send) -> None:
        await tails[visitor(Request(scope))](scope, receive, send)

    pilot = create_pilot_handler(
        model=model,
        agent=create_agent(database),
        pilot=HERE / "../../skills",
        deps=visitor,
        user=lambda name: name,
        chats=f"sqlite:///{file}.chats",
        on_log_event=write_log,
    )

    app = FastAPI()
    app.add_route("/api/pilot", pilot)
    app.mount("/api/log", read_log)  # It shows stacks, and keeps every visitor's tail: drop it before you deploy.
    app.mount("/assets", StaticFiles(directory=HERE / "dist/assets", check_dir=False))

    @app.get("/")
    def show_page(request: Request) -> FileResponse:
        page, name = FileResponse(HERE / "dist/index.html", headers={"cache-control": "no-cache"}), cookie_name(request)
        page.set_cookie(name, request.cookies.get(name) or secrets.token_urlsafe(), max_age=YEAR, httponly=True)
        return page

    @app.get("/api/members")
    def list_members(request: Request) -> list[Member]:
        return database.members(visitor(request))

    @app.delete("/api/members", status_code=204)
    def remove_member(request: Request, email: str) -> None:
        database.unshare(visitor(request), email)

    @app.post("/api/contact", status_code=204)
    def receive_message(request: Request, message: Message) -> None:
        database.receive(visitor(request), message)

    return app
