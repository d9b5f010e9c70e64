from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from . import auth, items
from .copilot import add_copilot

# An operation's id is the name of its tool. By default it would be `list_items_api_items_get`.
app = FastAPI(title="Items", generate_unique_id_function=lambda route: route.name)
app.include_router(auth.router, prefix="/api")
app.include_router(items.router, prefix="/api")
add_copilot(app)
app.mount("/", StaticFiles(directory=Path(__file__).parents[1] / "dist", html=True))
