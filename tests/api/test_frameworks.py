"""The same user stories on FastAPI, Django Ninja, DRF and Litestar in this process, and on FastAPI by URL."""

import json

import pytest
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.http import HttpResponse
from django.test import override_settings
from django.urls import include, path, re_path
from fastapi import FastAPI
from pydantic_ai import Agent
from pydantic_ai.conversation_store import InMemoryConversationStore

from agentickit_pai import ApiToolset
from agentickit_pai.testing import Page, PageError
from tests.hosts import django_project
from tests.support.providers import KEYS, Answer, Call
from tests.support.strict import tools_in

from .apps.database import Seen, db
from .calling import in_path, operation
from .sites import Use, django_urls, only_on

OFFERED = [
    *("list_items", "create_item", "import_items", "read_item", "update_item", "delete_item", "save_outline"),
    *("read_label", "rename_label", "send_feedback", "active_recipients", "paused_recipients"),
]


@pytest.fixture
def ada(site):
    site.add_copilot()
    return site.open("ada")


@pytest.fixture(params=["page", "server"])
def chats(request):
    return {"chats": InMemoryConversationStore()} if request.param == "server" else {}


def writes():
    return [seen for seen in db.seen if not seen.view.startswith(("list", "read"))]


def ask_and_approve(page, model, use):
    model.will(use)
    assert page.send("Do it").waiting
    assert writes() == []
    [call] = page.approve().calls
    return call


def test_each_user_reads_their_own_at_once(site, model, chats):
    site.add_copilot(**chats)
    titles = {}
    for user in ("ada", "bo"):
        model.will(Use("list_items"))
        [call] = site.open(user).send("What do I have?").calls
        titles[user] = [item["title"] for item in call.output]

    assert titles == {"ada": ["Oil the gate", "Fix the tap"], "bo": ["Sell the boat"]}


def test_an_update_shows_the_record_and_sends_only_what_was_given(site, model, chats):
    site.add_copilot(**chats)
    page = site.open("ada")
    model.will(Use("update_item", {site.id_name: 1, "title": "Paint the gate"}))

    preview = json.dumps(page.send("Rename it").waiting.preview)
    assert ("Oil the gate" in preview, "Paint the gate" in preview, writes()) == (True, True, [])
    if chats:
        assert page.reload().waiting

    assert page.approve().text == "Done."
    assert writes() == [Seen("update_item", "ada", {"id": 1, "body": {"title": "Paint the gate"}})]
    assert db.items[1] == {"id": 1, "title": "Paint the gate", "note": "Squeaks", "done": True, "tags": ["garden"]}


def test_an_update_asks_again_only_if_a_field_that_it_writes_has_changed(site, ada, model):
    model.will(Use("update_item", {site.id_name: 1, "title": "Paint the gate"}))
    ada.send("Rename it")

    db.items[1]["title"] = "Replace the gate"
    assert (ada.approve().waiting.changed, writes()) == (True, [])

    db.items[1]["done"] = False
    assert (ada.approve().waiting, db.items[1]["title"]) == (None, "Paint the gate")


def test_a_field_that_may_be_null_is_cleared(site, ada, model):
    ask_and_approve(ada, model, Use("update_item", {site.id_name: 1, "note": None}))

    assert (db.items[1]["note"], db.items[1]["title"]) == (None, "Oil the gate")


def test_a_deletion_shows_the_record_and_waits_for_a_yes(site, ada, model):
    model.will(Use("delete_item", {site.id_name: 3}))
    assert "Fix the tap" in json.dumps(ada.send("Delete it").waiting.preview)
    ada.decline()

    call = ask_and_approve(ada, model, Use("delete_item", {site.id_name: 3}))

    assert (call.error, list(db.items)) == (None, [1, 2])


def test_a_create_needs_no_field_that_the_app_fills_in(ada, model):
    call = ask_and_approve(ada, model, Use("create_item", {"title": "Buy oil"}))

    assert (call.output["id"], db.owners[4]) == (4, "ada")
    assert set(model.tool("create_item")["schema"]["properties"]) == {"title", "note", "done", "tags"}


@pytest.mark.parametrize("view", ["read_item", "delete_item"])
def test_another_users_record_is_refused_in_the_apps_words(view, site, ada, model):
    model.will(Use(view, {site.id_name: 2}))

    reply = ada.send("Item 2")

    assert (reply.waiting, writes()) == (None, [])
    assert "No such item of yours." in reply.calls[0].error
    assert ("No such item of yours." in model.told, "Sell the boat" in model.prompts) == (True, False)


def test_a_write_that_ends_in_a_500_may_have_taken_effect(site, ada, model):
    ask_and_approve(ada, model, Use("update_item", {site.id_name: 1, "title": "crash"}))

    assert (len(writes()), "may have" in model.told) == (1, True)
    assert "The view failed" not in model.prompts + json.dumps(ada.messages)


def test_a_query_takes_a_list_and_a_boolean(ada, model):
    query = {"tag": ["house", "a,b"], "done": False}
    model.will(Use("list_items", query))

    assert [item["id"] for item in ada.send("Filter").calls[0].output] == [3]
    assert db.seen == [Seen("list_items", "ada", query)]


TREE = {"title": "Year", "children": [{"title": "Spring", "children": [{"title": "May", "children": []}]}]}
ITEMS = [{"title": "One"}, {"title": "Two", "done": True}]
LABEL = {"board": "home", "name": "old", "body": {"name": "new"}}
FEEDBACK = {"message": "A & B = C", "urgent": True, "topics": ["speed", "price"]}


@pytest.mark.parametrize(
    ("view", "arguments", "values"),
    [
        pytest.param("save_outline", TREE, {"body": TREE}, id="recursive"),
        pytest.param("import_items", {"body": ITEMS}, {"body": ITEMS}, id="list"),
        pytest.param("rename_label", LABEL, LABEL, id="field-named-like-a-parameter"),
        pytest.param("send_feedback", FEEDBACK, {"body": FEEDBACK}, id="form"),
    ],
)
def test_a_body_arrives_whatever_its_shape(view, arguments, values, ada, model):
    call = ask_and_approve(ada, model, Use(view, arguments))

    assert (call.error, writes()) == (None, [Seen(view, "ada", values)])


def test_operations_whose_ids_are_long_or_alike_stay_apart(ada, model):
    model.will([Use("active_recipients"), Use("paused_recipients")])

    assert [call.output for call in ada.send("Who gets it?").calls] == [["ada"], ["bo"]]


def test_uploads_passwords_and_other_tags_are_not_offered(ada, model):
    ada.send("Hi")

    assert {model.tool(view)["name"] for view in OFFERED} == model.tools.keys() - {"inspect_context"}


@only_on("fastapi", "drf", "litestar")
@pytest.mark.parametrize("name", ["openai/gpt-6-luna", "anthropic/claude-haiku-4-5", "google/gemini-3.8-flash"])
def test_a_strict_provider_takes_the_tools(name, site, provider, monkeypatch):
    monkeypatch.setenv(KEYS[name.partition("/")[0]], "synthetic")
    site.add_copilot(model=name)
    provider.will("Hello.")

    assert site.open().send("Hi").text == "Hello."
    assert len(tools_in(provider.last)) == len([*OFFERED, "inspect_context"])


@only_on("fastapi", "by-url", "ninja", "litestar")
def test_a_sign_in_that_ends_in_mid_run_is_the_pages_error(site, ada, model, provider, monkeypatch):
    def sign_out_and_answer(body, answer=provider.intercept):
        site.sign_out("ada", monkeypatch)
        return answer(body)

    provider.intercept = sign_out_and_answer
    model.will(Use("list_items"))

    with pytest.raises(PageError):
        ada.send("What do I have?")
    assert db.seen == []


@only_on("fastapi")
def test_the_api_may_be_an_app_that_is_mounted_beside_the_copilot(site, model):
    site.app = FastAPI()
    site.add_copilot()
    site.app.mount("/v2", site.api)
    model.will(Use("read_item", {"item_id": 1}))

    assert site.open().send("Show it").calls[0].output["title"] == "Oil the gate"


@only_on("ninja", "drf")
@pytest.mark.parametrize("proof", [{"origin": "https://testserver"}, {"referer": "https://testserver/items"}], ids=str)
def test_a_write_passes_djangos_checks_behind_an_https_proxy(proof, site, model):
    with override_settings(SECURE_SSL_REDIRECT=True, SECURE_PROXY_SSL_HEADER=("HTTP_X_FORWARDED_PROTO", "https")):
        site.app = site.api = get_asgi_application()
        site.add_copilot()
        page = site.open(**{"x-forwarded-proto": "https", **proof})

        assert ask_and_approve(page, model, Use("create_item", {"title": "Buy oil"})).error is None


@only_on("ninja", "drf")
def test_a_call_does_not_wait_for_the_thread_of_a_plain_middleware(site, model, chats):
    with override_settings(MIDDLEWARE=[f"{django_project.__name__}.plain_middleware", *settings.MIDDLEWARE]):
        site.app = site.api = get_asgi_application()
    site.add_copilot(**chats)
    model.will([Use("list_items"), Use("read_item", {site.id_name: 1})])

    assert [call.error for call in site.open().send("Look").calls] == [None, None]


@pytest.mark.usefixtures("_django")
@pytest.mark.parametrize("route", [path, re_path])
def test_a_path_value_does_not_reach_a_django_view_that_the_document_omits(route, handler, provider):
    reached = []

    def view(request, name="another view", **_):
        reached.append(name)
        return HttpResponse()

    users = [
        path("export/", view),
        re_path(r"^wipe/?$", view),
        path("<slug:report>.csv/", view),
        route("<str:name>/" if route is path else r"^(?P<name>(?:[^/()]|\d){1,30})/?\Z", view),
        # Django tries this one too late.
        path("late/", view),
    ]
    paths = {"/all-users/{name}/": {"get": operation("read", in_path("name"))}}
    document = {"openapi": "3.0.3", "servers": [{"url": "/api/v1"}], "paths": paths}
    taken = ["ada", "a.b@example.com", "late", "name", "all-users"]
    provider.will(Answer(*(Call("read", {"name": name}) for name in ["export", "wipe", "a.csv", *taken])), "Done.")

    with django_urls("ninja_app") as urls:
        urls.urlpatterns = [re_path(r"^api/(?P<version>v\d)/all\-users/", include(users))]
        toolset = ApiToolset(get_asgi_application(), openapi=document, include=["*"])
        Page(handler(agent=Agent(toolsets=[toolset]))).send("Who are they?")

    assert sorted(reached) == sorted(taken)
