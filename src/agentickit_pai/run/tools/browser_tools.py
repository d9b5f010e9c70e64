"""A page's tool becomes a pydantic-ai `Tool`. Its calls are checked here, and run in the browser."""

import json
import re
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NoReturn

from pydantic_ai import (
    AbstractToolset,
    CallDeferred,
    ModelRetry,
    RunContext,
    Tool,
    ToolDefinition,
    ToolsetTool,
    UserError,
)
from pydantic_core import SchemaValidator, core_schema, to_json

from ...errors import Failure, Issue
from ...json_values import with_exact_integers
from ...limits import REMEMBERED_TOOL_BYTES, REMEMBERED_TOOLS
from ...schemas.arguments import find_mistakes, retry_prompt
from ...schemas.page import SchemaError, check_schema, for_the_model, is_object

_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_INEXACT = "The page would round a number this large. Give it as a string, if that is allowed."
_NO_ARGUMENTS: dict[str, Any] = {"type": "object", "properties": {}}


@dataclass(frozen=True)
class BrowserTool:
    tool: Tool[Any]
    definition: ToolDefinition
    schema_count: int
    is_wrapped: bool
    """Providers take only objects, so the model sees any other schema as `{"value": …}`."""

    def for_the_page(self, arguments: dict[str, Any]) -> Any:
        return arguments.get("value") if self.is_wrapped else arguments


def browser_tool(name: str, description: str | None, schema: object) -> BrowserTool:
    if not _NAME.fullmatch(name):
        raise SchemaError("", "A tool's name must be 1 to 64 letters, digits, underscores or hyphens.")
    text = to_json(_NO_ARGUMENTS if schema is None else schema, inf_nan_mode="null")
    is_small = len(text) + len(description or "") <= REMEMBERED_TOOL_BYTES
    return (_remembered if is_small else _build)(name, description, text)


def _build(name: str, description: str | None, text: bytes) -> BrowserTool:
    schema = json.loads(text)
    schema_count = check_schema(schema)
    is_wrapped, shown = not is_object(schema), for_the_model(schema)

    async def check(_: RunContext[Any], /, **arguments: Any) -> None:
        if is_wrapped and "value" not in arguments:
            raise ModelRetry('The arguments must be {"value": …}.')
        value, prefix = (arguments["value"], ["value"]) if is_wrapped else (arguments, [])
        is_exact = with_exact_integers(value) == value
        mistakes = await find_mistakes(json.loads(text), value, prefix) if is_exact else [_INEXACT]
        if mistakes:
            raise ModelRetry(retry_prompt(mistakes))

    tool = Tool[Any].from_schema(_defer, name, description, shown, args_validator=check)
    return BrowserTool(tool, tool.tool_def, schema_count, is_wrapped)


_remembered = lru_cache(REMEMBERED_TOOLS)(_build)


async def _defer(**_: Any) -> NoReturn:
    raise CallDeferred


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
                # It is copied, since an agent's `prepare_tools` may edit it for one user.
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
