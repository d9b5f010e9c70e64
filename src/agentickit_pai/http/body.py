"""From an HTTP request to its body, within the limits."""

from collections.abc import Callable
from typing import TypeVar

from anyio.lowlevel import checkpoint_if_cancelled
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.types import Message

from ..errors import Failure, Issue
from ..limits import Limits

_INLINE_BYTES = 256 * 1024

_Result = TypeVar("_Result")


def check_headers(request: Request, limits: Limits) -> None:
    if request.method != "POST":
        raise Failure.invalid(Issue("", "Send a POST request."), status=405, headers={"allow": "POST"})
    # Another site can make a browser post a form or plain text, with the user's cookies. It cannot post JSON unasked.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise Failure.invalid(Issue("", "Send the body with content-type: application/json."), status=415)
    length = request.headers.get("content-length", "")
    if length.isdecimal() and float(length) > limits.body_bytes:
        raise _too_large(limits)


def with_body_limit(request: Request, limits: Limits) -> Request:
    """The same request, but whoever reads its body first, the app's sign-in included, is held to the limit."""
    chunks, size, is_read = request.stream(), 0, False

    async def receive() -> Message:
        nonlocal size, is_read
        # `is_disconnected` calls this already cancelled, and a read that is cut short would lose the body.
        await checkpoint_if_cancelled()
        if is_read:
            return await request.receive()
        chunk = await anext(chunks, None)
        size, is_read = size + len(chunk or b""), chunk is None
        if size > limits.body_bytes:
            raise _too_large(limits)
        return {"type": "http.request", "body": chunk or b"", "more_body": not is_read}

    return Request(request.scope, receive)


async def read_body(request: Request) -> bytes:
    """A cassette learns what the user sent by wrapping this function."""
    return await request.body()


async def off_loop_if_large(body: bytes, work: Callable[[], _Result]) -> _Result:
    """Work on a large body is done on a thread, so that other pages' streams keep flowing."""
    return work() if len(body) <= _INLINE_BYTES else await run_in_threadpool(work)


def _too_large(limits: Limits) -> Failure:
    message = f"The request is over {limits.body_bytes:,} bytes. Attach smaller files, or start a new chat."
    return Failure.invalid(Issue("", message), status=413)
