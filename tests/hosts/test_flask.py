"""The manual's handler beside a Flask app."""

from types import SimpleNamespace

import flask
import pytest
import sqlalchemy
from pydantic_ai import Agent
from sqlalchemy.orm import scoped_session, sessionmaker

from tests.chats.visitor import Visitor
from tests.support.providers import Answer, Call
from tests.support.wire import post, text_of

from . import recipes


@pytest.fixture
def project(provider, monkeypatch):
    monkeypatch.setenv("SECRET_KEY", "synthetic")
    return recipes.load("shop.py", monkeypatch)


def test_the_handler_takes_the_user_that_flask_signed_in(provider, project, host):
    provider.will("Hello.")

    @project.app.post("/sign-in")
    def sign_in():
        flask.session["user"] = "ada"
        return ""

    cookie = project.app.test_client().post("/sign-in").headers["set-cookie"].partition(";")[0]
    url = host(project.pilot)

    assert text_of(post(url, headers={"cookie": cookie})) == "Hello."
    assert post(url, headers={"cookie": cookie.replace("=", "=x", 1)}).status_code == 401
    assert post(url).status_code == 401


def test_a_slow_reply_holds_no_connection_of_flasks_scoped_session(provider, project, endpoint, tmp_path):
    engine, agent, counts = sqlalchemy.create_engine(f"sqlite:///{tmp_path}/shop.db"), Agent(), []
    # This is how Flask-SQLAlchemy keeps its session.
    session = scoped_session(sessionmaker(engine), scopefunc=lambda: id(flask.g._get_current_object()))
    project.app.teardown_appcontext(lambda _: session.remove())

    def query(*_):
        name = session.scalar(sqlalchemy.text("SELECT 'ada'"))
        counts.append(engine.pool.checkedout())
        return name

    @agent.tool_plain
    def look_up():
        with project.app.app_context():
            return query()

    project.session = SimpleNamespace(get=query)
    provider.will(Call("look_up"), slow := Answer("Slowly", " done.", stall_at=2))
    ada = Visitor(endpoint(agent=agent, deps=project.signed_in, user=str))

    with ada.reading(ada.body("Hi"), "Slowly") as rest:
        assert (counts, engine.pool.checkedout()) == ([1, 1], 0)
        slow.goes_on = True
        list(rest)
    engine.dispose()


def test_respond_refuses_flasks_request_and_gives_the_fix(project):
    project.app.testing = True

    @project.app.post("/api/pilot")
    async def chat():
        return await project.pilot.respond(flask.request)

    with pytest.raises(TypeError, match=r"not flask\.wrappers\.Request\..*uvicorn module:pilot"):
        project.app.test_client().post("/api/pilot", json={})
