"""Finds an API's document: given, in a file, or the app's own."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import httpx2
from starlette.types import Scope

from ..runtime.threads import REQUEST_THREADS
from .arguments import ApiRequest
from .catalog import Catalog, Selection
from .client import Client
from .document import Document, DocumentError
from .paths import Route

Source = Mapping[str, Any] | Callable[[], Mapping[str, Any]] | str | Path | None

# These are where FastAPI, Django Ninja, drf-spectacular and Litestar serve theirs, if set up as their manuals show.
_USUAL_PATHS = ("/openapi.json", "/api/openapi.json", "/api/schema/", "/schema/", "/schema/openapi.json")
_LONGEST_DOCUMENT = 32 * 1024 * 1024
_FIX = "Give ApiToolset `openapi`: the document, a function that returns it, its file, or its path on the API."


async def read_catalog(client: Client, source: Source, selection: Selection, chat: Scope) -> Catalog:
    base_path = client.base.path.rstrip("/") if client.base else ""
    # An app that makes its own document has those very paths, whatever servers it lists.
    is_own = source is None and (source := _maker_of(client.app)) is not None
    if source is None:
        content, name = await _fetch(client, [base_path + path for path in _USUAL_PATHS], chat)
    elif isinstance(source, str) and "://" in source:
        if not (client.base and client.is_own(url := httpx2.URL(source), chat)):
            raise DocumentError(f"`openapi` is {source}, which is not on the API's own host. {_FIX}")
        content, name = await _fetch(client, [url.raw_path.decode()], chat)
    elif isinstance(source, str) and source.startswith("/") and not await REQUEST_THREADS.run(Path(source).is_file):
        content, name = await _fetch(client, [source], chat)
    elif isinstance(source, str | Path):
        content, name = await REQUEST_THREADS.run(_read_file, Path(source)), str(source)
    else:
        content, name = await REQUEST_THREADS.call(source) if callable(source) else source, "The OpenAPI document"

    def build() -> Catalog:
        document = Document(content, name)
        prefix = getattr(client.app, "root_path", "").rstrip("/") if is_own else document.prefix
        return Catalog(
            document,
            selection,
            _routes_of(client.app),
            prefix=prefix,
            base_path=base_path,
            is_in_process=not client.base,
        )

    return await REQUEST_THREADS.run(build)


def _maker_of(app: Any) -> Callable[[], Mapping[str, Any]] | None:
    """FastAPI and Litestar make their document even where it is not served, or is behind a sign-in."""
    if getattr(app, "openapi_config", None):
        return lambda: app.openapi_schema.to_schema()
    return getattr(app, "openapi", None)


def _routes_of(app: Any) -> list[Route]:
    routes: Any = getattr(app, "routes", ())
    # Newer FastAPI keeps an included router whole, and lists what is in it only through this function.
    if hasattr(app, "openapi") and (
        flatten := getattr(sys.modules.get("fastapi.routing"), "iter_route_contexts", None)
    ):
        routes = flatten(routes)
    with_paths = (each for each in routes if getattr(each, "path_format", None))
    return [Route(each.path_format, getattr(each, "methods", None) or ()) for each in with_paths]


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise DocumentError(f"The OpenAPI document {path} cannot be read: {error.strerror}. {_FIX}") from error


async def _fetch(client: Client, targets: list[str], chat: Scope) -> tuple[bytes, str]:
    """It sends no credentials, since every user is offered what it finds."""
    anonymous = {**chat, "headers": [each for each in chat["headers"] if each[0] in (b"host", b"x-forwarded-proto")]}
    tried: dict[str, object] = {}
    for target in targets:
        path, _, query = target.partition("?")
        try:
            found = await client.send(ApiRequest("GET", path, query), anonymous, (), longest=_LONGEST_DOCUMENT)
        except httpx2.RequestError as error:
            raise DocumentError(f"{client.base or 'The app'} did not answer for {target}: {error!r}") from error
        if not found.is_whole:
            raise DocumentError(f"The OpenAPI document at {target} is over {_LONGEST_DOCUMENT >> 20} MB.")
        is_page = "html" in found.response.headers.get("content-type", "")
        if found.response.is_success and not is_page:
            return found.content, f"The OpenAPI document at {target}"
        tried[target] = "a web page" if found.response.is_success else found.response.status_code
    answers = ", ".join(f"{target} ({answer})" for target, answer in tried.items())
    host = client.base.host if client.base else dict(chat["headers"]).get(b"host", b"localhost").decode("latin-1")
    raise DocumentError(
        f"No OpenAPI document is at {answers}, asked for with no credentials on the host {host}. {_FIX}"
    )
