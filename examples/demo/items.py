"""Starts examples/items. Its replay is scripted: no call or reply here was recorded from a model."""

import os
from importlib import import_module
from typing import Any
from unittest.mock import patch

from alembic import command
from alembic.config import Config
from starlette.types import ASGIApp

from agentickit_pai import create_pilot_handler

from .example import EXAMPLES, Demo, Example
from .replay import Call, Reply, Turn, call


def _create_app(demo: Demo) -> ASGIApp:
    # A DATABASE_URL that is already set belongs to another project, which must not get these tables.
    os.environ.update(DATABASE_URL=f"sqlite:///{demo.data}/items.db", CHATS_URL=f"sqlite:///{demo.data}/chats.db")
    # Alembic also puts the example's folder on the path.
    command.upgrade(Config(EXAMPLES / "items/alembic.ini"), "head")

    def with_our_model(**options: Any) -> ASGIApp:
        options["model"] = demo.model
        return create_pilot_handler(**options)

    # The app takes its model's name from the environment, where a replay cannot go.
    with patch("agentickit_pai.create_pilot_handler", with_our_model):
        return import_module("app.main").app


def _titles(items: list[Any]) -> str:
    return ", ".join(item["title"] for item in items)


def _tell_items(turn: Turn) -> str:
    return f"You have: {_titles(items)}." if (items := turn.results[0]) else "You have no items."


def _change_milk(turn: Turn) -> Reply:
    milk = [item for item in turn.results[0] if item["title"].lower() == "milk"]
    return call("change_item", item_id=milk[0]["id"], title="Oat milk") if milk else 'You have no item called "Milk".'


def _delete_all(turn: Turn) -> Reply:
    return [Call("delete_item", {"item_id": item["id"]}) for item in turn.results[0]] or "You have no items."


EXAMPLE = Example(
    create_app=_create_app,
    script={
        "Add milk, eggs and tea": [
            [Call("create_item", {"title": title}) for title in ("Milk", "Eggs", "Tea")],
            lambda turn: f"I added: {_titles(turn.results)}.",
        ],
        "What is on my list?": [call("list_items"), _tell_items],
        "Make the milk oat milk": [call("list_items"), _change_milk, "It is oat milk now."],
        "Delete everything": [call("list_items"), _delete_all, lambda turn: f"Items deleted: {len(turn.results)}."],
    },
    hint="Create an account with any name, and a password of eight characters or more.",
)
