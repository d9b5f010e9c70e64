"""The manual's Django view, and an async one, under uvicorn and `runserver`, behind Django's usual middleware."""

import asyncio
import json
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

import httpx2
import pytest
from asgiref.sync import sync_to_async
from django.contrib.auth import get_user_model
from django.core.asgi import get_asgi_application
from django.core.wsgi import get_wsgi_application
from django.db import connections, transaction
from django.db.backends.signals import connection_created
from django.http import HttpResponse, JsonResponse
from django.test import Client, override_settings
from django.urls import clear_url_caches, path, reverse, set_script_prefix
from django.utils import timezone, translation
from fastapi import Depends, Response
from pydantic_ai import Agent, RunContext
from pydantic_ai.conversation_store import InMemoryConversationStore
from werkzeug.wsgi import ClosingIterator

from agentickit_pai import ApiToolset, Limits
from tests.chats.visitor import Visitor, calls_in, prompt, said
from tests.support.providers import Answer, Call
from tests.support.serving import until
from tests.support.wire import frames, frames_in, send, text_of

from . import django_project, recipes
from .wsgi_server import serve_wsgi

CSRF_TOKEN = "a" * 32
SERVERS_HEADERS = ("connection", "server", "transfer-encoding")


@pytest.fixture(
    params=[
        "wsgi-plain",
        "asgi-async",
        *(pytest.param(each, marks=pytest.mark.full) for each in ("wsgi-async", "asgi-plain", "asgi-async-middleware")),
    ]
)
def setup(request):
    return request.param


@pytest.fixture
def urls(users, provider, setup, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    urls = recipes.load("mysite/assistant.py", monkeypatch)
    urls.urlpatterns = [path("api/pilot", urls.chat)]

    @urls.agent.tool
    async def set_name(ctx: RunContext, first_name: str):
        """Unlike the guide's tool, it is async and does not ask."""
        await users.filter(pk=ctx.deps.pk).aupdate(first_name=first_name)
        return "Changed."

    plain = [f"{django_project.__name__}.plain_middleware"] if "middleware" in setup else []
    with override_settings(ROOT_URLCONF=urls.__name__, MIDDLEWARE=[*plain, *django_project.MIDDLEWARE]):
        yield urls
    clear_url_caches()


@pytest.fixture
def route(urls, setup):
    """Serves a view that returns what `respond` does, as a plain view or as an async one that awaits it."""

    def route(view, then=lambda response: response):
        async def awaiting(request):
            return then(await view(request))

        urls.urlpatterns[0].callback = awaiting if "async" in setup else lambda request: then(view(request))

    route(urls.chat)
    return route


@pytest.fixture
def serve(route, setup, host):
    """Gives the project a URL. `on_leave` is called when the server finds that a page has left."""

    def under_asgi(on_leave=lambda: None):
        django = get_asgi_application()

        async def watched(scope, receive, send):
            async def noting_the_disconnect():
                if (message := await receive())["type"] == "http.disconnect":
                    on_leave()
                return message

            await django(scope, noting_the_disconnect, send)

        return host(watched)

    def under_wsgi(on_leave=lambda: None):
        django = get_wsgi_application()
        return servers.enter_context(serve_wsgi(lambda *call: ClosingIterator(django(*call), on_leave)))

    with ExitStack() as servers:
        yield under_wsgi if "wsgi" in setup else under_asgi


@pytest.fixture
def sign_in(serve, users):
    def sign_in(name):
        visitor, client = Visitor(serve()), Client()
        if name:
            client.force_login(users.update_or_create(username=name, defaults={"first_name": ""})[0])
        cookies = [f"csrftoken={CSRF_TOKEN}", *(f"{key}={morsel.value}" for key, morsel in client.cookies.items())]
        visitor.headers |= {"cookie": "; ".join(cookies), "x-csrftoken": CSRF_TOKEN, "accept-encoding": "gzip"}
        return visitor

    return sign_in


@pytest.fixture
def ada(sign_in):
    return sign_in("ada")


@pytest.fixture
def configure(urls, handler):
    """Puts another handler behind the view. By default the page keeps its chat."""

    def configure(**options):
        urls.pilot = handler(agent=urls.agent, user=lambda user: user.pk, **options)

    return configure


@pytest.fixture
def opened(ada):
    """Every database connection that is opened from now on, by any thread."""
    opened = []

    def note(connection, **_):
        opened.append(connection)

    connection_created.connect(note)
    yield opened
    connection_created.disconnect(note)


def still_open(opened):
    return sum(each.connection is not None for each in set(opened))


@contextmanager
def leaving(visitor):
    url = httpx2.URL(visitor.url)
    with closing(HTTPConnection(url.host, url.port)) as connection:
        connection.request("POST", url.path, json.dumps(visitor.body("Hi")), visitor.headers)
        yield


def test_a_tool_writes_as_the_signed_in_user_whose_chat_is_stored(provider, ada, sign_in, users):
    provider.will(Call("set_name", {"first_name": "Augusta"}), "Done.")

    response = ada.post("Call me Augusta")

    assert (text_of(response), response.headers["x-frame-options"]) == ("Done.", "DENY")
    assert users.get(username="ada").first_name == "Augusta"
    assert (ada.titles(), sign_in("bob").titles()) == (["Call me Augusta"], [])


def test_a_request_needs_a_user_and_a_csrf_token(provider, ada, sign_in):
    del ada.headers["x-csrftoken"]

    anonymous, forged = sign_in(None).post("Hi"), ada.post("Hi")

    assert (anonymous.status_code, anonymous.json()["error"]["kind"]) == (401, "auth")
    assert (forged.status_code, provider.received) == (403, [])


@pytest.mark.parametrize("chats", [None, InMemoryConversationStore], ids=["page", "server"])
def test_text_arrives_uncompressed_while_the_provider_is_still_writing(chats, provider, ada, configure):
    configure(chats=chats and chats())
    provider.will(answer := Answer("First", " second", stall_at=2))

    with httpx2.stream("POST", ada.url, json=ada.body("Hi"), headers=ada.headers) as response:
        chunks = response.iter_raw()
        assert any(b"First" in chunk for chunk in chunks)
        assert provider.open_streams == 1
        answer.goes_on = True
        assert b"".join(chunks).endswith(b"[DONE]\n\n")


@pytest.mark.parametrize("stall_at", [0, 2], ids=["before-the-first-word", "midway"])
def test_a_page_that_holds_its_chat_ends_the_run_by_leaving(stall_at, provider, ada, configure, timings):
    timings.blocking_hold = 0.05
    configure()
    provider.will(Answer("First", " second", stall_at=stall_at))

    with ada.reading(ada.body("Hi"), "First") if stall_at else leaving(ada):
        until(lambda: provider.open_streams == 1)

    until(lambda: provider.open_streams == 0)


@pytest.mark.parametrize("stall_at", [0, 2], ids=["before-the-first-word", "midway"])
def test_a_stored_run_goes_on_using_the_orm_after_its_page_has_left(
    stall_at, provider, ada, users, serve, configure, timings
):
    configure(chats=InMemoryConversationStore())
    timings.blocking_hold = 0.05
    ada.url = serve((left := threading.Event()).set)
    provider.will(answer := Answer("On it.", Call("set_name", {"first_name": "A"}), stall_at=stall_at), "Done.")

    with ada.reading(ada.body("Hi"), "On it.") if stall_at else leaving(ada):
        until(lambda: provider.open_streams == 1)
    until(left.is_set)
    answer.goes_on = True

    assert [call["output"] for call in calls_in(ada.at_rest()["messages"][-1])] == ["Changed."]
    assert users.get(username="ada").first_name == "A"


def test_a_stored_run_is_followed_by_get_and_stopped(provider, ada):
    provider.will(Answer("First", " never", stall_at=3))
    ada.leave(message := said("Hi"), after="First")

    with httpx2.stream("GET", ada.url, params={"chat": ada.chat}, headers=ada.headers) as response:
        lines = response.iter_lines()
        assert any("First" in line for line in lines)
        assert ada.op("stop", messageId=message["id"]).is_success
        assert "data-pilot-stopped" in [frame["type"] for frame in frames_in(lines)]

    until(lambda: provider.open_streams == 0)


def test_no_connection_is_left_open_and_an_async_tool_has_the_requests_language(
    provider, urls, ada, users, opened, route
):
    @urls.agent.instructions
    def instructions():
        return f"There are {users.count()} users."

    @urls.agent.tool_plain
    def plain():
        return users.get(username="ada").username

    @urls.agent.tool
    async def awaited(ctx: RunContext):
        return f"{await users.aget(pk=ctx.deps.pk)} {translation.get_language()}"

    route(lambda request: translation.activate("fr") or urls.chat(request))
    provider.will(Answer(Call("plain"), Call("awaited")), "Done.")

    outputs = [frame["output"] for frame in frames(ada.post("Who am I?")) if "output" in frame]

    assert sorted(outputs) == ["ada", "ada fr"]
    assert len(opened) >= 4, "The request, the instructions, and each tool."
    until(lambda: not still_open(opened))


def test_a_plain_tool_has_the_requests_language_time_zone_and_url_prefix(provider, urls, ada, route):
    @urls.agent.tool_plain
    def where():
        link = reverse(urls.urlpatterns[0].callback)
        return f"{translation.get_language()} {timezone.get_current_timezone_name()} {link}"

    def view(request):
        translation.activate("fr")
        timezone.activate("Asia/Tokyo")
        set_script_prefix("/shop")
        return urls.chat(request)

    route(view)
    provider.will(Call("where"), "Done.")

    with override_settings(TIME_ZONE="UTC"):
        outputs = [frame["output"] for frame in frames(ada.post("Where am I?")) if "output" in frame]

    assert outputs == ["fr Asia/Tokyo /shop/api/pilot"]


@pytest.mark.parametrize("stall_at", [0, 2], ids=["before-the-first-word", "midway"])
@pytest.mark.parametrize("chats", [None, InMemoryConversationStore], ids=["page", "server"])
def test_a_slow_reply_holds_no_connection(chats, stall_at, provider, urls, ada, users, configure, opened):
    @urls.agent.instructions
    async def instructions():
        return f"There are {await users.acount()} users."

    @urls.agent.tool_plain
    def plain():
        return users.count()

    configure(chats=chats and chats())
    steps = [Answer(Call("plain"), Call("set_name", {"first_name": "A"}))] if stall_at else []
    provider.will(*steps, slow := Answer("Slowly", " done.", stall_at=stall_at))

    # Saving the session opens the request's connection again, after the view has returned.
    with (
        override_settings(SESSION_SAVE_EVERY_REQUEST=True),
        ada.reading(ada.body("Hi"), "Slowly") if stall_at else leaving(ada),
    ):
        until(lambda: len(provider.received) > len(steps) and provider.open_streams == 1)
        until(lambda: not still_open(opened), seconds=5)
        assert (len(opened) >= 2, provider.open_streams) == (True, 1)
    if chats:
        slow.goes_on = True
        ada.at_rest()


def test_an_async_tool_keeps_its_connection_only_while_it_is_using_it(provider, urls, ada, users, opened):
    users.get_or_create(username="bob")
    connections.close_all()

    @urls.agent.tool_plain
    async def in_a_row():
        await users.acount()
        before = len(opened)
        for _ in range(20):
            await users.acount()
        return len(opened) - before

    @urls.agent.tool_plain
    async def waiting():
        await users.acount()
        await asyncio.to_thread(until, lambda: not still_open(opened), 5)
        return "released"

    @urls.agent.tool_plain
    async def iterating():
        both = users.filter(username__in=["ada", "bob"]).order_by("username")
        return [await asyncio.sleep(0.02, each.username) async for each in both.aiterator(1)]

    @urls.agent.tool_plain
    async def in_a_transaction():
        atomic = transaction.atomic()
        await sync_to_async(atomic.__enter__)()
        await users.filter(username="ada").aupdate(first_name="Kept")
        await asyncio.sleep(0.02)
        await sync_to_async(atomic.__exit__)(None, None, None)
        return "committed"

    provider.will(Call("in_a_row"), Call("waiting"), Call("iterating"), Call("in_a_transaction"), "Done.")

    outputs = [frame["output"] for frame in frames(ada.post("Go")) if "output" in frame]

    assert outputs == [0, "released", ["ada", "bob"], "committed"]
    assert users.get(username="ada").first_name == "Kept"


def test_a_response_has_the_headers_that_it_has_without_django(provider, urls, ada, host, configure, route, serve):
    def with_cookies(response: Response):
        response.set_cookie("first", "1")
        response.set_cookie("second", "2")
        response.headers.append("link", "</a>")
        response.headers.append("link", "</b>")
        return get_user_model()(pk=1)

    def headers(visitor):
        provider.will("Hello.")
        visitor.headers["origin"] = "https://app.example"
        responses = [visitor.post("Hi"), *map(visitor.op, ("follow", "list", "delete", "get"))]
        # The stream's encoding is for GZipMiddleware, and the others differ from one request or server to the next.
        skipped = ("content-encoding", "date", "x-request-id", "set-cookie", *SERVERS_HEADERS)
        kept = [{name: value for name, value in each.headers.items() if name not in skipped} for each in responses]
        return [(each.status_code, dict(each.cookies)) for each in responses], kept

    options = {"deps": Depends(with_cookies), "allowed_origins": ["https://app.example"]}
    configure(chats=InMemoryConversationStore(), **options)
    route(urls.pilot.respond)
    with override_settings(MIDDLEWARE=[]):
        through_django = headers(Visitor(serve()))

    configure(chats=InMemoryConversationStore(), **options)
    assert through_django == headers(Visitor(host(urls.pilot)))
    assert through_django[0] == [(status, {"first": "1", "second": "2"}) for status in (200, 204, 200, 204, 404)]


def test_a_deps_function_gets_djangos_request(provider, urls, ada, configure, route):
    configure(deps=lambda request: request.user)
    route(urls.pilot.respond)
    provider.will("Hello.")

    assert text_of(ada.post("Hi")) == "Hello."


def test_the_body_is_held_to_our_limit_and_not_to_djangos(provider, ada, configure, setup):
    configure(limits=Limits(body_bytes=2_000))
    provider.will("Hello.")
    too_large = json.dumps(ada.body("x" * 2_000)).encode()

    with override_settings(DATA_UPLOAD_MAX_MEMORY_SIZE=100):
        assert text_of(ada.post("x" * 1_000)) == "Hello."
    assert prompt(provider, "user") == ["x" * 1_000]
    # Under WSGI, Django reads no body whose length is unknown.
    for body in [too_large] if "wsgi" in setup else [too_large, iter([too_large])]:
        response = send(ada.url, body, headers=ada.headers)
        assert (response.status_code, response.json()["error"]["kind"]) == (413, "validation")


def test_a_failure_before_the_first_output_is_an_envelope(provider, ada, configure):
    configure()
    provider.will(Answer(status=401))

    responses = [ada.post("Hi"), send(ada.url, "{", headers=ada.headers), send(ada.url, method="GET")]

    assert [response.status_code for response in responses] == [502, 400, 405]
    assert all(response.json()["request_id"] == response.headers["x-request-id"] for response in responses)


def test_a_run_ends_if_its_response_is_never_sent(provider, urls, ada, configure, timings, route):
    timings.unread_response = 0.05
    configure()
    provider.will(Answer("First", " never", stall_at=2))
    route(urls.chat, then=lambda _: HttpResponse(status=418))

    assert (ada.post("Hi").status_code, len(provider.received)) == (418, 1)
    until(lambda: provider.open_streams == 0)


@pytest.mark.parametrize("setup", ["asgi-plain", "wsgi-plain"])
@pytest.mark.parametrize("chats", [None, InMemoryConversationStore], ids=["page", "server"])
def test_an_approved_tool_writes_although_each_view_is_a_transaction(
    chats, provider, urls, ada, users, configure, page, monkeypatch
):
    @urls.agent.tool(requires_approval=True)
    def sign(ctx: RunContext):
        return users.filter(pk=ctx.deps.pk).update(first_name="Signed")

    # In this mode, SQLite lets nobody else write until the view has returned.
    monkeypatch.setitem(connections.settings["default"], "OPTIONS", {"transaction_mode": "IMMEDIATE"})
    monkeypatch.setitem(connections.settings["default"], "ATOMIC_REQUESTS", True)
    configure(chats=chats and chats())
    provider.will(Call("sign"), "Done.")
    chat = page(ada.url, headers=ada.headers).say("Sign it")
    assert users.get(username="ada").first_name == ""

    chat.decide(True)

    assert (chat.calls[0]["output"], chat.text, users.get(username="ada").first_name) == (1, "Done.", "Signed")


def test_an_api_call_passes_djangos_middleware_as_the_signed_in_user(provider, urls, ada, handler):
    def whoami(request):
        return JsonResponse(
            {"name": request.user.username, "host": request.get_host(), "ip": request.META["REMOTE_ADDR"]}
        )

    urls.urlpatterns.append(path("whoami", whoami))
    document = {"openapi": "3.1.0", "paths": {"/whoami": {"post": {"operationId": "whoami", "responses": {}}}}}
    api = ApiToolset(get_asgi_application(), openapi=document, include=["whoami"], unasked=["whoami"])
    urls.pilot = handler(agent=Agent(toolsets=[api]), user=lambda user: user.pk)
    provider.will(Call("whoami"), "Done.")

    outputs = [frame["output"] for frame in frames(ada.post("Who am I?")) if "output" in frame]

    assert outputs == [{"name": "ada", "host": httpx2.URL(ada.url).netloc.decode(), "ip": "127.0.0.1"}]


@pytest.mark.parametrize("setup", ["wsgi-plain"])
def test_djangos_test_client_gets_a_reply(provider, urls, ada, users):
    provider.will("Hello.")
    (client := Client(headers={"host": "127.0.0.1"})).force_login(users.get(username="ada"))

    response = client.post("/api/pilot", ada.body("Hi"), "application/json")

    assert b'"delta":"Hello."' in response.getvalue()


def test_a_restart_waits_for_a_stored_run_whose_page_has_left(endpoint, tmp_path):
    with subprocess.Popen([sys.executable, django_project.__file__, tmp_path], stdout=subprocess.PIPE) as server:
        try:
            Visitor(f"http://127.0.0.1:{int(server.stdout.readline())}").leave("Hi", after="Before")
            server.terminate()
            server.wait(60)
        finally:
            server.kill()

    ada = Visitor(endpoint(user=lambda _: "ada", chats=f"sqlite:///{tmp_path}/chats.db"))
    assert ada.texts == ["Hi", "Before. " + "After. " * 10]
