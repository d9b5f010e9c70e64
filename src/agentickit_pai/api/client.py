"""Sends a request to the API as the chat's user. It keeps no cookie and follows no redirect."""

import asyncio
import re
import ssl
from collections.abc import AsyncGenerator, Collection
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import cache

import httpx2
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from starlette.types import ASGIApp, Scope

from .arguments import ApiRequest
from .caller import CALL_HEADER
from .in_process import call_in_process
from .operations import STREAMS

LONGEST_RESPONSE = 8 * 1024 * 1024

_CREDENTIALS = re.compile(r"authorization|cookie|accept-language|.*[cx]srf.*")
# In this process the app's middleware must see the site, the browser and the proxy that the chat request showed it.
_CONNECTION = re.compile(r"host|origin|referer|user-agent|forwarded|x-forwarded-(for|host|port|proto|ssl)|x-real-ip")
# These describe the chat request alone, even where an operation declares them.
_NEVER = re.compile(r"accept(-encoding)?|content-.*|connection|expect|host|transfer-encoding|if-.*|.*idempotency.*")


@dataclass(frozen=True)
class ApiResponse:
    response: httpx2.Response
    content: bytes
    is_whole: bool


class Client:
    def __init__(self, target: ASGIApp | str, timeout: float) -> None:
        self.timeout = timeout
        self.app, self.base = (None, _base_url(target)) if isinstance(target, str) else (target, None)

    async def send(
        self, request: ApiRequest, chat: Scope, headers: Collection[str], *, longest: int = LONGEST_RESPONSE
    ) -> ApiResponse:
        """`headers` names those of the chat request to pass on, beside the usual. Raises `httpx2.RequestError`."""
        chunks: list[bytes] = []
        try:
            async with asyncio.timeout(self.timeout), self._open(self._build(request, chat, headers), chat) as response:
                if STREAMS.search(response.headers.get("content-type", "")):
                    return ApiResponse(response, b"", is_whole=False)
                async with aclosing(response.aiter_bytes()) as stream:  # pyright: ignore
                    async for chunk in stream:
                        chunks.append(chunk)
                        if (longest := longest - len(chunk)) < 0:
                            break
        except TimeoutError:
            raise httpx2.ReadTimeout(f"No answer in {self.timeout:g} seconds.") from None
        return ApiResponse(response, b"".join(chunks), is_whole=longest >= 0)

    def is_own(self, url: httpx2.URL, chat: Scope) -> bool:
        if self.base:
            return (url.scheme, url.netloc) == (self.base.scheme, self.base.netloc)
        return url.netloc in (b"in-process", dict(chat["headers"]).get(b"host"))

    @asynccontextmanager
    async def _open(self, request: httpx2.Request, chat: Scope) -> AsyncGenerator[httpx2.Response]:
        if self.app:
            async with aclosing(await call_in_process(self.app, request, chat)) as response:
                yield response
            return
        # Each call has its own connection. On a pooled one that had just closed, a write's outcome would be unknown.
        async with (
            httpx2.AsyncHTTPTransport(verify=_ssl_context()) as transport,
            aclosing(await transport.handle_async_request(request)) as response,
        ):
            response.request = request
            yield response

    def _build(self, request: ApiRequest, chat: Scope, names: Collection[str]) -> httpx2.Request:
        def is_passed_on(name: str) -> bool:
            is_usual = _CREDENTIALS.fullmatch(name) or (self.app and _CONNECTION.fullmatch(name))
            return bool(is_usual or (name in names and not _NEVER.fullmatch(name)))

        headers = [(name, value) for name, value in chat["headers"] if is_passed_on(name.decode("latin-1"))]
        own = {"accept": "application/json, */*;q=0.5", CALL_HEADER.decode(): "1", "content-type": request.media_type}
        # FastAPI's own tracing takes a span's parent from the headers alone, even in this process.
        TraceContextTextMapPropagator().inject(own)
        if self.base:
            # Django wants a Referer beside the CSRF token over HTTPS, and the API must not take the user for us.
            own |= {"referer": str(self.base), "x-forwarded-for": (chat.get("client") or [None])[0]}
        elif not any(name == b"host" for name, _ in headers):
            own["host"] = "localhost"
        headers = [(name, value) for name, value in headers if not own.get(name.decode("latin-1"))]
        headers += [(name.encode(), value.encode("latin-1")) for name, value in own.items() if value]
        url = (self.base or httpx2.URL("http://in-process")).copy_with(
            path=request.path, query=request.query.encode() or None
        )
        return httpx2.Request(request.method, url, headers=headers, content=request.content)


def _base_url(text: str) -> httpx2.URL:
    url = httpx2.URL(text)
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or url.query or url.fragment:
        raise ValueError(
            'ApiToolset takes an ASGI app, or a base URL such as "http://localhost:8000" with no password or query.'
        )
    return url


@cache
def _ssl_context() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
