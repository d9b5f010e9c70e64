"""The installed widget: its template tags, and its files under Flask and Starlette."""

import json
import tomllib
from html.parser import HTMLParser
from importlib.resources import files
from pathlib import Path

import pytest
from django.contrib.auth import get_user_model
from django.http import HttpResponse
from django.middleware.csrf import CsrfViewMiddleware
from django.template import Context, Engine, RequestContext
from django.test import RequestFactory, override_settings
from django.test.utils import override_script_prefix
from django.urls import path
from django.utils import translation
from django.utils.functional import SimpleLazyObject
from starlette.testclient import TestClient

from . import recipes

ROOT = Path(__file__).parents[2]
STATIC = files("agentickit_pai_widget") / "static/pilot"

urlpatterns = [path("help/chat", print, name="chat")]


@pytest.fixture
def render(users):
    """Gives each tag that a template writes, with its attributes."""

    def render(source, request=None, **variables):
        tags, parser = [], HTMLParser()
        parser.handle_starttag = lambda name, attributes: tags.append((name, dict(attributes)))
        engine = Engine(libraries={"pilot": "agentickit_pai_widget.templatetags.pilot"})
        variables["part"] = engine.from_string("{% load pilot %}{% pilot_chat %}")
        context = RequestContext(request, variables) if request else Context(variables)
        parser.feed(engine.from_string("{% load pilot %}" + source).render(context))
        return tags

    with override_settings(STATIC_URL="/static/", ROOT_URLCONF=__name__, ALLOWED_HOSTS=["testserver"]):
        yield render


def test_the_tag_writes_the_script_and_the_element_for_the_requests_user_and_language(render):
    request = RequestFactory().get("/")
    request.user = get_user_model()(pk=1234)

    with translation.override("de-at"), override_script_prefix("/shop/"):
        (_, script), (name, element) = render("{% pilot_chat chats=True default_open=False %}", request)

    assert script == {"type": "module", "src": "/static/pilot/pilot.js", "blocking": "render"}
    assert (name, element.keys()) == (
        "pilot-chat",
        {"api-url", "headers", "cookie-headers", "lang", "user", "chunks", "chats"},
    )
    assert (element["api-url"], element["lang"], element["user"]) == ("/shop/api/pilot", "de-at", "1234")
    scripts = {file.name for file in STATIC.iterdir() if file.name.endswith(".js")} - {"pilot.js"}
    assert json.loads(element["chunks"]) == {name: f"/static/pilot/{name}" for name in scripts}


@pytest.mark.parametrize("header", ["HTTP_X_CSRFTOKEN", "HTTP_X_XSRF_TOKEN"])
def test_django_accepts_the_tags_csrf_token_beside_the_apps_own_headers(header, render):
    def view(request):
        return HttpResponse(render("""{% pilot_chat headers='{"X-Shop": "7"}' %}""", request)[1][1]["headers"])

    with override_settings(CSRF_HEADER_NAME=header):
        middleware, factory = CsrfViewMiddleware(view), RequestFactory()
        page = middleware(factory.get("/"))
        factory.cookies, headers = page.cookies, json.loads(page.content)

        assert middleware.process_view(factory.post("/", headers=headers), view, (), {}) is None
        assert middleware.process_view(factory.post("/"), view, (), {}).status_code == 403
    assert headers["X-Shop"] == "7"


@pytest.mark.parametrize(
    ("settings", "headers", "expected"),
    [
        ({}, {}, {"X-CSRFTOKEN": "csrftoken"}),
        ({"CSRF_COOKIE_NAME": "shop", "CSRF_HEADER_NAME": "HTTP_X_XSRF_TOKEN"}, {}, {"X-XSRF-TOKEN": "shop"}),
        ({"CSRF_COOKIE_HTTPONLY": True}, {}, None),
        ({"CSRF_USE_SESSIONS": True}, {}, None),
        ({}, {"X-CSRFToken": "own"}, None),
    ],
)
def test_the_tag_names_the_csrf_cookie_where_a_script_can_read_it(settings, headers, expected, render):
    with override_settings(**settings):
        _, (_, element) = render("{% pilot_chat headers=headers %}", headers=headers)

    assert json.loads(element.get("cookie-headers", "null")) == expected


def test_values_reach_the_element_as_they_were_given(render):
    text = """"><script>alert('&amp;')</script>"""
    source = """{% pilot_chat title=text greeting='Say "hi"' suggestions=texts labels=labels api_url="chat" %}"""

    _, (_, element) = render(source, text=text, texts=[text], labels={"title": translation.gettext_lazy("Help")})

    assert (element["title"], element["greeting"], element["api-url"]) == (text, 'Say "hi"', "/help/chat")
    assert [json.loads(element[name]) for name in ("suggestions", "labels", "headers")] == [
        [text],
        {"title": "Help"},
        {},
    ]


class _UnusedNonce(SimpleLazyObject):
    def __bool__(self):
        return False


def test_the_script_has_the_pages_nonce(render):
    (request := RequestFactory().get("/")).csp_nonce = _UnusedNonce(lambda: "request")

    pages = [
        render("{% pilot_chat %}", request),
        render("{% pilot_chat %}", csp_nonce=_UnusedNonce(lambda: "context")),
        render("{% pilot_chat nonce='given' %}", request),
    ]

    assert [tags[0][1]["nonce"] for tags in pages] == ["request", "context", "given"]


def test_a_script_in_the_head_is_not_written_again(render):
    tags = render("<head>{% pilot_script %}</head><body>{% include part only %}")

    assert [name for name, _ in tags] == ["head", "script", "body", "pilot-chat"]


def test_flask_and_starlette_serve_the_script(monkeypatch):
    flask, starlette = (recipes.load(f"{name}_pages.py", monkeypatch).app for name in ("flask", "starlette"))

    with flask.test_client().get("/static/pilot/pilot.js") as response:
        served = [response.text, TestClient(starlette).get("/static/pilot/pilot.js").text]

    assert served == [(STATIC / "pilot.js").read_text("utf-8")] * 2


def test_the_package_has_the_licences_of_what_it_bundles_and_the_servers_version():
    licences = (STATIC / "LICENSES.txt").read_text("utf-8")
    server, widget = (
        tomllib.loads((ROOT / name / "pyproject.toml").read_text())["project"] for name in (".", "widget")
    )
    bundled = [*json.loads((ROOT / "react/package.json").read_text())["dependencies"], "react-dom", "scheduler", "ai"]

    assert [name for name in bundled if f"## {name} " not in licences] == []
    # Some packages only name this licence, which must travel with them in full.
    assert "TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION" in licences
    assert widget["version"] == server["version"]
