"""All that we ask of vcrpy: to catch each HTTP client's requests, and to hand back what we answer."""

# vcrpy has no types.
# pyright: basic

import inspect
import logging
import sys
from collections.abc import Generator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from http.client import responses as reasons
from typing import Any, Protocol
from unittest import mock
from weakref import WeakSet

from vcr.cassette import Cassette
from vcr.filters import decode_response
from vcr.persisters.filesystem import CassetteNotFoundError
from vcr.record_mode import RecordMode

from .privacy import Received, Sent

_IN_PROCESS = (
    ("ASGITransport", "handle_async_request"),
    ("WSGITransport", "handle_request"),
    ("MockTransport", "handle_async_request"),
    ("MockTransport", "handle_request"),
)


class Listener(Protocol):
    @property
    def may_record(self) -> bool: ...

    def ignores(self, sent: Sent) -> bool: ...

    def will_answer(self, sent: Sent) -> bool:
        """If not, the request goes to its server."""
        ...

    def await_response(self, sent: Sent) -> None: ...

    def answer(self, sent: Sent) -> Received: ...

    def record(self, sent: Sent, received: Received) -> None: ...


@contextmanager
def intercept(listener: Listener) -> Generator[None]:
    asked = WeakSet[Any]()

    class Adapter(Cassette):
        def can_play_response_for(self, request: Any) -> bool:
            if listener.ignores(sent := _sent(request)):
                return False
            will_answer = listener.will_answer(sent)
            # A connection that is opened again asks once more about its last request.
            if not will_answer and request not in asked:
                listener.await_response(sent)
            asked.add(request)
            return will_answer

        def play_response(self, request: Any) -> Any:
            return _for_vcrpy(listener.answer(_sent(request)))

    # vcrpy gives its response hook no request. It calls the request hook first, in the same thread or task.
    newest = ContextVar[Sent]("newest")

    def before_record_request(request: Any) -> Any:
        newest.set(sent := _sent(request))
        return None if listener.ignores(sent) else request

    def before_record_response(response: Any) -> None:
        listener.record(newest.get(), _received(response))

    with ExitStack() as stack:
        # At INFO level vcrpy logs each response whole, with its cookies.
        log = logging.getLogger("vcr")
        stack.callback(log.setLevel, log.level)
        log.setLevel(log.level or logging.WARNING)
        adapter = Adapter.use(
            path="",
            persister=_NoFile,
            record_mode=RecordMode.ALL if listener.may_record else RecordMode.NONE,
            before_record_request=before_record_request,
            before_record_response=before_record_response,
        )
        stack.enter_context(adapter)
        for client in filter(None, map(sys.modules.get, ("httpx", "httpx2"))):
            # A test's own calls to its app are not traffic: replaying them would skip the code under test.
            for name, method in _IN_PROCESS:
                transport = getattr(client, name)
                stack.enter_context(mock.patch.object(transport, method, inspect.unwrap(getattr(transport, method))))
            stack.enter_context(_without_keep_alive(client.AsyncHTTPTransport))
        yield


def _without_keep_alive(transport: Any) -> Any:
    """Each async test has its own event loop, and a connection that was pooled in one is dead in the next."""
    send = transport.handle_async_request

    async def send_and_close(self: Any, request: Any) -> Any:
        request.headers["connection"] = "close"
        return await send(self, request)

    return mock.patch.object(transport, "handle_async_request", send_and_close)


class _NoFile:
    @staticmethod
    def load_cassette(*_: Any, **__: Any) -> Any:
        raise CassetteNotFoundError


def _sent(request: Any) -> Sent:
    headers = {_text(name).lower(): _text(value) for name, value in request.headers.items()}
    body = request.body_bytes or b""
    return Sent(
        request.method, request.uri, headers, bytes(body) if isinstance(body, bytes | bytearray) else str(body).encode()
    )


def _received(response: Any) -> Received:
    response = decode_response(response)
    headers = {name.lower(): list(map(_text, values)) for name, values in response["headers"].items()}
    return Received(response["status"]["code"], headers, response["body"]["string"] or b"")


def _for_vcrpy(response: Received) -> dict[str, Any]:
    return {
        "status": {"code": response.status, "message": reasons.get(response.status, "")},
        "headers": {name: list(values) for name, values in response.headers.items()},
        "body": {"string": response.body},
    }


def _text(value: object) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)
