"""The manual's Flask app, with a page. Its stored streams are cut short soon, and at /held the page holds the chat."""

import flask
import pytest

from agentickit_pai import create_pilot_handler

from . import recipes

shop, pages = (recipes.load(file, pytest.MonkeyPatch()) for file in ("shop.py", "flask_pages.py"))
shop.pilot._timings.only_thread = 1
held = create_pilot_handler(model="anthropic/claude-haiku-4-5")

app = shop.app
app.register_blueprint(pages.files)
app.add_url_rule("/api/held", "held", lambda: held.respond(flask.request), methods=["POST"])


@app.get("/", defaults={"attributes": "chats"})
@app.get("/held", defaults={"attributes": "api-url=/api/held"})
def page(attributes):
    flask.session["user"] = "ada"
    return f'<!doctype html><script type="module" src="/static/pilot/pilot.js"></script><pilot-chat {attributes}>'
