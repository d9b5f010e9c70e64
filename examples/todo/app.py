"""The todo app's server. After `npm run build`, run it with `uvicorn --factory app:create_app`."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from pydantic_ai import Agent
from pydantic_ai.models import Model

from agentickit_pai import LiveTail, create_pilot_handler

HERE = Path(__file__).resolve().parent


class Contact(BaseModel):
    name: str
    email: str
    message: str


def create_app(model: str | Model | None = None) -> FastAPI:
    """With no model, the first provider key in the environment chooses one."""
    # These stand in for your database.
    members: set[str] = set()
    inbox: list[Contact] = []

    # The todos, the form and the preferences live in the page, which brings its own tools for them.
    agent = Agent(instructions="You are the copilot of a todo app. Be brief.")

    @agent.tool_plain(requires_approval=True)
    def share_list(email: str) -> str:
        """Share the todo list with someone."""
        members.add(email)
        return f"The list is shared with {email}."

    tail = LiveTail()
    pilot = create_pilot_handler(model=model, agent=agent, pilot=HERE / "../../skills", on_log_event=tail.publish)

    app = FastAPI()
    app.add_route("/api/pilot", pilot)
    app.add_route("/api/pilot/log", tail)  # It shows every user's chat: guard it or drop it before you deploy.

    @app.get("/api/members")
    def list_members() -> list[str]:
        return sorted(members)

    @app.post("/api/contact", status_code=204)
    def receive(contact: Contact) -> None:
        inbox.append(contact)

    app.mount("/", StaticFiles(directory=HERE / "dist", html=True, check_dir=False))
    return app
