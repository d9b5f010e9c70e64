"""`deps=Depends(...)`: a dependency works as it does in one of the app's routes."""

import json
import subprocess
import sys
import threading
from contextvars import ContextVar
from typing import Annotated

import pytest
from fastapi import BackgroundTasks, Body, Cookie, Depends, FastAPI, Header, HTTPException, Request, Response, Security
from fastapi.responses import JSONResponse
from fastapi.security import SecurityScopes
from fastapi.testclient import TestClient
from pydantic_ai import Agent, RunContext
from pydantic_ai.conversation_store import InMemoryConversationStore
from pydantic_ai.models.test import TestModel
from starlette.applications import Starlette
from starlette.middleware.sessions import SessionMiddleware
from typing_extensions import TypeAliasType

from agentickit_pai import Limits
from tests.chats.visitor import Visitor
from tests.support.providers import Answer
from tests.support.serving import until
from tests.support.wire import post, send, text_of, user


@pytest.fixture
def app():
    return FastAPI()


@pytest.fixture
def seen():
    """The `deps` of each run."""
    return []


@pytest.fixture
def mount(app, seen, handler, host, provider):
    agent = Agent()
    provider.will("Hello.", "Hello.")

    @agent.instructions
    async def note(ctx: RunContext):
        seen.append(ctx.deps() if callable(ctx.deps) else ctx.deps)

    def mount(deps, path="/api/pilot", **options):
        app.add_route(path, handler(agent=agent, deps=deps, **options))
        return host(app)

    return mount


def name(x_user: Annotated[str, Header()]):
    return x_user


class Account:
    def __init__(self, x_user: Annotated[str, Header()]):
        self.name = x_user

    def __call__(self):
        return self.name


@pytest.mark.parametrize(
    "deps",
    [
        Depends(name),
        Security(name),
        Annotated[str, Depends(name)],
        Annotated[Account, Depends()],
        TypeAliasType("Name", Annotated[str, Depends(name)]),
    ],
    ids=["depends", "security", "alias", "class", "type-statement"],
)
def test_each_way_to_write_a_dependency_gives_the_runs_deps(deps, mount, seen):
    assert text_of(post(mount(deps), headers={"x-user": "ada"})) == "Hello."
    assert seen == ["ada"]


@pytest.mark.parametrize("scope", [None, "function"])
def test_user_is_called_before_each_yield_closes_and_the_run_starts_after(scope, mount, seen):
    def plain():
        yield
        seen.append("plain closed")

    async def awaited(_: Annotated[None, Depends(plain)]):
        yield "run"
        seen.append("async closed")

    post(mount(Depends(awaited, scope=scope), user=lambda _: seen.append("user") or 7))

    assert seen == ["user", "async closed", "plain closed", "run"]


def test_a_user_function_that_blocks_holds_up_no_other_request(mount):
    both = threading.Barrier(2, timeout=10)
    url = mount(Depends(lambda: None), user=lambda _: both.wait() + 1)

    (other := threading.Thread(target=post, args=[url])).start()

    assert text_of(post(url)) == "Hello."
    other.join()


def test_it_sees_the_hosts_request_and_changes_its_state_and_session(app, mount, seen):
    app.state.shop, language = "corner", ContextVar("language")
    app.add_middleware(SessionMiddleware, secret_key="synthetic")

    @app.middleware("http")
    async def stamp(request, call_next):
        response = await call_next(request)
        response.headers["x-signed-in"] = request.state.user
        return response

    async def everything(request: Request, scopes: SecurityScopes, area: str, page: int, theme: str = Cookie()):
        request.state.user = request.session["user"] = "ada"
        language.set("fr")
        return lambda: (request.app.state.shop, scopes.scopes, area, page, theme, language.get())

    url = mount(Security(everything, scopes=["chat"]), "/{area}/pilot")
    response = post(f"{url}?page=2", headers={"cookie": "theme=dark"})

    assert seen == [("corner", ["chat"], "api", 2, "dark", "fr")]
    assert (response.headers["x-signed-in"], "session" in response.cookies) == ("ada", True)


def test_the_hosts_overrides_apply_while_they_are_set(app, mount, seen):
    def greeting(name: Annotated[str, Depends(name)]):
        return f"Hi, {name}"

    url = mount(Depends(greeting))
    app.dependency_overrides = {name: lambda: "tester"}
    post(url)
    app.dependency_overrides = {}
    post(url, headers={"x-user": "ada"})

    assert seen == ["Hi, tester", "Hi, ada"]


def test_it_shares_a_lifespan_dependency_with_the_apps_routes(app, mount, seen):
    pool = Annotated[str, Depends(lambda: "the pool", scope="lifespan")]

    @app.get("/")
    def signed_in(pool: pool):
        return pool

    # A provider's connection would outlive the test client's event loop.
    mount(Depends(signed_in), model=TestModel())
    with TestClient(app) as client:
        client.post("/api/pilot", json={"messages": [user("Hi")]})

    assert seen == ["the pool"]


@pytest.mark.parametrize("framework", [Starlette, None])
def test_it_needs_no_fastapi_app(framework, provider, handler, host):
    provider.will("Hello.")
    app = pilot = handler(deps=Depends(name), user=str)
    if framework:
        (app := framework()).add_route("/api/pilot", pilot)

    assert text_of(post(host(app), headers={"x-user": "ada"})) == "Hello."


def test_a_missing_or_wrong_parameter_is_named_and_its_value_is_not(mount, provider):
    def signed_in(x_user: Annotated[str, Header()], token: Annotated[int, Cookie()]): ...

    response = post(mount(Depends(signed_in)), headers={"cookie": "token=secret"})

    error = response.json()["error"]
    assert (response.status_code, error["kind"], provider.received) == (422, "auth", [])
    assert error["message"] == "The request was refused. header.x-user: Field required."
    assert [issue["path"] for issue in error["issues"]] == ["header.x-user", "cookie.token"]
    assert "secret" not in response.text


class Unpaid(Exception):
    pass


@pytest.fixture(params=["opening", "closing"])
def raising(request, app, mount, provider):
    """The response when a dependency raises, under a session that must hear of it."""
    app.add_exception_handler(Unpaid, lambda *_: JSONResponse({"detail": "Pay first."}, 402, {"x-plan": "free"}))
    app.add_exception_handler(HTTPException, lambda *_: Response("The app's own format.", 400))
    app.add_exception_handler(Exception, lambda _, error: Response(repr(error), 500))

    def raising(error):
        rolled_back = []

        def session():
            try:
                yield
            except Exception as cause:
                rolled_back.append(cause)
                raise

        def signed_in(_: Annotated[None, Depends(session)]):
            if request.param == "closing":
                yield
            raise error

        response = post(mount(Depends(signed_in)))
        assert (rolled_back, provider.received, "x-request-id" in response.headers) == ([error], [], True)
        return response

    return raising


def test_an_http_exception_is_an_envelope_with_its_headers(raising):
    response = raising(HTTPException(401, "Sign in first.", {"www-authenticate": "Bearer"}))

    assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")
    assert response.json()["error"] == {"kind": "auth", "code": "refused", "message": "Sign in first."}


def test_the_apps_own_exception_gets_its_handlers_response(raising):
    response = raising(Unpaid())

    assert (response.status_code, response.headers["x-plan"], response.json()) == (
        402,
        "free",
        {"detail": "Pay first."},
    )


def test_a_crash_leaks_nothing_and_is_logged(raising, caplog):
    response = raising(KeyError("ledger"))

    assert (response.status_code, response.json()["error"]["kind"]) == (500, "internal")
    assert ("ledger" in response.text, "ledger" in caplog.text) == (False, True)


def test_its_cookies_are_sent_and_its_background_task_follows_the_reply(mount, seen):
    def refresh(response: Response, tasks: BackgroundTasks):
        response.set_cookie("access", "1")
        response.set_cookie("refresh", "2")
        tasks.add_task(seen.append, "task")
        return "run"

    url = mount(Depends(refresh))
    reply = post(url)
    until(lambda: len(seen) == 2)

    assert (text_of(reply), seen) == ("Hello.", ["run", "task"])
    assert dict(reply.cookies) == dict(post(url, tools=1).cookies) == {"access": "1", "refresh": "2"}


async def _reads(request: Request):
    assert not await request.is_disconnected()
    return (await request.json())["id"]


async def _streams(request: Request):
    return json.loads(b"".join([chunk async for chunk in request.stream()]))["id"]


def _declares(chat: Annotated[str, Body(alias="id", embed=True)]):
    return chat


@pytest.mark.parametrize("dependency", [_reads, _streams, _declares])
def test_it_may_read_the_body_within_the_limit_and_leaves_it_for_the_chat(dependency, mount, seen):
    url = mount(Depends(dependency), limits=Limits(body_bytes=1_000))

    assert (text_of(post(url, id="first")), seen) == ("Hello.", ["first"])
    assert send(url, iter([b" " * 600, b" " * 600])).status_code == 413


def test_a_stored_run_is_followed_by_get_as_its_user(mount, provider):
    ada = Visitor(mount(Depends(name), user=str, chats=InMemoryConversationStore()))
    provider.will(answer := Answer("First", " second", stall_at=2))
    ada.leave("Hi", after="First")
    answer.goes_on = True
    ada.at_rest()

    asking = [{"x-user": "ada"}, {"x-user": "bob"}, {}]
    responses = [send(f"{ada.url}?chat={ada.chat}", method="GET", headers=headers) for headers in asking]

    assert [response.status_code for response in responses] == [204, 404, 422]


def _with_default(session=Depends(name)): ...  # noqa: B008
def _with_alias(session: Annotated[str, Depends(name)], token: Annotated[str, Depends(name)]): ...
def _with_string(session: "Annotated[str, Depends(name)]"): ...
def _with_yield(request):
    yield


@pytest.mark.parametrize("function", [_with_default, _with_alias, _with_string, _with_yield, name])
def test_a_dependency_without_its_depends_fails_at_creation_with_the_fix(function, handler):
    with pytest.raises(TypeError, match=rf"deps=Depends\({function.__name__}\)"):
        handler(deps=function)


@pytest.mark.parametrize("deps", [Depends(), Depends("ada")])
def test_a_depends_with_no_function_fails_at_creation(deps, handler):
    with pytest.raises(TypeError, match=r"deps=Depends\(current_user\)"):
        handler(deps=deps)


@pytest.mark.full
def test_fastapi_is_not_imported_unless_it_is_used():
    program = """
import sys
from pydantic_ai.models.test import TestModel
from agentickit_pai import create_pilot_handler
create_pilot_handler(model=TestModel(), deps=lambda request: "ada")
assert "fastapi" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
