"""Connects again to an MCP server that has died.

Runs that overlap share one connection, which pydantic-ai closes only when the last of them ends. On a busy worker, or
while the app holds the agent open, that is never.
"""

import asyncio
import logging
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakKeyDictionary

from pydantic_ai import AbstractToolset, RunContext, ToolsetTool, WrapperToolset
from pydantic_ai.capabilities import AbstractCapability

if TYPE_CHECKING:
    from fastmcp import Client
    from pydantic_ai.mcp import MCPToolset

logger = logging.getLogger("agentickit_pai")

# A lost connection fails at once. A server that takes longer than this is only busy.
_PROBE_SECONDS = 1

_locks: "WeakKeyDictionary[Client[Any], asyncio.Lock]" = WeakKeyDictionary()


class McpConnections(AbstractCapability[Any]):
    def get_wrapper_toolset(self, toolset: AbstractToolset[Any]) -> AbstractToolset[Any] | None:
        return _Reconnecting(toolset)


@dataclass
class _Reconnecting(WrapperToolset[Any]):
    _checked: set[int] = field(default_factory=set[int])
    _held: AsyncExitStack = field(default_factory=AsyncExitStack)

    async def __aenter__(self) -> Self:
        # These are about to connect.
        self._checked = {id(toolset) for toolset in self._mcp_toolsets() if not toolset.is_running}
        return await super().__aenter__()

    async def __aexit__(self, *failure: Any) -> bool | None:
        try:
            return await super().__aexit__(*failure)
        finally:
            with suppress(Exception):
                await self._held.aclose()

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        """Only here are the toolsets known that a function gives for a step."""
        for toolset in self._mcp_toolsets():
            # One that was given its `tools` has no capabilities until its first call connects it.
            if id(toolset) not in self._checked and hasattr(toolset, "capabilities"):
                self._checked.add(id(toolset))
                await self._keep_connected(toolset)
        return await super().get_tools(ctx)

    def _mcp_toolsets(self) -> "list[MCPToolset[Any]]":
        from pydantic_ai.mcp import MCPToolset

        toolsets: list[AbstractToolset[Any]] = []
        self.apply(toolsets.append)
        return [toolset for toolset in toolsets if isinstance(toolset, MCPToolset)]

    async def _keep_connected(self, toolset: "MCPToolset[Any]") -> None:
        """The toolset holds open only the client that it began with, so each run holds the present one."""
        client = toolset.client
        with suppress(Exception):
            await self._held.enter_async_context(client)
            await _probe(client)
            return
        async with _locks.setdefault(client, asyncio.Lock()):
            if toolset.client is client:
                with suppress(Exception):  # It raises what ended the connection.
                    await client.close()
                # The client is a new one, so that the runs that still hold the old one cannot close it as they end.
                toolset.client = client.new()
        try:
            await self._held.enter_async_context(toolset.client)
        except Exception as error:
            # The toolset remembers its tools, so only a call to one of them fails.
            logger.warning("Could not connect again to an MCP server (id %s): %s", toolset.id, type(error).__name__)


async def _probe(client: "Client[Any]") -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_PROBE_SECONDS):
            # Newer versions of the protocol have no ping.
            await client.list_tools_mcp(cache_mode="bypass")
