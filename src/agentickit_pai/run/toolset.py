"""The page's tools, as one more toolset of the run."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any

from pydantic_ai import AbstractToolset, RunContext, ToolsetTool, UserError
from pydantic_core import SchemaValidator, core_schema

from ..errors import Failure, Issue
from .browser_tools import BrowserTool

_ANY_OBJECT = SchemaValidator(core_schema.dict_schema())


@dataclass
class BrowserToolset(AbstractToolset[Any]):
    tools: Mapping[str, BrowserTool]
    retries: int

    @property
    def id(self) -> None:
        return None

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        return {
            name: ToolsetTool(
                toolset=self,
                # A copy, since an agent's `prepare_tools` may edit it for one user.
                tool_def=copy(browser.definition),
                max_retries=self.retries,
                args_validator=_ANY_OBJECT,
                args_validator_func=browser.tool.args_validator,
            )
            for name, browser in self.tools.items()
        }

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        return await self.tools[name].tool.function_schema.call(tool_args, ctx)

    def as_clash(self, error: UserError) -> Failure | None:
        """Only the run knows the server's names, since an MCP server or a dynamic toolset lists them for each one."""
        names = [name for name in self.tools if self.label in error.message and f": {name!r}." in error.message]
        return Failure.invalid(Issue(f"tools.{names[0]}", "The server has a tool of this name.")) if names else None
