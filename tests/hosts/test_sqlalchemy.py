"""The manual's apps that sign in and write through SQLAlchemy."""

import asyncio
import sqlite3
from contextlib import ExitStack, closing
from typing import Annotated

import pytest
import sqlalchemy
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from fastapi.security import OAuth2PasswordBearer
from pydantic_ai import Agent, FunctionToolset, RunContext
from pydantic_ai.conversation_store import InMemoryConversationStore
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Session

from agentickit_pai import create_pilot_handler
from tests.chats.visitor import Visitor
from tests.support.providers import Answer, Call
from tests.support.wire import frames, frames_in, post, text_of, user

from . import recipes

ADA = {"authorization": "Bearer ada"}


@pytest.fixture
def models(provider, monkeypatch, tmp_path):
    models = recipes.load("models.py", monkeypatch)
    engine = sqlalchemy.create_engine(f"sqlite:///{tmp_path}/todos.db", poolclass=sqlalchemy.NullPool)
    models.Base.metadata.create_all(engine)
    with Session(engine) as session, session.begin():
        session.add(models.User(id=7, token="ada"))
    return models


@pytest.fixture
def sync_app(models, monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/todos.db")
    project = recipes.load("sync_app.py", monkeypatch)
    yield project
    project.engine.dispose()


@pytest.fixture
def async_app(models, monkeypatch, tmp_path):
    """The manual's async tool, behind the async form of its sign-in."""
    monkeypatch.setenv("DATABASE_URL", f"sqlite+aiosqlite:///{tmp_path}/todos.db")
    project = recipes.load("async_tools.py", monkeypatch)

    async def get_session():
        async with project.sessions() as session:
            yield session

    async def current_user(
        session: Annotated[AsyncSession, Depends(get_session)],
        token: Annotated[str, Depends(OAuth2PasswordBearer("/login"))],
    ):
        if found := await session.scalar(sqlalchemy.select(models.User).filter_by(token=token)):
            return found
        raise HTTPException(401, "Sign in first.")

    pilot = create_pilot_handler(agent=project.agent, deps=Depends(current_user), user=lambda user: user.id)
    project.get_session, project.app = get_session, FastAPI()
    project.app.add_route("/api/pilot", pilot)
    yield project
    asyncio.run(project.engine.dispose())


@pytest.fixture(params=["sync_app", "async_app"])
def project(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def committed(tmp_path):
    """What another connection reads."""

    def committed():
        with closing(sqlite3.connect(tmp_path / "todos.db")) as connection:
            return {text for (text,) in connection.execute("SELECT text FROM todos WHERE owner_id = 7")}

    return committed


def adding(*texts):
    return Answer(*(Call("add_todo", {"text": text}, id=f"{text}{index}") for index, text in enumerate(texts)))


def checked_out_of(engine):
    """By the pool's events, since older versions give aiosqlite a pool that keeps no count."""
    taken = []
    sqlalchemy.event.listen(engine.pool, "checkout", lambda *_: taken.append(1))
    sqlalchemy.event.listen(engine.pool, "checkin", lambda *_: taken.pop())
    return taken


def connections_during_slow_replies(count, url, engine, provider):
    """Each reply has signed in and run a tool, and now waits for the model."""
    answers, counts, checked_out = [], [], checked_out_of(engine)
    with ExitStack() as replies:
        for number in range(count):
            answers.append(Answer("Slowly", " done.", stall_at=3))
            provider.will(adding(f"todo{number}"), answers[-1])
            ada = Visitor(url, chat=f"chat{number}")
            ada.headers |= ADA
            lines = replies.enter_context(ada.reading(ada.body("Add it", tools={}), "Slowly"))
            replies.callback(list, lines)
            replies.callback(setattr, answers[-1], "goes_on", True)
            counts.append(len(checked_out))
        assert provider.open_streams == count
    return max(counts)


def test_more_slow_replies_than_the_pool_has_connections_hold_none(provider, project, host, committed):
    assert connections_during_slow_replies(16, host(project.app), project.engine, provider) == 0
    assert len(committed()) == 16


@pytest.mark.parametrize("chats", [None, InMemoryConversationStore], ids=["page", "server"])
def test_a_reply_from_a_route_holds_no_connection(chats, provider, sync_app, handler, host, committed):
    def audit(session: Annotated[Session, Depends(sync_app.get_session, scope="function")]):
        session.execute(sqlalchemy.text("SELECT 1"))

    deps, app = Depends(sync_app.current_user), FastAPI()
    pilot = handler(agent=sync_app.agent, deps=deps, user=lambda user: user.id, chats=chats and chats())
    router = APIRouter(prefix="/api", dependencies=[Depends(audit)])

    @router.post("/pilot")
    async def chat(request: Request):
        return await pilot.respond(request)

    app.include_router(router)

    assert connections_during_slow_replies(2, host(app), sync_app.engine, provider) == 0
    assert len(committed()) == 2


@pytest.mark.parametrize("commits_early", [False, True])
def test_a_user_whom_a_commit_expires_has_an_id(commits_early, provider, sync_app, models, endpoint):
    def committing():
        with Session(sync_app.engine) as session:
            ada = session.get(models.User, 7)
            if commits_early:
                session.commit()
            yield ada
            session.commit()

    provider.will("Hello.")
    usage = []

    url = endpoint(deps=Depends(committing), user=lambda user: user.id, on_usage=usage.append)

    assert text_of(post(url)) == "Hello."
    assert [each["user"] for each in usage] == ["7"]


def test_a_token_that_is_missing_or_unknown_is_refused(provider, project, host):
    url, checked_out = host(project.app), checked_out_of(project.engine)

    missing, unknown = post(url), post(url, headers={"authorization": "Bearer eve"})

    assert (missing.status_code, missing.headers["www-authenticate"]) == (401, "Bearer")
    assert (unknown.status_code, unknown.json()["error"]["message"]) == (401, "Sign in first.")
    assert (provider.received, checked_out) == ([], [])


def test_each_parallel_write_is_committed_when_its_result_is_sent(provider, project, host, committed):
    provider.will(adding("milk", "eggs", "tea", "rice"), "Done.")
    visible = {}

    async def reading_at_each_result(scope, receive, send):
        """The server waits here, so a commit that came later could not win a race with the reader."""

        async def read_and_send(message):
            for frame in frames_in(message.get("body", b"").decode().splitlines()):
                if frame["type"] == "tool-output-available":
                    text = frame["toolCallId"][:-1]
                    visible[text] = text in await asyncio.to_thread(committed)
            await send(message)

        await project.app(scope, receive, read_and_send)

    post(host(reading_at_each_result), user("Add them"), headers=ADA)

    assert visible == {"milk": True, "eggs": True, "tea": True, "rice": True}


def test_a_write_that_fails_fails_alone(provider, project, host, committed):
    provider.will(adding("milk"), adding("milk", "eggs"), "Done.")

    reply = frames(post(host(project.app), headers=ADA))

    results = [frame["type"] for frame in reply if frame["type"].startswith("tool-output")]
    assert sorted(results) == ["tool-output-available", "tool-output-available", "tool-output-error"]
    assert committed() == {"milk", "eggs"}


def test_a_routes_own_session_stays_open_for_its_tools(provider, async_app, models, handler, host, committed):
    agent, app = Agent(deps_type=AsyncSession), FastAPI()

    @agent.tool(sequential=True)
    async def add_todo(ctx: RunContext[AsyncSession], text: str):
        async with ctx.deps as session:
            session.add(models.Todo(owner_id=7, text=text))
            await session.commit()

    pilot = handler(agent=agent)

    @app.post("/api/pilot")
    async def chat(request: Request, session: Annotated[AsyncSession, Depends(async_app.get_session)]):
        return await pilot.respond(request, deps=session)

    provider.will(adding("milk", "eggs"), "Done.")

    assert (text_of(post(host(app))), committed()) == ("Done.", {"milk", "eggs"})


@pytest.mark.parametrize("requires_approval", [False, True], ids=["at-once", "approved"])
@pytest.mark.parametrize("sequential", [None, "tool", "toolset"])
def test_sequential_calls_run_one_at_a_time_and_in_order(sequential, requires_approval, provider, talk):
    toolset, log = FunctionToolset(sequential=sequential == "toolset"), []

    @toolset.tool_plain(requires_approval=requires_approval, sequential=sequential == "tool" or None)
    async def add_todo(text: str):
        log.append(f"start {text}")
        # Long enough for the next call to start if it may, which the case with no `sequential` shows.
        for _ in range(500 if sequential is None else 10):
            if len(log) < 2:
                await asyncio.sleep(0.01)
        log.append(f"end {text}")

    provider.will(adding("a", "b", "c"), "Done.")
    chat = talk(agent=Agent(toolsets=[toolset]))

    chat.say("Add them")
    if requires_approval:
        assert log == []
        chat.answer(None)

    in_order = [f"{edge} {text}" for text in "abc" for edge in ("start", "end")]
    assert (sorted(log), log == in_order) == (sorted(in_order), sequential is not None)
