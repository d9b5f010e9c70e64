"""What reaches the app: which operation, with which values, as whom."""

import asyncio
import contextvars
import threading

import pytest
from fastapi import APIRouter, BackgroundTasks, FastAPI, Request
from pydantic_ai import Agent
from pydantic_ai.models.test import TestModel
from starlette.responses import JSONResponse, Response

from agentickit_pai import ApiToolset
from tests.calls.asking import only_page_held
from tests.support.providers import Answer, Call
from tests.support.serving import serve, until
from tests.support.wire import post

from .calling import (
    INTEGER,
    ITEMS,
    TEXT,
    Recorder,
    fields,
    in_path,
    in_query,
    operation,
    told,
)

LIST = {"type": "array", "items": TEXT}


@pytest.fixture(params=["in process", "by URL"])
def api(request):
    app = Recorder()
    if request.param == "in process":
        app.at = None
        yield app
    else:
        with serve(app) as app.at:
            yield app


def test_a_call_carries_the_users_credentials_and_no_other_header(calling, api):
    declared = [{"name": name, "in": "header"} for name in ("X-Tenant", "Idempotency-Key", "Content-Length")]
    schemes = {"components": {"securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}}}}
    passed = {"authorization": "Bearer a", "cookie": "s=1", "x-csrftoken": "c", "x-key": "k", "x-tenant": "t"}
    toolset = api.toolset({"/a": {"get": operation("a", *declared)}}, at=api.at, root=schemes)

    calling(toolset, Call("a"), headers={**passed, "idempotency-key": "1", "x-other": "o"})

    headers = api.requests[0].headers
    assert {name: headers.get(name) for name in passed} == passed
    assert {"idempotency-key", "x-other", "x-user", "content-length"}.isdisjoint(headers)


def test_one_users_cookie_never_reaches_anothers_call(calling, api):
    api.answers["get"] = JSONResponse({}, headers={"set-cookie": "session=ada"})
    toolset = api.toolset(ITEMS, at=api.at)
    calling(toolset, Call("list"), headers={"authorization": "Bearer ada"})
    calling(toolset, Call("list"), name="bo")
    assert {"authorization", "cookie"}.isdisjoint(api.requests[1].headers)


def test_an_approved_write_has_the_token_of_the_request_that_approved_it(calling):
    app = Recorder()
    chat = calling(app.toolset(ITEMS), Call("create", {"title": "a"}), headers={"authorization": "Bearer old"})
    chat.headers = {"authorization": "Bearer new"}
    chat.approve()
    assert [request.headers["authorization"] for request in app.requests] == ["Bearer new"]


def test_outside_a_chat_nobody_is_signed_in():
    app = Recorder(get="Nobody.")
    agent = Agent(TestModel(call_tools=["list"]), toolsets=[app.toolset(ITEMS, include=["list"])])
    assert "Nobody." in asyncio.run(agent.run("Go")).output
    assert {"authorization", "cookie"}.isdisjoint(app.requests[0].headers)


def test_the_app_sees_the_users_connection_and_its_lifespans_state(provider, handler, host):
    session, seen = contextvars.ContextVar("session", default=None), []

    async def note(request):
        seen.append((request.client.host, str(request.url), dict(request.scope["state"]), session.get()))
        request.state.changed = True

    app = Recorder(get=note)
    pilot = handler(agent=Agent(toolsets=[app.toolset(ITEMS)]))

    async def site(scope, receive, send):
        session.set("the chat request's")
        state = {"pool": "db", "_rate_limiting_complete": True}
        await pilot({**scope, "client": ("203.0.113.9", 1), "scheme": "https", "state": state}, receive, send)

    provider.will(Call("list"), Call("list"), "Told.")
    post(host(site), headers={"host": "shop.example"})
    assert seen == [("203.0.113.9", "https://shop.example/items", {"pool": "db"}, None)] * 2


@only_page_held
def test_a_background_task_goes_on_after_the_result(calling, provider):
    app, may_end, ended = FastAPI(), threading.Event(), []

    @app.post("/mail", operation_id="mail")
    def mail(tasks: BackgroundTasks):
        tasks.add_task(lambda: ended.append(may_end.wait(30)))
        return "Queued."

    calling(ApiToolset(app, include=["*"], unasked=["mail"]), Call("mail"))
    assert (told(provider), ended) == ("Queued.", [])
    may_end.set()
    until(lambda: ended == [True])


@only_page_held
def test_a_path_value_reaches_its_own_operation_or_none(calling, provider):
    app, router, reached = FastAPI(), APIRouter(prefix="/labels"), []
    router.get("/hidden", include_in_schema=False)(lambda: reached.append("hidden"))
    router.get("/all")(lambda: reached.append("all"))
    router.get("/{name}.csv")(lambda name: reached.append("export"))
    router.post("/new")(lambda: reached.append("new"))
    router.get("/{name}", operation_id="label")(lambda name: reached.append(name))
    app.include_router(router)
    app.get("/{page}/{part}")(lambda page, part: reached.append("page"))
    refused = ["", ".", "..", "..;", "a/b", "a\\b", "a%2Fb", "a%252fb", "%2e%2e", "all\n", "all", "hidden", "a.csv"]
    taken = ["new", "a b", "a?b#c", "100%", "%61ll", "é;ü", "...", "{name}", "All"]

    calling(ApiToolset(app, include=["label"]), Answer(*(Call("label", {"name": name}) for name in refused + taken)))

    assert sorted(reached) == sorted(taken)
    assert str(provider.last).count("would make the path of something else") == len(refused)


@only_page_held
def test_a_value_does_not_move_into_the_next_parameter_or_a_mount(calling):
    app, admin, reached = FastAPI(), Recorder(), []
    app.mount("/admin", admin)
    app.get("/{org}/files/{name}.{kind}", operation_id="file")(lambda org, name, kind: reached.append((name, kind)))
    calls = [("admin", "a", "txt"), ("acme", "a", "tar.gz"), ("acme", "a.b", "txt")]
    calls = [Call("file", {"org": org, "name": name, "kind": kind}) for org, name, kind in calls]
    calling(ApiToolset(app, include=["*"]), Answer(*calls))
    assert (admin.requests, reached) == ([], [("a.b", "txt")])


@only_page_held
@pytest.mark.parametrize(
    ("parameter", "value", "query"),
    [
        (in_query("q"), "a&b=c #é", "q=a%26b%3Dc+%23%C3%A9"),
        (in_query("q", {"type": "boolean"}), False, "q=false"),
        (in_query("q", INTEGER), "3", "q=3"),
        (in_query("q", INTEGER), 3.0, "q=3"),
        (in_query("q", INTEGER), 2**63 + 1, "q=9223372036854775809"),
        (in_query("q", INTEGER), None, ""),
        (in_query("q"), "3", "q=3"),
        (in_query("q"), 5.5, "q=5.5"),
        (in_query("q", LIST), ["a", "b"], "q=a&q=b"),
        (in_query("q", LIST, explode=False), ["a", "b"], "q=a%2Cb"),
        (in_query("q", LIST, explode=False), ["a,b"], None),
        (in_query("q", LIST, style="pipeDelimited"), ["a", "b"], "q=a%7Cb"),
        (in_query("q", fields(a=TEXT), style="deepObject"), {"a": "b"}, "q%5Ba%5D=b"),
        (in_query("q", fields(a=TEXT)), {"a": "b"}, "a=b"),
        (in_query("q", fields(a=TEXT)), {"as_user": "admin"}, None),
        ({"name": "q", "in": "query", "content": {"application/json": {"schema": LIST}}}, ["a"], "q=%5B%22a%22%5D"),
    ],
)
def test_a_query_is_written_as_its_document_says(calling, parameter, value, query):
    app = Recorder()
    calling(app.toolset({"/a": {"get": operation("a", parameter)}}), Call("a", {"q": value}))
    assert [request.url.query for request in app.requests] == ([] if query is None else [query])


@only_page_held
def test_wrong_arguments_ask_nothing_and_tell_the_model_what_is_wrong(calling, provider):
    app = Recorder()
    paths = {**ITEMS, "/all": {"delete": operation("purge", in_query("ids", LIST))}}
    calls = (
        Call("change", {"id": "one", "title": "a"}),
        Call("create", {"Authorization": "a"}),
        Call("purge", {"ids": []}),
    )
    chat = calling(app.toolset(paths), Answer(*calls))
    assert (app.requests, [call["state"] for call in chat.calls]) == ([], ["output-error"] * 3)
    assert r"- id: \"one\" is not of type" in provider.last["messages"][2]["content"]


@only_page_held
@pytest.mark.parametrize(
    ("body", "arguments", "content"),
    [
        ({"body": fields(a=TEXT, b={**TEXT, "nullable": True})}, {"b": None}, b'{"b":null}'),
        ({"body": fields(a=TEXT)}, {}, b"{}"),
        ({"body": fields(id=TEXT)}, {"body": {"id": "new"}}, b'{"id":"new"}'),
        ({"body": fields(**{"@type": TEXT})}, {"body": {"@type": "a"}}, b'{"@type":"a"}'),
        (
            {"body": fields(body=TEXT, ctx=TEXT, self=TEXT)},
            {"body": "a", "ctx": "b", "self": "c"},
            b'{"body":"a","ctx":"b","self":"c"}',
        ),
        ({"body": LIST}, {"body": ["a"]}, b'["a"]'),
        (
            {"body": fields(a=LIST), "media_type": "application/x-www-form-urlencoded"},
            {"a": ["b", "c&"]},
            b"a=b&a=c%26",
        ),
        ({}, {}, b""),
    ],
)
def test_a_body_holds_only_what_the_model_gave(calling, body, arguments, content):
    app = Recorder()
    toolset = app.toolset({"/a/{id}": {"patch": operation("a", in_path("id"), **body)}})
    calling(toolset, Call("a", {"id": "old", **arguments})).approve()
    assert (app.lines, app.requests[0].content) == (["PATCH /a/old"], content)


@only_page_held
@pytest.mark.parametrize(
    ("location", "followed"),
    [
        ("/items/2", True),
        ("2", True),
        ("/secret", False),
        ("/items/2/../../secret", False),
        ("/items/secret", False),
        ("//localhost:1/items/2", False),
        ("http://[", False),
    ],
)
def test_a_redirect_is_followed_only_to_what_is_included(calling, provider, api, location, followed):
    async def answer(request):
        return Response(status_code=307, headers={"location": location}) if len(api.requests) == 1 else "There."

    api.answers["get"] = answer
    hidden = {"/secret": {"get": operation("secret")}, "/items/secret": {"get": operation("secret_item")}}
    chat = calling(api.toolset({**ITEMS, **hidden}, at=api.at, exclude=["secret*"]), Call("read", {"id": 1}))
    assert (api.lines[1:], chat.outcome) == ((["GET /items/2"], "done") if followed else ([], "failed"))


def test_a_call_cannot_start_another_chat(provider, handler, host):
    app = FastAPI()
    pilot = handler(agent=Agent(toolsets=[ApiToolset(app, include=["*"], unasked=["*"])]))

    @app.post("/other/assistant", operation_id="chat")
    async def chat(request: Request, body: dict):
        return await pilot.respond(request)

    messages = [{"id": "a", "role": "user", "parts": [{"type": "text", "text": "Hi"}]}]
    provider.will(Call("chat", {"body": {"messages": messages}}), "Told.")
    post(host(pilot))
    assert ("cannot call an assistant's route" in told(provider), len(provider.received)) == (True, 2)


@only_page_held
@pytest.mark.parametrize(("path", "called"), [("/items", "/api/v1/items"), ("/api/v1/items", "/api/v1/items")])
def test_a_base_urls_path_is_there_once(calling, path, called):
    app = Recorder()
    with serve(app) as url:
        calling(app.toolset({path: {"get": operation("list")}}, at=f"{url}/api/v1/"), Call("list"))
    assert app.lines == [f"GET {called}"]


@only_page_held
@pytest.mark.filterwarnings("ignore:The `root_path` parameter is deprecated")
def test_a_route_may_begin_as_the_apps_root_path_does(calling, provider):
    app = FastAPI(root_path="/api")
    app.get("/api/keys", operation_id="keys")(lambda: "Ours.")
    app.get("/keys")(lambda: "Another route's.")
    calling(ApiToolset(app, include=["keys"]), Call("keys"))
    assert told(provider) == "Ours."
