"""A synthetic Chat Completions provider. The user's newest message tells it what to do.

`say COUNT MILLISECONDS [WORDS]` streams that many chunks, that far apart, of one word or more.
`call A B…` calls each tool in turn, then answers.
`tell NAME A B…` does so too, and begins each step with words that are all different.
`do A B…` calls each tool in turn, then answers with 100 words and no pause. `search` stands for an API's search.

A request for a summary gets 300 words. On Anthropic's and Google's routes it knows only `say COUNT`.
"""

import asyncio
import json
import re
from collections import deque
from collections.abc import AsyncIterator
from os.path import commonprefix
from secrets import token_hex
from typing import Any

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

# A server may put page state before or after it.
_COMMAND = re.compile(r"^(<conversation>|<earlier_notes>|(say|call|tell|do)\b).*", re.MULTILINE)

_prompts: list[str] = []
_calls = deque[dict[str, int]](maxlen=1_000)


async def complete(request: Request) -> Response:
    body = await request.json()
    messages: list[dict[str, Any]] = body["messages"]
    asked = max(index for index, message in enumerate(messages) if _is_the_users(message))
    content: Any = messages[asked]["content"]
    text = content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)
    if not (command := _COMMAND.search(text)):
        return JSONResponse({"error": {"message": "The user's message has no command."}}, status_code=400)
    verb, *rest = command[0].split()
    is_summary = verb in ("<conversation>", "<earlier_notes>")
    _calls.append({"bytes": len(await request.body()), "is_summary": is_summary})
    if is_summary:
        return StreamingResponse(_say(60, 0, 5, text=" note"), media_type="text/event-stream")
    if verb == "say":
        return StreamingResponse(
            _say(int(rest[0]), int(rest[1]) / 1000, *map(int, rest[2:])), media_type="text/event-stream"
        )
    step = sum(message["role"] == "tool" for message in messages[asked:])
    if verb == "tell":
        return StreamingResponse(_tell(step, rest[0], rest[1:]), media_type="text/event-stream")
    if verb == "call":
        _prompts.append(json.dumps([body["tools"], messages]))
    waiting = rest[step:]
    if waiting[:1] == ["search"]:
        waiting = [name for tool in body["tools"] if (name := tool["function"]["name"]).startswith("search")]
    answer = _say(20, 0, 5) if verb == "do" else _say(36, 0.005)
    stream = _call(waiting[0], command[0]) if waiting else answer
    return StreamingResponse(stream, media_type="text/event-stream")


async def as_anthropic(request: Request) -> Response:
    message: dict[str, Any] = {"id": "m", "type": "message", "role": "assistant", "model": "synthetic", "content": []}
    word = {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": " word"}}
    events: list[dict[str, Any]] = [
        {"type": "message_start", "message": message | {"usage": {"input_tokens": 900, "output_tokens": 0}}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *[word] * await _words_asked_for(request),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 20}},
        {"type": "message_stop"},
    ]
    return _stream([f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events])


async def as_google(request: Request) -> Response:
    word = {"content": {"role": "model", "parts": [{"text": " word"}]}}
    usage = {"promptTokenCount": 900, "candidatesTokenCount": 20, "totalTokenCount": 920}
    words = [*[word] * (await _words_asked_for(request) - 1), word | {"finishReason": "STOP"}]
    return _stream([f"data: {json.dumps({'candidates': [each], 'usageMetadata': usage})}\n\n" for each in words])


async def _words_asked_for(request: Request) -> int:
    return int(re.findall(rb"say (\d+)", await request.body())[-1])


def _stream(events: list[str]) -> Response:
    async def each() -> AsyncIterator[str]:
        for event in events:
            yield event

    return StreamingResponse(each(), media_type="text/event-stream")


def _is_the_users(message: dict[str, Any]) -> bool:
    """pydantic-ai announces the tools that a search has found in a message of the same role."""
    return message["role"] == "user" and not str(message["content"]).startswith("<system>The following tool")


async def uncached(_: Request) -> Response:
    """The bytes of each `call` prompt since the last asking, past what it shares with the one before."""
    pairs = zip(["", *_prompts], _prompts, strict=False)
    fresh = sum(len(prompt) - len(commonprefix([before, prompt])) for before, prompt in pairs)  # noqa: RUF071
    _prompts.clear()
    return JSONResponse(fresh)


async def calls(_: Request) -> Response:
    """Each model call since the last asking: its size, and whether it was for a summary."""
    made = list(_calls)
    _calls.clear()
    return JSONResponse(made)


async def _say(chunks: int, gap: float, words: int = 1, *, text: str = " word") -> AsyncIterator[str]:
    yield _chunk({"role": "assistant", "content": ""})
    word = _chunk({"content": text * words})
    for number in range(1, chunks + 1):
        yield word
        # With no pause at all, this server would never notice that its client has left.
        if gap or number % 1000 == 0:
            await asyncio.sleep(gap)
    yield _chunk({}, "stop") + "data: [DONE]\n\n"


def words_of_step(step: int) -> list[str]:
    return [f"{step}.{number}" for number in range(15)]


async def _tell(step: int, name: str, tools: list[str]) -> AsyncIterator[str]:
    for word in words_of_step(step):
        yield _chunk({"content": f" {word}"})
        await asyncio.sleep(0.02)
    if step < len(tools):
        async for chunk in _call(tools[step], name):
            yield chunk
    else:
        yield _chunk({}, "stop") + "data: [DONE]\n\n"


async def _call(tool: str, question: str) -> AsyncIterator[str]:
    arguments = {"queries": ["list region 1"]} if tool.startswith("search") else {"title": question, "rank": 1}
    function = {"name": tool, "arguments": json.dumps(arguments)}
    yield _chunk({"tool_calls": [{"index": 0, "id": token_hex(6), "type": "function", "function": function}]})
    yield _chunk({}, "tool_calls") + "data: [DONE]\n\n"


def _chunk(delta: dict[str, object], finish: str | None = None) -> str:
    usage = {"usage": {"prompt_tokens": 900, "completion_tokens": 20, "total_tokens": 920}} if finish else {}
    choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
    chunk = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "synthetic", "choices": choices}
    return f"data: {json.dumps(chunk | usage)}\n\n"


app = Starlette(
    routes=[
        Route("/v1/chat/completions", complete, methods=["POST"]),
        Route("/v1/messages", as_anthropic, methods=["POST"]),
        Route("/v1beta/models/{method}", as_google, methods=["POST"]),
        Route("/uncached", uncached),
        Route("/calls", calls),
    ],
    # A worker that is killed may be halfway through a request.
    exception_handlers={ClientDisconnect: lambda _request, _error: Response(status_code=400)},
)
