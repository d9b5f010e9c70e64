"""Starts examples/django. Its replay is scripted: no call or reply here was recorded from a model."""

# Django ships no type annotations.
# pyright: basic

import os
import re
import sys
from io import StringIO
from typing import Any

from agentickit_pai_widget.templatetags import pilot
from django import template
from django.conf import settings
from django.contrib.staticfiles.handlers import ASGIStaticFilesHandler
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.urls import get_resolver

from .example import EXAMPLES, Demo, Example
from .replay import Reply, Turn, call

_ASSIGN = "Assign the VPN ticket to grace"
_MOST_STEPS = 6

register = template.Library()
register.tags.update(pilot.register.tags)


@register.simple_tag(takes_context=True)
def pilot_chat(context: template.Context, **attributes: Any) -> str:
    """Takes the place of the widget's tag, to open the chat with the demo's notice and suggestions."""
    demo: Demo = settings.DEMO
    is_admin = attributes.get("api_url") == "admin-chat"
    attributes["suggestions"] = [text for text in demo.suggestions if (text == _ASSIGN) == is_admin]
    if demo.is_replay:
        attributes |= {"keep_suggestions": True, "labels": {"inputPlaceholder": "Choose a suggestion above"}}
    return pilot.pilot_chat(context, notice=demo.notice, default_open=True, **attributes)


def _create_app(demo: Demo) -> Any:
    sys.path.insert(0, str(EXAMPLES / "django"))
    os.environ.update(DJANGO_SETTINGS_MODULE="desk.settings", DESK_DEBUG="1", DESK_DATA=str(demo.data))
    settings.DEMO, settings.PILOT_MODEL = demo, demo.model
    settings.TEMPLATES[0]["OPTIONS"]["libraries"] = {"pilot": __name__}
    app = ASGIStaticFilesHandler(get_asgi_application())
    # This makes the handlers now, so that a model which cannot be used stops the start.
    get_resolver().check()
    call_command("migrate", verbosity=0)
    call_command("add_demo_user", stdout=StringIO())
    return app


def _open_tickets(turn: Turn) -> list[Any]:
    return [ticket for ticket in turn.results[0] if not ticket["is_closed"]]


def _tell_open(turn: Turn) -> str:
    lines = [f"- {ticket['title']}" for ticket in _open_tickets(turn)]
    return "\n".join(["These are still open:", "", *lines]) if lines else "You have no open tickets."


def _close_oldest(turn: Turn) -> Reply:
    numbers = [ticket["id"] for ticket in _open_tickets(turn)]
    return call("close_ticket", number=min(numbers)) if numbers else "You have no open tickets."


def _assign(turn: Turn) -> Reply:
    """Takes the next step from whichever page of the admin is on the screen."""
    screen: str = turn.state["screen"]

    def find(control: str) -> int | None:
        numbers = re.findall(rf"\[(\d+)\] {control}", screen)
        return int(numbers[-1]) if numbers else None

    if not re.search(r"^Path: /admin/", screen, re.MULTILINE):
        return "Only the admin can assign a ticket. Ask me again [there](/admin/)."
    assignee = find('combobox "Assignee"') if find('textbox "Title": "The VPN') else None
    if turn.step > 0 and not assignee and "was changed successfully" in screen:
        return "The VPN ticket is assigned to grace."
    if turn.step < _MOST_STEPS:
        if assignee and find('combobox "Assignee": "grace"'):
            return call("screen_press", ref=find('button "Save"'))
        if assignee:
            return call("screen_fill", fields=[{"ref": assignee, "value": "grace"}])
        if link := find('link "The VPN') or find('link "Tickets"'):
            return call("screen_press", ref=link)
    return "I could not assign it. Check that the VPN ticket is still there."


EXAMPLE = Example(
    create_app=_create_app,
    script={
        "Which tickets are still open?": [call("list_tickets"), _tell_open],
        "Report that my chair is broken": [
            call("open_ticket", title="My chair is broken"),
            lambda turn: turn.results[0],
        ],
        "Close my oldest ticket": [call("list_tickets"), _close_oldest, "The ticket is closed."],
        _ASSIGN: [_assign],
    },
    hint='Sign in as "ada", with the password "demo". The admin is at /admin/.',
)
