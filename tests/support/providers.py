"""A local server that plays every provider, to the provider's own SDK."""

import asyncio
import json
from dataclasses import dataclass, field
from itertools import count

import httpx
import httpx2
from starlette.requests import Request
from starlette.responses import JSONResponse, StreamingResponse

from . import formats
from .strict import refusal_of

KEYS = {
    "groq": "GROQ_API_KEY",
    "openrouter": "OPENROUTER_API_KEY",
    "anthropic": "ANTHROPIC_API_KEY",
    "openai": "OPENAI_API_KEY",
    "google": "GOOGLE_GENERATIVE_AI_API_KEY",
    "mistral": "MISTRAL_API_KEY",
}
_call_numbers = count(1)


@dataclass
class Call:
    name: str
    arguments: object = field(default_factory=dict)
    """A string is sent as it is, broken or not."""
    id: str = field(default_factory=lambda: f"call{next(_call_numbers):05}")

    @property
    def text(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


class Answer:
    """`Answer("On it.", Call("add_todo", {...}))`: each string is a delta. `then` is text after the calls."""

    def __init__(
        self, *parts, thinks="", then="", finish=None, status=200, error="", stall_at=None, break_at=None, end_at=None
    ):
        self.words = [part for part in parts if isinstance(part, str)]
        self.calls = [part for part in parts if isinstance(part, Call)]
        self.thinks, self.then, self.finish, self.signature = thinks, then, finish, "c2lnbmVk"
        self.status, self.error = status, error
        # The number of events after which the stream falls silent, loses its connection, or ends as if it were whole.
        self.stall_at, self.break_at, self.end_at = stall_at, break_at, end_at
        self.goes_on = False
        self.compaction = None
        """The provider's own summary, with which the answer begins."""
        self.usage = {}
        """What Chat Completions reports beside its tokens."""
        self.last_error = None
        """An error that Chat Completions sends in place of its last chunk."""
        self.keep_alives = 0
        """While it stalls, it sends this many, 20 to the second, and then goes on."""
        self.overloaded_at = None
        """The number of events after which the provider reports an overload, and ends the stream."""
        self.headers = {"x-should-retry": "false"}
        """Those of a refusal."""

    def but(self, **changes):
        assert changes.keys() <= vars(self).keys()
        vars(self).update(changes)
        return self

    def __repr__(self):
        return f"Answer({vars(self)})"


@dataclass
class Received:
    host: str
    path: str
    headers: dict
    body: dict
    client_port: int


class Provider:
    """An ASGI app. It gives `answers` in order, and keeps what it was asked in `received`."""

    def __init__(self):
        self.url = None
        self.answers = []
        self.received = []
        self.intercept = lambda body: None
        """May return the answer to a request, ahead of `answers`."""
        self.loaded = {"models": []}
        """What Ollama lists at /api/ps."""
        self.windows = {}
        """The window that Ollama gives each model which it is asked to load."""
        self.open_streams = 0
        self._pools = {}

    def will(self, *answers):
        """A string or a `Call` stands for an answer that holds only that."""
        self.answers = [answer if isinstance(answer, Answer) else Answer(answer) for answer in answers]

    @property
    def last(self):
        return self.received[-1].body

    def stand_in_for_all(self, monkeypatch):
        """Whatever host an SDK asks for, its request comes here. The `host` header tells which it was."""
        # Groq's SDK is on httpx, and the others are on httpx2.
        for library in (httpx, httpx2):
            self._redirect(library, monkeypatch)

    def _redirect(self, library, monkeypatch):
        here = library.URL(self.url)
        send = library.AsyncHTTPTransport.handle_async_request

        async def send_here(transport, request):
            self._pools[transport] = asyncio.get_running_loop()
            if request.url.host != "127.0.0.1":
                url = request.url.copy_with(scheme="http", host=here.host, port=here.port)
                request = library.Request(
                    request.method, url, headers=request.headers, stream=request.stream, extensions=request.extensions
                )
            return await send(transport, request)

        monkeypatch.setattr(library.AsyncHTTPTransport, "handle_async_request", send_here)

    def hang_up(self):
        """A model keeps its connections for as long as its process lives, which is longer than a test."""
        for pool, loop in self._pools.items():
            if loop.is_running():
                asyncio.run_coroutine_threadsafe(pool.aclose(), loop).result()

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        if request.url.path.endswith("/api/ps"):
            await JSONResponse(self.loaded)(scope, receive, send)
            return
        body = await request.json()
        if request.url.path.endswith("/api/generate"):
            if window := self.windows.get(body["model"]):
                self.loaded["models"].append({"name": body["model"], "context_length": window})
            await JSONResponse({}, 200 if window else 404)(scope, receive, send)
            return
        asked = Received(request.headers["host"], request.url.path, dict(request.headers), body, request.client.port)
        self.received.append(asked)
        refusal = refusal_of(asked)
        answer = (
            (refusal and Answer(status=400, error=refusal))
            or self.intercept(body)
            or (self.answers.pop(0) if self.answers else Answer(status=418, error="The script has run out."))
        )
        if answer.status == 200:
            response = StreamingResponse(self._stream(answer, asked), media_type="text/event-stream")
        else:
            error = answer.error if isinstance(answer.error, dict) else {"message": answer.error}
            response = JSONResponse({"error": error}, answer.status, answer.headers)
        await response(scope, receive, send)

    async def _stream(self, answer, asked):
        self.open_streams += 1
        try:
            for sent, event in enumerate(_events(answer, asked)):
                if sent == answer.stall_at:
                    for _ in range(answer.keep_alives):
                        yield formats.keep_alive(asked.path)
                        await asyncio.sleep(0.05)
                    while not (answer.goes_on or answer.keep_alives):  # noqa: ASYNC110
                        await asyncio.sleep(0.005)
                if sent == answer.overloaded_at:
                    yield formats.overload(asked.path)
                    return
                if sent == answer.end_at:
                    return
                if sent == answer.break_at:
                    raise ConnectionAbortedError("The script drops the connection here.")
                name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
                yield f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n"
        finally:
            self.open_streams -= 1


def _events(answer, asked):
    if asked.path.endswith("/responses"):
        return formats.responses(answer, asked.body)
    if asked.path.endswith("/messages"):
        return formats.anthropic(answer, asked.body)
    if ":streamGenerateContent" in asked.path:
        return formats.google(answer, asked.body)
    if "mistral" in asked.host:
        return formats.mistral(answer, asked.body)
    field_name = "reasoning_content" if asked.host.startswith("127.0.0.1") else "reasoning"
    return formats.chat_completions(answer, asked.body, reasoning_field=field_name)
