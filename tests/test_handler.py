"""The handler in an app: mounting it, its options, who is asking, and from where."""

import pytest
from fastapi import Depends, FastAPI, Header, Request
from pydantic_ai import Agent, RunContext
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.middleware.gzip import GZipMiddleware

from agentickit_pai import Limits
from tests.support.providers import Answer
from tests.support.serving import until
from tests.support.wire import leaving, post, send, text_of, user


@pytest.fixture
def greeter():
    agent = Agent(deps_type=str)

    @agent.instructions
    def name_the_user(ctx: RunContext[str]):
        return f"The user is {ctx.deps}."

    return agent


@pytest.mark.parametrize("framework", [Starlette, FastAPI])
def test_add_route_serves_it(framework, provider, handler, host):
    provider.will("Hello.")
    app = framework()
    app.add_route("/api/pilot", handler())

    assert text_of(post(host(app))) == "Hello."


def test_it_streams_through_an_apps_middleware(provider, handler, host):
    async def stamp(request, call_next):
        response = await call_next(request)
        response.headers["x-app"] = "yes"
        return response

    provider.will("Hello.")
    app = FastAPI()
    app.add_middleware(GZipMiddleware)
    app.add_middleware(BaseHTTPMiddleware, dispatch=stamp)
    app.add_route("/api/pilot", handler())

    response = post(host(app))

    assert (text_of(response), response.headers["x-app"]) == ("Hello.", "yes")


def test_middleware_gets_a_response_when_the_page_leaves_before_the_first_word(provider, handler, host):
    provider.will(Answer("Never", stall_at=0))
    app, statuses = FastAPI(), []
    app.add_route("/api/pilot", handler())

    @app.middleware("http")
    async def count(request, call_next):
        response = await call_next(request)
        statuses.append(response.status_code)
        return response

    with leaving(host(app), messages=[user("Hi")]):
        until(lambda: provider.open_streams == 1)

    until(lambda: statuses)
    assert statuses == [499]


def test_respond_takes_deps_from_a_route_that_has_already_read_the_body(provider, handler, host, greeter):
    provider.will("Hello.")
    pilot, app = handler(agent=greeter), FastAPI()

    def signed_in(x_user: str = Header()):
        return x_user

    @app.post("/api/pilot")
    async def chat(request: Request, user=Depends(signed_in)):  # noqa: B008
        await request.json()
        response = await pilot.respond(request, deps=user)
        response.set_cookie("seen", "1")
        return response

    response = post(host(app), headers={"x-user": "user-7"})

    assert (text_of(response), response.cookies["seen"]) == ("Hello.", "1")
    assert provider.last["messages"][0]["content"] == "The user is user-7."


def test_the_handler_is_also_the_function_of_a_request_that_add_route_is_annotated_for(provider, handler, host):
    provider.will("Hello.")
    pilot, app = handler(), FastAPI()

    @app.post("/api/pilot")
    async def chat(request: Request):
        return await pilot(request)

    assert text_of(post(host(app))) == "Hello."


async def _async_user(request):
    return request.headers["x-user"]


@pytest.mark.parametrize("deps", [lambda request: request.headers["x-user"], _async_user], ids=["sync", "async"])
def test_deps_turns_the_request_into_the_user(deps, provider, endpoint, greeter):
    provider.will("Hello.")

    post(endpoint(agent=greeter, deps=deps), headers={"x-user": "user-7"})

    assert provider.last["messages"][0]["content"] == "The user is user-7."


def test_a_refusal_from_deps_costs_no_model_call(provider, endpoint):
    def refuse(request):
        raise HTTPException(401, "Sign in first.", {"www-authenticate": "Bearer"})

    response = post(endpoint(deps=refuse))

    assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")
    assert response.json()["error"] == {"kind": "auth", "code": "refused", "message": "Sign in first."}
    assert provider.received == []


def test_a_crash_in_deps_leaks_nothing(endpoint):
    response = post(endpoint(deps=lambda request: {}["db-password"]))

    assert (response.status_code, response.json()["error"]["kind"]) == (500, "internal")
    assert "db-password" not in response.text


def test_a_deps_function_that_reads_the_body_is_held_to_its_limit(provider, endpoint):
    sizes = []

    async def deps(request):
        sizes.append(len(await request.body()))

    provider.will("Hello.")
    url = endpoint(deps=deps, limits=Limits(body_bytes=1_000))

    assert text_of(post(url)) == "Hello."
    assert send(url, iter([b" " * 2_000])).status_code == 413
    assert len(sizes) == 1


def test_only_an_allowed_origin_gets_cors_headers(provider, endpoint):
    provider.will("Hello.")
    url, ours = endpoint(allowed_origins=["https://app.example"]), {"origin": "https://app.example"}
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "authorization"}

    for response in (send(url, method="OPTIONS", headers=ours | asking), post(url, headers=ours)):
        assert (response.status_code, response.headers["access-control-allow-origin"]) == (200, "https://app.example")
    assert post(url, headers=ours, tools=1).headers["access-control-allow-origin"] == "https://app.example"
    assert "access-control-allow-origin" not in post(url, headers={"origin": "https://other.example"}, tools=1).headers
    assert "access-control-allow-origin" not in post(endpoint(), headers=ours, tools=1).headers


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ({"model": 5}, "must be a string such as"),
        ({"model": "gpt-6"}, "provider/name"),
        ({"model": "qwen3:8b"}, 'Write "ollama/qwen3:8b"'),
        ({"maxSteps": 3}, "maxSteps"),
        ({"agent": "mine"}, "a pydantic-ai Agent"),
        ({"system": ["Be brief."]}, "must be a string"),
        ({"max_steps": 0}, "1 or more"),
        ({"max_steps": True}, "whole number"),
        ({"deps": "user"}, "lambda request"),
        ({"deps": lambda: "user"}, "lambda request"),
        ({"on_log_event": lambda: None}, "lambda event"),
        ({"get_provider_options": {"openai": {}}}, "lambda: "),
        ({"allowed_models": "openai/other"}, r"Write allowed_models=\['openai/other'\]"),
        ({"allowed_models": ["groq/other"]}, "Set GROQ_API_KEY"),
        ({"allowed_origins": ["https://app.example/"]}, "Write 'https://app.example'"),
        ({"allowed_origins": ["https://app.example:443"]}, "Write 'https://app.example'"),
        ({"allowed_origins": ["localhost:5173"]}, "Write 'http://localhost:5173'"),
        ({"allowed_origins": ["https://*.example"]}, "List each origin"),
        ({"pilot": "no/such/folder"}, "no/such/folder"),
        ({"limits": {"messages": 5}}, r"Limits\(messages=500\)"),
        ({"secret": 5}, "must be a string"),
        ({"redis": "127.0.0.1:1", "secret": "s"}, "redis://"),
    ],
)
def test_a_wrong_option_fails_at_creation_with_the_fix(options, fix, handler):
    handler()
    with pytest.raises((TypeError, ValueError, OSError), match=fix):
        handler(**options)


@pytest.mark.parametrize("value", [0, -1, 1.5, "5", None])
def test_a_wrong_limit_is_named(value):
    with pytest.raises(ValueError, match=r"Limits\(messages="):
        Limits(messages=value)


def test_middleware_may_take_the_handler_for_a_function(handler):
    pilot = handler()
    assert f"{pilot.__module__}.{pilot.__name__}" == "agentickit_pai.http.endpoint.PilotHandler"
