import os

from fastapi import Depends, FastAPI
from pydantic_ai import Agent

from agentickit_pai import ApiToolset, create_pilot_handler

from .auth import current_user


def add_copilot(app: FastAPI) -> None:
    pilot = create_pilot_handler(
        model=os.environ.get("COPILOT_MODEL"),  # With none, the provider's key that is set decides.
        agent=Agent(toolsets=[ApiToolset(app, include=["items"])]),
        deps=Depends(current_user),
        user=lambda user: user.id,
        chats=os.environ.get("CHATS_URL", "sqlite:///chats.db"),
    )
    app.add_route("/api/pilot", pilot)
