"""A chat whose model calls an API, and an API that answers as a test tells it to."""

import json

import pytest
from pydantic_ai import Agent
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from agentickit_pai import ApiToolset
from agentickit_pai.wire import MessageWriter
from tests.calls.asking import Asked, marks_of
from tests.support.wire import frames, send


class ApiChat(Asked):
    headers = None

    def post(self):
        body = {**self.body, "messages": self.messages[-1:] if self.is_stored else self.messages}
        headers = {"content-type": "application/json", "x-user": self.name, **(self.headers or {})}
        self.response = send(self.url, json.dumps(body), headers=headers)
        if self.response.status_code == 200:
            if self.messages[-1]["role"] == "user":
                self.messages.append({"id": f"reply{len(self.messages)}", "role": "assistant", "parts": []})
            writer = MessageWriter(self.messages[-1])
            for frame in frames(self.response):
                writer.add(frame)
        return self.response

    def approve(self):
        for index, call in enumerate(self.calls):
            if call["state"] == "approval-requested":
                self.decide(index)
        self.post()
        return self

    @property
    def preview(self):
        return marks_of(self.kept[-1], "call").get("preview")

    @property
    def outcome(self):
        call = self.kept[-1]
        return (marks_of(call) or {}).get("outcome", "done" if call["state"] == "output-available" else call["state"])


@pytest.fixture
def calling(provider, endpoint, keeping):
    """A chat in which the model has given the first of these answers."""

    def calling(toolset, *answers, headers=None, name="ada"):
        provider.will(*answers, *["Told."] * 9)
        chat = ApiChat(endpoint(agent=Agent(toolsets=[toolset]), **keeping), is_stored="chats" in keeping, name=name)
        chat.headers = headers
        chat.say("Go")
        return chat

    return calling


def told(provider):
    return [message["content"] for message in provider.last["messages"] if message["role"] == "tool"][-1]


def offered(provider):
    return {tool["function"]["name"]: tool["function"] for tool in provider.last.get("tools", ())}


class Recorder:
    """It takes any request, and answers with `answers[path]`, which may be a function, or else with `{}`."""

    def __init__(self, **answers):
        self.requests, self.answers = [], answers

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        request.content = await request.body()
        self.requests.append(request)
        answer = self.answers.get(request.method.lower(), {})
        if callable(answer) and not isinstance(answer, Response):
            answer = await answer(request)
        await (answer if isinstance(answer, Response) else JSONResponse(answer))(scope, receive, send)

    @property
    def lines(self):
        return [f"{each.method} {each.scope['path']}?{each.url.query}".removesuffix("?") for each in self.requests]

    def toolset(self, paths, *, at=None, include=("*",), schemas=None, root=None, **options):
        document = {"openapi": "3.0.3", "paths": paths, "components": {"schemas": schemas or {}}, **(root or {})}
        return ApiToolset(at or self, openapi=document, include=include, **options)


def operation(name, *parameters, body=None, media_type="application/json", **fields):
    content = {"requestBody": {"required": True, "content": {media_type: {"schema": body}}}} if body else {}
    return {"operationId": name, "parameters": list(parameters), **content, **fields}


def in_path(name, kind="string"):
    return {"name": name, "in": "path", "required": True, "schema": {"type": kind}}


def in_query(name, schema=None, **fields):
    return {"name": name, "in": "query", "schema": schema or TEXT, **fields}


def fields(*required, **properties):
    return {"type": "object", "properties": properties, **({"required": list(required)} if required else {})}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


TEXT, INTEGER = {"type": "string"}, {"type": "integer"}
ITEM = fields(title=TEXT, note=TEXT)
ITEMS = {
    "/items": {"get": operation("list", in_query("skip", INTEGER)), "post": operation("create", body=ITEM)},
    "/items/{id}": {
        "parameters": [in_path("id", "integer")],
        "get": operation("read"),
        "patch": operation("change", body=ITEM),
        "put": operation("replace", body=ITEM),
        "delete": operation("delete"),
    },
    "/items/{item}/archive": {"post": operation("archive", in_path("item", "integer"))},
}
