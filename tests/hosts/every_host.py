"""The browser tests' site, with the manual's ASGI recipes serving its stored chats: `every_host.py FOLDER PORT`.

A POST to /new-user?host=NAME signs a new user in, and sends that browser's later chat requests to that host.
"""

import os
import secrets
import socket
import sys
from pathlib import Path

import pytest
import sqlalchemy
import uvicorn
from django.contrib.auth import get_user_model
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.test import Client
from django.urls import path
from fastapi import FastAPI
from sqlalchemy.orm import Session
from starlette.applications import Starlette
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.testclient import TestClient

import agentickit_pai
from react.e2e import server as scripted
from tests.hosts import django_project, recipes

FOLDER = Path(sys.argv[1])
CSRF_TOKEN = "a" * 32


def load(file):
    """A recipe as it is written, but with the scripted agent and a database of its own."""

    def create(**options):
        options |= {"model": None, "agent": scripted.agent, "chats": f"sqlite:///{FOLDER}/{secrets.token_hex(4)}.db"}
        return create_pilot_handler(**options, load_pilot_protocol=False)

    agentickit_pai.create_pilot_handler = create
    return recipes.load(file, pytest.MonkeyPatch())


def with_sessions(app):
    def set_user(request):
        request.session["user"] = request.query_params["name"]
        return JSONResponse(None)

    app.add_middleware(SessionMiddleware, secret_key="synthetic")
    app.add_route("/login", set_user)
    return app, lambda name: dict(TestClient(app).get("/login", params={"name": name}).cookies)


def with_add_route(app):
    options = {"deps": lambda request: request.session.get("user"), "user": lambda name: name}
    app.add_route("/api/pilot", agentickit_pai.create_pilot_handler(**options))
    return with_sessions(app)


def with_depends():
    models, project = load("models.py"), load("sync_app.py")
    models.Base.metadata.create_all(project.engine)

    def sign_in(name):
        with Session(project.engine) as session, session.begin():
            session.execute(sqlalchemy.insert(models.User).values(token=name))
        return {}

    return project.app, sign_in


def with_respond():
    load("signed_in.py")
    return with_sessions(load("routed.py").app)


def with_django():
    django_project.configure(FOLDER, ROOT_URLCONF="mysite.assistant", MIDDLEWARE=django_project.MIDDLEWARE)
    call_command("migrate", verbosity=0, skip_checks=True)
    assistant = load("mysite/assistant.py")
    assistant.urlpatterns = [path("api/pilot", assistant.chat)]

    def sign_in(name):
        (client := Client()).force_login(get_user_model().objects.create(username=name))
        return {"csrftoken": CSRF_TOKEN, "sessionid": client.cookies["sessionid"].value}

    return get_asgi_application(), sign_in


create_pilot_handler = agentickit_pai.create_pilot_handler
os.environ |= {"DATABASE_URL": f"sqlite:///{FOLDER}/app.db"}
HOSTS = {
    "FastAPI's Depends": with_depends(),
    "FastAPI's add_route": with_add_route(FastAPI()),
    "FastAPI's respond": with_respond(),
    "Starlette": with_add_route(Starlette()),
    "Django": with_django(),
}


def sign_in(request):
    host, name = request.query_params["host"], f"traveller-{secrets.token_hex(4)}"
    response = JSONResponse({"user": name, "csrfToken": CSRF_TOKEN})
    for cookie in {"host": str([*HOSTS].index(host)), **HOSTS[host][1](name)}.items():
        response.set_cookie(*cookie)
    return response


scripted.app.router.routes.insert(0, Route("/new-user", sign_in, methods=["POST"]))


async def site(scope, receive, send):
    if scope["path"] != "/api/chats":
        return await scripted.scripted_app(scope, receive, send)
    scripted.request_script.set(scripted.app.state.script)
    app, _ = [*HOSTS.values()][int(Request(scope).cookies["host"])]
    return await app({**scope, "path": "/api/pilot", "raw_path": b"/api/pilot"}, receive, send)


listener = socket.create_server(("127.0.0.1", int(sys.argv[2])))
print(listener.getsockname()[1], flush=True)
# An idle connection stays open, since a test's next request could cross with its closing and be reset.
uvicorn.Server(uvicorn.Config(site, log_level="warning", lifespan="off", timeout_keep_alive=86_400)).run([listener])
