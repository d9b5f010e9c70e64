"""The manual's Flask view."""

import json
import sqlite3
import subprocess
import sys
import threading
from contextlib import ExitStack

import flask
import pytest
import sqlalchemy
from fastapi import Depends, Request
from pydantic_ai import Agent, RunContext
from sqlalchemy.orm import scoped_session, sessionmaker
from werkzeug.local import LocalProxy
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.serving import make_server

from agentickit_pai import Limits
from tests.chats.visitor import Visitor, said
from tests.support.providers import Answer, Call
from tests.support.wire import frames, frames_in, send, text_of

from . import recipes


@pytest.fixture
def project(provider, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SECRET_KEY", "synthetic")
    return recipes.load("shop.py", monkeypatch)


@pytest.fixture
def ada(project):
    """She is signed in, on the server of `flask run`."""
    server = make_server("127.0.0.1", 0, project.app, threaded=True)
    (thread := threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True)).start()
    ada = Visitor(f"http://127.0.0.1:{server.port}/api/pilot")
    cookie = project.app.session_interface.get_signing_serializer(project.app).dumps({"user": "ada"})
    ada.headers["cookie"] = f"session={cookie}"
    yield ada
    server.shutdown()
    thread.join()


@pytest.fixture
def signing_in_with(project, handler):
    """Serves a handler that has a `deps` option."""

    def signing_in_with(deps, **options):
        pilot = handler(**{"deps": deps, "user": str, **options})
        project.app.view_functions["chat"] = lambda: pilot.respond(flask.request)

    return signing_in_with


def test_the_chat_is_stored_for_the_user_that_flask_signed_in(provider, ada):
    provider.will("Hello.")

    assert text_of(ada.post("Hi")) == "Hello."
    assert (ada.texts, ada.but().post("Hi").status_code) == (["Hi", "Hello."], 401)
    assert "content-type" not in ada.op("delete").headers


def test_an_async_view_streams_too_and_its_run_is_stopped(provider, project, ada):
    async def chat():
        return await project.pilot.respond(flask.request, deps=flask.session["user"])

    project.app.view_functions["chat"] = chat
    provider.will(Answer("First", " never", stall_at=3))

    with ada.reading(ada.body(message := said("Hi")), "First") as rest:
        assert ada.op("stop", messageId=message["id"]).is_success
        assert "data-pilot-stopped" in [frame["type"] for frame in frames_in(rest)]


def test_a_deps_function_has_the_requests_thread_and_context(provider, project, ada, signing_in_with):
    @project.app.before_request
    def connect():
        flask.g.database = sqlite3.connect(":memory:")  # It refuses any other thread.
        flask.g.setdefault("closing", ExitStack()).callback(flask.g.database.close)

    def signed_in(request):
        flask.session["seen"] = request.get_json()["id"]
        return flask.g.database.execute("SELECT ?", [flask.session["user"]]).fetchone()[0]

    project.app.teardown_request(lambda _: flask.g.closing.close())
    signing_in_with(signed_in)
    provider.will("Hello.")

    response = ada.post("Hi")

    saved = project.app.session_interface.get_signing_serializer(project.app).loads(response.cookies["session"])
    assert (text_of(response), saved) == ("Hello.", {"user": "ada", "seen": "chat"})


def test_an_async_deps_function_has_the_session(provider, ada, signing_in_with):
    async def signed_in(_):
        return flask.session["user"]

    signing_in_with(signed_in)
    provider.will("Hello.")

    assert text_of(ada.post("Hi")) == "Hello."


@pytest.mark.parametrize(
    ("deps", "status", "text"),
    [
        (lambda _: flask.abort(403, "Staff only."), 403, "Staff only."),
        (lambda _: flask.abort(flask.redirect("/sign-in")), 401, "Unauthorized"),
        (lambda _: next(iter(())), 500, ""),
    ],
    ids=["abort", "redirect", "crash"],
)
def test_a_deps_function_that_raises_gives_an_envelope(deps, status, text, ada, signing_in_with):
    signing_in_with(deps)

    response = ada.post("Hi")

    assert response.status_code == status
    assert text in response.json()["error"]["message"]


@pytest.mark.parametrize("is_given", [True, False], ids=["value", "function"])
def test_a_tool_gets_the_user_behind_a_proxy(is_given, provider, project, ada, handler):
    agent, current_user = Agent(), LocalProxy(lambda: flask.g.user)

    @agent.tool
    def who(ctx: RunContext):
        return ctx.deps.upper()

    def chat():
        flask.g.user = "ada"
        return pilot.respond(flask.request, deps=current_user) if is_given else pilot.respond(flask.request)

    pilot, project.app.view_functions["chat"] = handler(agent=agent, deps=lambda _: current_user), chat
    provider.will(Call("who"), "Done.")

    assert [frame["output"] for frame in frames(ada.post("Hi")) if "output" in frame] == ["ADA"]


def test_each_tool_has_a_scoped_session_that_is_given_back(provider, project, ada, signing_in_with, tmp_path):
    engine, agent, sessions = sqlalchemy.create_engine(f"sqlite:///{tmp_path}/shop.db"), Agent(), []
    # This is how Flask-SQLAlchemy keeps its session.
    session = scoped_session(sessionmaker(engine), scopefunc=lambda: id(flask.g._get_current_object()))
    project.app.teardown_appcontext(lambda _: session.remove())

    def look_up():
        sessions.append(session())
        return session.scalar(sqlalchemy.text("SELECT 'ada'"))

    agent.tool_plain(look_up)
    signing_in_with(lambda _: look_up(), agent=agent)
    provider.will(Answer(Call("look_up"), Call("look_up")), slow := Answer("Slowly", " done.", stall_at=2))

    with ada.reading(ada.body("Hi"), "Slowly") as rest:
        assert (len(set(sessions)), engine.pool.checkedout()) == (3, 0)
        slow.goes_on = True
        list(rest)
    engine.dispose()


def test_the_body_is_held_to_our_limit_and_not_to_flasks(provider, project, ada, signing_in_with):
    project.app.config["MAX_CONTENT_LENGTH"] = 100
    signing_in_with(lambda _: "ada", limits=Limits(body_bytes=2_000))
    provider.will("Hello.", "Hello.")
    small, large = (json.dumps(ada.body("x" * size)).encode() for size in (1_000, 2_000))

    responses = [send(ada.url, body, headers=ada.headers) for body in (small, iter([small]), large, iter([large]))]

    assert [text_of(response) for response in responses[:2]] == ["Hello.", "Hello."]
    assert [(each.status_code, each.json()["error"]["kind"]) for each in responses[2:]] == [(413, "validation")] * 2


def test_the_handler_sees_the_request_as_the_app_does(project, ada, signing_in_with):
    seen = []

    def note(request: Request):
        names = ("authorization", "cookie", "content-type")
        seen.append(
            (str(request.url), request.client.host, request.scope["root_path"], *map(request.headers.get, names))
        )
        return "ada"

    signing_in_with(Depends(note))
    project.app.wsgi_app = ProxyFix(DispatcherMiddleware(None, {"/shop": project.app.wsgi_app}), x_host=1)
    forwarded = {"x-forwarded-for": "192.0.2.7", "x-forwarded-proto": "https", "x-forwarded-host": "shop.example"}
    ada.url = ada.url.replace("/api/pilot", "/shop/api/pilot?a=%C3%A9")
    ada.headers |= {**forwarded, "authorization": "Bearer synthetic"}

    assert ada.op("owner").status_code == 204
    url = "https://shop.example/shop/api/pilot?a=%C3%A9"
    assert seen == [(url, "192.0.2.7", "/shop", "Bearer synthetic", ada.headers["cookie"], "application/json")]


def test_respond_refuses_any_other_request_and_gives_the_fix(project):
    with pytest.raises(TypeError, match=r"not builtins\.dict\..*uvicorn module:pilot"):
        project.pilot.respond({})


def test_a_worker_whose_threads_are_greenlets_is_told_to_use_real_ones():
    script = """
import flask, greenlet, threading
from agentickit_pai import create_pilot_handler

# As under gevent and eventlet, a new thread is a greenlet on the caller's own.
threading.Thread.start = lambda thread: greenlet.greenlet(thread.run).switch()
app, pilot = flask.Flask("shop"), create_pilot_handler(model="ollama/unused")
app.post("/")(lambda: pilot.respond(flask.request))
print(app.test_client().post("/", json={}).status_code)
"""
    worker = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)

    assert (worker.stdout, "gunicorn --threads" in worker.stderr) == ("500\n", True)
