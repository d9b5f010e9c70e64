"""`ApiToolset`: the options, and the tools that each step is offered."""

import asyncio
import inspect
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from pydantic_ai import AbstractToolset, Agent, RunContext, ToolsetTool

from .. import options
from ..errors import Failure
from .caller import current_caller
from .catalog import Catalog, Selection
from .client import Client
from .search import MOST_SHOWN, ApiSearch, Index
from .sources import Source, read_catalog
from .tools import ApiTool

_SEARCH_FIRST = (
    "The app has more operations than your tools show. Search for the tool that you need before you give up."
)


class Api:
    """The tools of a document that has been read."""

    def __init__(self, catalog: Catalog, client: Client) -> None:
        self.catalog = catalog
        self.tools = {each.name: ApiTool(each, catalog, client) for each in catalog.entries}
        is_large = len(self.tools) > MOST_SHOWN
        self.index = Index([tool.definition for tool in self.tools.values()]) if is_large else None


class ApiToolset(AbstractToolset[Any]):
    """An app's OpenAPI operations as tools. The model calls them as the signed-in user, and each write asks first.

    Args:
        api: An ASGI app, which is called in this process, or a base URL.
        include: Tags, operation ids or `"METHOD /path"`, in which `*` stands for any text.
        exclude: The same, for operations to leave out.
        unasked: The same, for operations that need no question although they are not GET.
        openapi: The document, a function that returns it, its file, or its path on the API. By default the app's own.
        timeout: The seconds that one call may take.
    """

    def __init__(
        self,
        api: Callable[..., Any] | str,
        *,
        include: Collection[str],
        exclude: Collection[str] = (),
        unasked: Collection[str] = (),
        openapi: Source = None,
        timeout: float = 30,
    ) -> None:
        if not isinstance(api, str) and not _is_asgi(api):
            raise TypeError(
                f"ApiToolset takes an ASGI app or a base URL, not {type(api).__name__}. In Django, pass "
                "get_asgi_application(). In Flask, pass asgiref's WsgiToAsgi(app)."
            )
        if not callable(openapi):
            options.expect("openapi", openapi, Mapping | str | Path, "the document, or its path")
        if type(timeout) not in (int, float) or not 0 < timeout < float("inf"):
            raise ValueError(f"`timeout` must be a number of seconds above zero, not {timeout!r}.")
        self._selection = Selection(
            options.strings("include", include),
            options.strings("exclude", exclude),
            options.strings("unasked", unasked),
        )
        if not self._selection.include:
            raise ValueError('`include` must name what the model may call, such as include=["items"]. "*" is all.')
        self._client = Client(api, timeout)
        self._source = openapi
        self._reading = asyncio.Lock()
        self._api: Api | None = None

    @property
    def id(self) -> None:
        return None

    async def read(self) -> Api:
        """The document is read when it is first needed, since an app adds most of its routes after this is made."""
        if self._api:
            return self._api
        async with self._reading:
            if not self._api:
                catalog = await read_catalog(self._client, self._source, self._selection, current_caller().scope)
                self._api = Api(catalog, self._client)
        return self._api

    def forget_remote_document(self) -> None:
        """An API at a URL is then asked for its document again, which each of a suite's cassettes must hold."""
        if self._client.base:
            self._api = None

    async def get_instructions(self, ctx: RunContext[Any]) -> str | None:
        return _SEARCH_FIRST if (await self.read()).index else None

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        caller = current_caller()
        if caller.is_signed_out:
            # The step's calls have their results by now. The model could do nothing more, and the page must know.
            raise Failure(401, "auth", "Sign in again to go on.")
        api = await self.read()
        own_route, retries = api.catalog.names_at(caller.paths), ctx.max_retries
        chosen = api.index.chosen() if api.index else None
        is_deferred = api.index is not None and chosen is None
        names = (name for name in (api.tools if chosen is None else chosen) if name not in own_route)
        return {name: api.tools[name].offered_by(self, retries, is_deferred=is_deferred) for name in names}

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        return await (await self.read()).tools[name].call(tool_args)


def capabilities_for(agent: Agent[Any, Any]) -> list[ApiSearch]:
    leaves: list[AbstractToolset[Any]] = []
    for toolset in agent.toolsets:
        toolset.apply(leaves.append)
    return [ApiSearch()] if any(isinstance(leaf, ApiToolset) for leaf in leaves) else []


def _is_asgi(app: Any) -> bool:
    """A WSGI app takes two arguments."""
    try:
        inspect.signature(app).bind("scope", "receive", "send")
    except TypeError:
        return False
    return True
