"""The page's tools, beside the agent's own."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any

from pydantic_ai import RunContext, ToolsetTool, WrapperToolset
from pydantic_core import SchemaValidator, core_schema

from ..errors import Failure, Issue
from ..request import BrowserTool

_ANY_OBJECT = SchemaValidator(core_schema.dict_schema())


@dataclass
class WithBrowserTools(WrapperToolset[Any]):
    browser_tools: Mapping[str, BrowserTool]
    retries: int

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        # Only here are the server's names known: an MCP server or a dynamic toolset lists them for each run.
        tools = await self.wrapped.get_tools(ctx)
        if clashes := [name for name in self.browser_tools if name in tools]:
            raise Failure.invalid(*(Issue(f"tools.{name}", "The server has a tool of this name.") for name in clashes))
        return tools | {
            name: ToolsetTool(
                toolset=self,
                # A copy, since an agent's `prepare_tools` may edit it for one user.
                tool_def=copy(browser.definition),
                max_retries=self.retries,
                args_validator=_ANY_OBJECT,
                args_validator_func=browser.tool.args_validator,
            )
            for name, browser in self.browser_tools.items()
        }

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        if name in self.browser_tools:
            return await self.browser_tools[name].tool.function_schema.call(tool_args, ctx)
        return await self.wrapped.call_tool(name, tool_args, ctx, tool)
