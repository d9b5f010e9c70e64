"""Each app with a copilot in it, the users who sign in to it, and a model that finds a tool by its summary."""

import json
import re
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.db import connections
from django.test import Client, override_settings
from django.urls import clear_url_caches, path
from fastapi import Depends, FastAPI
from litestar import asgi
from litestar.types import Receive, Scope, Send
from pydantic_ai import Agent

from agentickit_pai import ApiToolset
from agentickit_pai.testing import Page
from tests.hosts import django_project
from tests.support.providers import Answer, Call
from tests.support.strict import tools_in

from .apps import fastapi_app, litestar_app
from .apps.database import SECRETS, db

CSRF_TOKEN = "c5rf" * 8


def with_root_path(app, prefix):
    """As `uvicorn --root-path` serves an app behind a proxy that takes the prefix off."""

    async def serve(scope, receive, send):
        paths = {"root_path": prefix, "path": prefix + scope["path"], "raw_path": prefix.encode() + scope["raw_path"]}
        await app(scope | paths, receive, send)

    return serve


class Watched:
    """The same app, which also notes the path of each request."""

    def __init__(self, app, note):
        self._app, self._note = app, note

    def __getattr__(self, name):
        return getattr(self._app, name)

    async def __call__(self, scope, receive, send):
        self._note(scope["path"])
        await self._app(scope, receive, send)


class Site:
    id_name = "item_id"
    """What the app's document calls an item's id in a path."""

    def __init__(self, handler):
        self._handler = handler
        self.app = self.create_app()
        self.api = self.app
        """What the toolset is given."""

    @property
    def server(self):
        """What the page posts to."""
        return self.app

    def add_copilot(self, **options):
        agent = Agent(toolsets=[ApiToolset(self.api, include=["items"])])
        self.has_chats = "chats" in options
        self.mount(self._handler(agent=agent, user=str, **self.sign_in_options(), **options))

    def open(self, user="ada", **headers):
        return self.page(self.headers(user) | headers)

    def page(self, headers):
        return Page(self.server, headers=headers, chats=self.has_chats)

    def watch(self, note):
        self.api = Watched(self.api, note)

    def sign_out(self, user, monkeypatch):
        monkeypatch.setitem(SECRETS, user, "another")


class FastApiSite(Site):
    def create_app(self):
        return fastapi_app.create_app()

    @property
    def server(self):
        return with_root_path(self.app, "/backend")

    def sign_in_options(self):
        return {"deps": Depends(fastapi_app.current_user)}

    def mount(self, pilot):
        self.app.add_route("/api/pilot", pilot)

    def headers(self, user):
        return {"authorization": f"Bearer {SECRETS[user]}"}


class RemoteSite(FastApiSite):
    """The API is a service of its own, under a prefix."""

    def __init__(self, handler, host):
        super().__init__(handler)
        self.service, self.app = self.app, FastAPI()
        self.api = host(self._serve).removesuffix("/api/pilot")

    def watch(self, note):
        self.service = Watched(self.service, note)

    async def _serve(self, scope, receive, send):
        prefix = urlsplit(self.api).path
        scope = {**scope, "raw_path": scope["raw_path"].removeprefix(prefix.encode())}
        await with_root_path(self.service, prefix)(scope, receive, send)


class LitestarSite(Site):
    def create_app(self):
        return litestar_app.create_app()

    def sign_in_options(self):
        return {"deps": lambda request: request.user}

    def mount(self, pilot):
        @asgi("/api/pilot", copy_scope=True)
        async def chat(scope: Scope, receive: Receive, send: Send) -> None:
            await pilot(scope, receive, send)

        self.app.register(chat)

    def headers(self, user):
        return {"x-workspace": SECRETS[user]}


class DjangoSite(Site):
    def __init__(self, handler, urls):
        self._urls = urls
        super().__init__(handler)

    def create_app(self):
        return get_asgi_application()

    def sign_in_options(self):
        return {}

    def mount(self, pilot):
        async def chat(request):
            return await pilot.respond(request, deps=await request.auser())

        self._urls.urlpatterns.append(path("api/pilot", chat))

    def headers(self, user):
        client = Client()
        client.force_login(get_user_model().objects.get_or_create(username=user)[0])
        cookie = f"csrftoken={CSRF_TOKEN}; sessionid={client.cookies['sessionid'].value}"
        return {"cookie": cookie, "x-csrftoken": CSRF_TOKEN}

    def sign_out(self, user, monkeypatch):
        # A session holds a hash that is made with this key.
        monkeypatch.setattr(settings, "SECRET_KEY", "another")


class DrfSite(DjangoSite):
    id_name = "id"


@contextmanager
def django_urls(module):
    urls = ModuleType("urls")
    rest_framework = {
        "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
        "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    }
    with override_settings(
        ROOT_URLCONF=urls,
        MIDDLEWARE=django_project.MIDDLEWARE,
        ALLOWED_HOSTS=["testserver"],
        REST_FRAMEWORK=rest_framework,
    ):
        # Both frameworks read the settings as they are imported.
        urls.urlpatterns = [*import_module(f"{__package__}.apps.{module}").urlpatterns]
        yield urls
    clear_url_caches()


@pytest.fixture(scope="session")
def _django(tmp_path_factory):
    django_project.configure(tmp_path_factory.mktemp("django"))
    call_command("migrate", verbosity=0)
    yield
    connections.close_all()


@pytest.fixture(params=["fastapi", "by-url", "ninja", "drf", "litestar"])
def site(request, handler, host):
    db.reset()
    if request.param in ("ninja", "drf"):
        request.getfixturevalue("_django")
        with django_urls(f"{request.param}_app") as urls:
            yield {"ninja": DjangoSite, "drf": DrfSite}[request.param](handler, urls)
    elif request.param == "by-url":
        yield RemoteSite(handler, host)
    else:
        yield {"fastapi": FastApiSite, "litestar": LitestarSite}[request.param](handler)


def only_on(*names):
    return pytest.mark.parametrize("site", names, indirect=True)


@dataclass
class Use:
    """A call to the tool of one view, whatever name its framework gives it."""

    view: str
    arguments: dict = field(default_factory=dict)


class Model:
    """It makes the calls of each step, and then says "Done."."""

    def __init__(self, provider):
        self._provider = provider
        self._steps = []
        provider.intercept = self._answer

    def will(self, *steps):
        self._steps = [step if isinstance(step, list) else [step] for step in steps]

    @property
    def tools(self):
        return tools_in(self._provider.last)

    def tool(self, view):
        words = re.compile(view.replace("_", " ?"), re.IGNORECASE)
        [tool] = [tool for tool in self.tools.values() if words.search(tool["description"])]
        return tool

    @property
    def told(self):
        """What the tools returned."""
        return "\n".join(each["content"] for each in self._provider.last["messages"] if each["role"] == "tool")

    @property
    def prompts(self):
        return json.dumps([asked.body for asked in self._provider.received])

    def _answer(self, body):
        if not self._steps:
            return Answer("Done.")
        return Answer(*(Call(self.tool(use.view)["name"], use.arguments) for use in self._steps.pop(0)))


@pytest.fixture
def model(provider):
    return Model(provider)
