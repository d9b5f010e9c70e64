"""`agentickit-pai tools`."""

import json
import sys

import pytest
from inline_snapshot import snapshot

from tests.skills.folders import run

SHOP = '''
from fastapi import FastAPI, Request
from pydantic import BaseModel
from pydantic_ai import Agent

from agentickit_pai import ApiToolset, create_pilot_handler

app = FastAPI()
agent = Agent("test", toolsets=[ApiToolset(app, include=INCLUDE, unasked=["search"]).filtered(lambda *_: True)])
pilot = create_pilot_handler(agent=agent)

class Login(BaseModel):
    password: str

@agent.tool_plain(requires_approval=True)
def refund(order: int):
    """Send money back."""

app.get("/items", operation_id="items", summary="List \\x1b[2Jitems")(lambda skip: [])
app.post("/search", operation_id="search", summary="SearchAllItems")(lambda: [])
app.delete("/items/{id}", operation_id="delete_item", summary="Delete an item")(lambda id: None)

@app.post("/login")
def login(login: Login): ...

@app.post("/api/pilot")
async def chat(request: Request): ...
'''


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DJANGO_SETTINGS_MODULE", raising=False)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield lambda include: (tmp_path / "listed_shop.py").write_text(SHOP.replace("INCLUDE", repr(include)))
    sys.modules.pop("listed_shop", None)


def test_it_lists_what_is_offered_what_asks_and_what_was_left_out(shop):
    shop(["*"])
    assert run("tools", "listed_shop:pilot").output == snapshot("""\
refund       asks                      Send money back.
items        runs  GET /items          List  [2Jitems
search       runs  POST /search        Search all items
delete_item  asks  DELETE /items/{id}  Delete an item

Left out:
POST /api/pilot  It is the assistant's own route.
POST /login      It requires a password.

A FilteredToolset may change some of these for each request.
""")


def test_it_prints_one_tool_as_the_model_is_shown_it(shop):
    shop(["*"])
    assert json.loads(run("tools", "listed_shop:pilot", "items").output)["parameters"]["required"] == ["skip"]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("listed_shop:pilot", "`include` has 'itmes', which matches no operation. Did you mean 'items'"),
        ("listed_shop:app", "is a FastAPI, not what create_pilot_handler returns"),
        ("listed_shop:none", 'Attribute "none" not found'),
        ("listed_shop", "must be in format"),
    ],
)
def test_a_mistake_is_said_in_one_line(shop, target, message):
    shop(["itmes"])
    result = run("tools", target)
    assert (result.exit_code, message in result.output, result.output.count("\n")) == (1, True, 1)
