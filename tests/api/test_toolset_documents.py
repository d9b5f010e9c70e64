"""What the model is offered of a document, and what becomes of one that is wrong."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from fastapi import FastAPI, Request
from pydantic_ai import Agent
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, Response

from agentickit_pai import ApiToolset
from tests.support.providers import Call
from tests.support.serving import serve
from tests.support.wire import post

from .calling import (
    INTEGER,
    ITEMS,
    TEXT,
    Recorder,
    fields,
    in_path,
    in_query,
    offered,
    operation,
    ref,
    told,
)

DOCUMENT = {"openapi": "3.1.0", "paths": ITEMS}


@pytest.fixture
def keeping():
    """Who keeps the chat makes no difference here."""
    return {"deps": lambda request: request.headers.get("x-user")}


@pytest.fixture
def tools_of(calling, provider):
    def tools_of(toolset):
        assert "Told." in calling(toolset).response.text
        return offered(provider)

    return tools_of


@pytest.fixture
def error_of(calling, provider, caplog):
    def error_of(toolset):
        assert "Its log has the cause" in calling(toolset).response.text
        assert provider.received == []
        return caplog.text

    return error_of


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"include": ["GET /items/*"]}, {"read"}),
        ({"include": ["get /items/"]}, {"list"}),
        ({"include": ["* /items"]}, {"list", "create"}),
        ({"include": ["shelf", "re*"]}, {"tagged", "read", "replace"}),
        ({"include": ["*"], "exclude": ["* /items*"]}, {"tagged"}),
    ],
)
def test_operations_are_chosen_by_tag_id_or_method_and_path(tools_of, options, names):
    paths = {**ITEMS, "/shelf": {"get": operation("tagged", tags=["shelf"])}}
    assert tools_of(Recorder().toolset(paths, **options)).keys() == names


@pytest.mark.parametrize("option", ["include", "exclude", "unasked"])
def test_an_entry_that_matches_nothing_is_named(error_of, option):
    logged = error_of(Recorder().toolset(ITEMS, **{option: ["delet"]}))
    assert f"`{option}` has 'delet', which matches no operation. Did you mean 'delete'" in logged


@pytest.mark.parametrize(
    ("api", "options", "message"),
    [
        (Recorder(), {"include": "items"}, r"Write include=\['items'\]"),
        (Recorder(), {"include": []}, "`include` must name"),
        (Recorder(), {"include": ["*"], "timeout": 0}, "`timeout` must be"),
        (Recorder(), {"include": ["*"], "openapi": 3}, "`openapi` must be"),
        ("localhost:8000", {"include": ["*"]}, "or a base URL such as"),
        ("http://ada:secret@localhost", {"include": ["*"]}, "with no password"),
        (object(), {"include": ["*"]}, "takes an ASGI app"),
        (lambda environ, start_response: [], {"include": ["*"]}, "In Django, pass get_asgi_application"),
    ],
)
def test_a_wrong_option_is_refused_at_once(api, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ApiToolset(api, **options)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"swagger": "2.0", "paths": {}}, "at swagger: This is Swagger 2"),
        ({"paths": {}}, "at openapi: It must be a version"),
        ({"openapi": "3.1.0", "paths": []}, "at paths: It must be an object"),
        (
            {"openapi": "3.1.0", "paths": {"/a": {"$ref": "#/none"}}},
            "at paths./a: It has a $ref that points at nothing",
        ),
        ('{"openapi": "3.1.0",\n "paths": {', "line 2"),
        ("Hello.", "is not an OpenAPI document"),
        (
            "a: &a [1, 1]\n"
            + "".join(f"{'a' * (n + 1)}: &{'a' * (n + 1)} [*{'a' * n}, *{'a' * n}]\n" for n in range(1, 60)),
            "too large",
        ),
    ],
    ids=["swagger", "version", "paths", "path", "cut", "text", "aliases"],
)
def test_a_wrong_document_gets_an_error_that_names_the_place(error_of, tmp_path, content, message):
    (file := tmp_path / "api.json").write_text(content if isinstance(content, str) else json.dumps(content))
    logged = error_of(ApiToolset(Recorder(), openapi=file, include=["*"]))
    assert (message in logged, "api.json" in logged) == (True, True)


def test_nothing_is_fetched_from_another_host_or_sent_to_one(error_of, calling):
    app, other = Recorder(), Recorder()
    with serve(other) as elsewhere, serve(app) as url:
        paths = {"/a": {"post": operation("a", body={"$ref": f"{elsewhere}/item.json"})}}
        assert "at paths./a.post.requestBody.content.application/json.schema: The $ref" in error_of(app.toolset(paths))
        assert "not on the API's own host" in error_of(ApiToolset(url, openapi=f"{elsewhere}/a.json", include=["*"]))
        for server in (f"{elsewhere}/v2", f"{elsewhere.removeprefix('http:')}/v2"):
            servers = {"servers": [{"url": server}]}
            paths = {"/a": {**servers, "get": operation("a", **servers)}}
            calling(app.toolset(paths, at=url, root=servers), Call("a"))
    assert (other.requests, app.lines) == ([], ["GET /a", "GET /a"])


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(DOCUMENT, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
        json.dumps(DOCUMENT, indent="\t").encode("utf-16"),
        yaml.dump(DOCUMENT).encode("utf-8-sig"),
    ],
    ids=["json", "utf-16", "yaml"],
)
def test_a_file_is_read_as_editors_save_it(tools_of, tmp_path, content):
    (file := tmp_path / "api").write_bytes(content)
    assert len(tools_of(ApiToolset(Recorder(), openapi=str(file), include=["*"]))) == 7


def test_yaml_keeps_text_that_looks_like_a_date_or_a_no(tools_of, tmp_path):
    (file := tmp_path / "api.yaml").write_text(
        "openapi: 3.0.0\npaths: {/a: {get: {operationId: a, responses: {200: {}}, parameters:\n"
        "  [{name: q, in: query, required: true, schema: {type: string, enum: [no, 2027-01-02T10:00:00Z]}}]}}}"
    )
    shown = tools_of(ApiToolset(Recorder(), openapi=file, include=["*"]))["a"]["parameters"]
    assert (shown["properties"]["q"]["enum"], shown["required"]) == (["no", "2027-01-02T10:00:00Z"], ["q"])


def test_the_document_is_read_once_and_with_no_credentials(provider, endpoint):
    app = Recorder(get=DOCUMENT)
    url = endpoint(agent=Agent(toolsets=[ApiToolset(app, include=["*"])]))
    provider.will(*["Told."] * 6)
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: post(url, headers={"authorization": "Bearer a", "cookie": "a=b"}), range(6)))
    assert all("Told." in reply.text for reply in replies)
    assert (app.lines, {"authorization", "cookie"} & {*app.requests[0].headers}) == (["GET /openapi.json"], set())


@pytest.mark.parametrize(
    ("answer", "said"), [(Response(status_code=401), "(401)"), (HTMLResponse("<p>"), "(a web page)")]
)
def test_a_document_that_is_not_served_is_asked_for_and_tried_again(error_of, tools_of, answer, said):
    app = Recorder(get=answer)
    toolset = ApiToolset(app, include=["*"])
    assert f"/openapi.json {said}" in error_of(toolset)
    app.answers["get"] = DOCUMENT
    assert len(tools_of(toolset)) == 7


def test_fastapi_gives_a_document_that_it_does_not_serve_and_routes_that_come_later(tools_of):
    app = FastAPI(openapi_url=None)
    toolset = ApiToolset(app, include=["*"])
    app.get("/late", operation_id="late")(lambda: None)

    @app.post("/api/pilot")
    async def chat(request: Request): ...

    assert tools_of(toolset).keys() == {"late"}


def test_a_mounted_app_is_called_through_the_one_that_mounts_it(calling, provider):
    inner, outer = FastAPI(), Starlette()
    inner.get("/who", operation_id="who")(lambda: "inner")
    outer.mount("/v1", inner)
    calling(ApiToolset(outer, openapi="/v1/openapi.json", include=["*"]), Call("who"))
    assert told(provider) == "inner"


def test_one_odd_operation_costs_only_itself(tools_of):
    deep = TEXT
    for _ in range(150):
        deep = fields(inner=deep)
    stream = {"200": {"content": {"text/event-stream": {}}}}
    odd = {
        "/dangling": {"post": operation("dangling", body=ref("None"))},
        "/loop": {"get": operation("loop", {"$ref": "#/paths/~1loop/get/parameters/0"})},
        "/invalid": {"post": operation("invalid", body=fields(a={"type": "text"}))},
        "/required": {"post": operation("required", body={"properties": {"a": TEXT}, "required": [{}]})},
        "/all": {"post": operation("all", body={"allOf": [{"properties": 3, "required": 4}, {"required": 5}]})},
        "/deep": {"post": operation("deep", body=deep)},
        "/doubling": {"post": operation("doubling", body=ref("D0"))},
        "/upload": {"post": operation("upload", body=fields(a=TEXT), media_type="multipart/form-data")},
        "/file": {"post": operation("file", body=fields("a", a={"type": "string", "format": "binary"}))},
        "/xml": {"post": operation("xml", body=TEXT, media_type="application/xml")},
        "/stream": {"get": operation("stream", responses=stream)},
        "/login": {"post": operation("login", body=fields("password", password=TEXT))},
        "/nested": {"post": operation("nested", body=fields("user", user=fields("pin", pin={"format": "password"})))},
        "/place": {"get": operation("place", {"name": "tag", "in": "Query"})},
        "/head": {"head": operation("head")},
        "/a/../b": {"get": operation("dots")},
        "/junk": {"get": 3, "post": {"parameters": 3, "requestBody": [], "responses": 1, "tags": 2, "summary": 3}},
    }
    doubling = {f"D{n}": fields(a=ref(f"D{n + 1}"), b=ref(f"D{n + 1}")) for n in range(40)} | {"D40": TEXT}
    names = tools_of(Recorder().toolset({**odd, **ITEMS}, schemas=doubling)).keys()
    assert names - {"get_junk", "post_junk"} == {"list", "create", "read", "change", "replace", "delete", "archive"}


def test_the_model_is_shown_plain_json_schema_with_only_what_it_may_send(tools_of):
    schemas = {
        "Base": fields(
            "id", "title", id={**INTEGER, "readOnly": True}, title={**TEXT, "title": "Title", "example": "a"}
        ),
        "Node": fields(children={"type": "array", "items": ref("Node")}),
        "Item": {
            "allOf": [
                ref("Base"),
                fields(
                    size={**INTEGER, "minimum": 0, "exclusiveMinimum": True, "nullable": True, "default": 1},
                    new_password={"anyOf": [TEXT, {"type": "null"}]},
                    has_password={"type": "boolean"},
                    login=fields("password", password=TEXT),
                    tree={"allOf": [ref("Node")], "description": "Parts."},
                ),
            ]
        },
    }
    parameters = [in_path("key"), in_query("filter[tag]"), {"name": "X-Tenant", "in": "header", "schema": TEXT}]
    paths = {"/a/{key}": {"post": operation("a", *parameters, body=ref("Item"))}}

    shown = tools_of(Recorder().toolset(paths, schemas=schemas))["a"]["parameters"]

    assert [*shown["properties"]] == ["key", "filter_tag", "title", "size", "has_password", "tree"]
    assert (shown["required"], shown["properties"]["title"]) == (["key", "title"], TEXT)
    assert shown["properties"]["size"] == {"type": ["integer", "null"], "exclusiveMinimum": 0, "default": 1}
    assert shown["$defs"]["Node"]["properties"]["children"]["items"] == {"$ref": "#/$defs/Node"}


def test_a_password_that_was_dropped_cannot_be_sent(calling):
    user = {**fields(name=TEXT, password=TEXT), "additionalProperties": True}
    app = Recorder()
    toolset = app.toolset(
        {"/a": {"post": operation("a", body={**user, "properties": {**user["properties"], "boss": user}})}},
        unasked=["*"],
    )
    calling(toolset, Call("a", {"password": "x"}), Call("a", {"boss": {"password": "x"}}), Call("a", {"name": "Ada"}))
    assert [request.content for request in app.requests] == [b'{"name":"Ada"}']


def test_names_that_are_long_alike_or_missing_are_usable_and_keep_in_any_order(tools_of):
    ids = ["x" * 80 + "a", "x" * 80 + "b", "items.read", "items read", "1st", "読む", None]
    paths = {f"/p{n}": {"get": operation(name, summary=f"Operation {n}")} for n, name in enumerate(ids)}

    def names(paths):
        return {name: tool["description"] for name, tool in tools_of(Recorder().toolset(paths)).items()}

    first = names(paths)
    assert (len(first), all(name.isidentifier() and len(name) <= 64 for name in first)) == (7, True)
    assert names(dict(reversed(paths.items()))) == first


def test_a_description_that_is_reworded_for_one_user_stays_theirs(calling, provider):
    def reword(ctx, tools):
        tools[0].description += f" for {ctx.deps}"
        return tools

    toolset = Recorder().toolset(ITEMS).prepared(reword)
    calling(toolset, name="ada")
    calling(toolset, name="bo")
    assert offered(provider)["list"]["description"] == "List for bo"
