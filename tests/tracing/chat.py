"""A scripted model, and a page that talks to the handler in process."""

import asyncio
import json
import threading
from dataclasses import dataclass

from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from agentickit_pai import create_pilot_handler
from tests.support.wire import frames_in

TOOLS = {
    "add_todo": {"inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}}
}
HANG = object()


def call(name, **arguments):
    return {0: DeltaToolCall(name, json.dumps(arguments), tool_call_id="call")}


def scripted(*replies):
    """Each reply is text, a call, an exception, or a list of those. The last one repeats."""
    waiting = list(replies)

    async def stream(messages, info):
        reply = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        for piece in reply if isinstance(reply, list) else [reply]:
            if isinstance(piece, Exception):
                raise piece
            if piece is HANG:
                await asyncio.Event().wait()
            yield piece

    return FunctionModel(stream_function=stream, model_name="scripted")


def handler_for(*replies, **options):
    return create_pilot_handler(model=scripted(*replies), load_pilot_protocol=False, **options)


@dataclass
class Reply:
    status: int
    request_id: str
    text: str

    @property
    def frames(self):
        return frames_in(self.text.split("\n"))


async def post(app, body, *, leave_at=None, leave_when=None):
    """Hangs up once `leave_at` has been streamed, or once the function `leave_when` returns."""
    inbox, sent = asyncio.Queue(), []
    inbox.put_nowait({"type": "http.request", "body": json.dumps(body).encode()})

    async def send(message):
        sent.append(message)
        if leave_at and leave_at.encode() in message.get("body", b""):
            inbox.put_nowait({"type": "http.disconnect"})

    async def receive():
        if leave_when and inbox.empty():
            await leave_when()
            return {"type": "http.disconnect"}
        return await inbox.get()

    scope = {"type": "http", "method": "POST", "path": "/api/pilot", "query_string": b""}
    await app({**scope, "headers": [(b"content-type", b"application/json")]}, receive, send)
    text = b"".join(message.get("body", b"") for message in sent[1:]).decode()
    return Reply(sent[0]["status"], dict(sent[0]["headers"]).get(b"x-request-id", b"").decode(), text)


def user(text):
    return {"role": "user", "parts": [{"type": "text", "text": text}]}


class Chat:
    """Keeps a turn's calls and metadata in one assistant message, as the AI SDK does."""

    def __init__(self, app, **body):
        self.app = app
        self.body = {"tools": TOOLS, **body}
        self.messages = []

    @property
    def metadata(self):
        return self.messages[-1]["metadata"]

    def say(self, text, **options):
        self.messages.append(user(text))
        return self._post(**options)

    def answer(self, output=None, **fields):
        self.messages[-1]["parts"][-1].update({"state": "output-available", "output": output, **fields})
        return self._post()

    def approve(self, approved):
        approval = {**self.messages[-1]["parts"][-1]["approval"], "approved": approved}
        return self.answer(state="approval-responded", approval=approval)

    def _post(self, **options):
        reply = asyncio.run(post(self.app, {**self.body, "messages": self.messages}, **options))
        if self.messages[-1]["role"] == "user":
            self.messages.append({"role": "assistant", "parts": [], "metadata": {}})
        parts = self.messages[-1]["parts"]
        for frame in reply.frames:
            if "messageMetadata" in frame:
                self.messages[-1]["metadata"] = {**self.metadata, **frame["messageMetadata"]}
            if frame["type"] == "start-step":
                parts.append({"type": "step-start"})
            elif frame["type"] == "tool-input-available":
                if parts and parts[-1].get("toolCallId") == frame["toolCallId"]:
                    parts.pop()
                parts.append({**frame, "type": "dynamic-tool", "state": "input-available"})
            elif frame["type"] == "tool-approval-request":
                parts[-1]["approval"] = {"id": frame["approvalId"]}
        return reply


class Events:
    """An `on_log_event` that a test can wait for."""

    def __init__(self):
        self._events = []
        self._changed = threading.Condition()

    def __call__(self, event):
        with self._changed:
            self._events.append(event)
            self._changed.notify_all()

    def of(self, reply, kind=None):
        def own():
            return [event for event in self._events if event["request_id"] == reply.request_id]

        with self._changed:
            assert self._changed.wait_for(lambda: any(event["kind"] == "done" for event in own()), 30), own()
            return [event for event in own() if kind in (None, event["kind"])]
