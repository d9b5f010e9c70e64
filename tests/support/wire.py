"""Requests written by hand, and responses as they are on the wire."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import httpx2

ADD_TODO = {
    "description": "Add a todo.",
    "inputSchema": {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "type": "object",
        "properties": {"text": {"type": "string", "minLength": 1}},
        "required": ["text"],
        "additionalProperties": False,
    },
}


def user(text, *parts):
    return {"id": "u", "role": "user", "parts": [{"type": "text", "text": text}, *parts]}


def assistant(*parts):
    parts = [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]
    return {"id": "a", "role": "assistant", "parts": [{"type": "step-start"}, *parts]}


def stored_call(name="add_todo", state="output-available", **fields):
    return {"type": "dynamic-tool", "toolName": name, "toolCallId": "stored1", "state": state, **fields}


def post(url, *messages, headers=None, **body):
    """ASCII, so that half a surrogate pair can travel as a browser sends it."""
    content = json.dumps({"messages": messages or [user("Hi")], **body})
    return send(url, content, headers={"content-type": "application/json", **(headers or {})})


def send(url, content=None, *, method="POST", headers=None):
    # With no certificates to load, a client takes a millisecond to make.
    with httpx2.Client(verify=False, timeout=60) as client:
        return client.request(method, url, content=content, headers=headers or {"content-type": "application/json"})


@contextmanager
def leaving(url, **body):
    """Posts, reads nothing, and hangs up at the end of the block."""
    address = httpx2.URL(url)
    with closing(HTTPConnection(address.host, address.port)) as connection:
        connection.request("POST", address.path, json.dumps(body), {"content-type": "application/json"})
        yield


def frames_in(lines):
    """Of a stream that need not be whole."""
    return [json.loads(line[6:]) for line in lines if line.startswith("data: {")]


def frames(response):
    assert response.status_code == 200, response.text
    events = [line.removeprefix("data: ") for line in response.text.split("\n") if line.startswith("data: ")]
    assert events[-1] == "[DONE]"
    return [json.loads(event) for event in events[:-1]]


def text_of(response):
    return "".join(frame["delta"] for frame in frames(response) if frame["type"] == "text-delta")
