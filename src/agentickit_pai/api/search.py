"""The search of large APIs. A step is offered only what its chat has found, so it costs what a small API's does.

pydantic-ai's `defer_loading` copies each hidden tool several times in each step, and posts them all to some providers.
It serves only where this search is missing: outside a handler, or for a toolset that a function makes for each run.
"""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from pydantic_ai import (
    AbstractToolset,
    ModelMessage,
    RunContext,
    Tool,
    ToolCallPart,
    ToolDefinition,
    ToolReturnPart,
    ToolsetTool,
    WrapperToolset,
)
from pydantic_ai.capabilities import AbstractCapability, keywords_search

from ..json_values import as_object
from .document import as_list

MOST_SHOWN = 40
_MOST_FOUND = 10
# A common word matches most of an API, and listing all of that is needed only where a filter hides the best.
_FIRST_LISTED = 50
# pydantic-ai takes the first name for itself in an agent that has deferred tools.
_NAMES = ("search_tools", "search_api")
_DESCRIPTION = "Find the app's operations by keywords. Those that it finds become tools that you can call."
_NOTHING = "No operation matches. Try other words once, or tell the user that you cannot do it."


def _signature(queries: list[str]) -> None:
    """
    Args:
        queries: Words that an operation's name or description may have.
    """


_SCHEMA = Tool(_signature).function_schema


class Index:
    """It holds the tools of one large API."""

    def __init__(self, definitions: Sequence[ToolDefinition]) -> None:
        self._definitions = definitions
        self._by_operation = {_operation_of(each): each.name for each in definitions}
        self._names = {each.name for each in definitions}

    def chosen(self) -> Sequence[str] | None:
        """Returns the tools to list now, or None where no search of ours is asking."""
        choose = _choose.get()
        return choose(self) if choose else None

    def candidates(self, ctx: RunContext[Any], queries: Sequence[str]) -> Sequence[str]:
        """Words that the document lacks may be in a description that `prepared` writes."""
        return keywords_search(ctx, queries, self._definitions) or [each.name for each in self._definitions]

    def known_to(self, messages: Sequence[ModelMessage]) -> Sequence[str]:
        """Returns those that the chat has most lately found or called, in an order that keeps the prompt's cache."""
        newest_first = dict.fromkeys(reversed([*self._named_in(messages)]))
        return sorted([*newest_first][:MOST_SHOWN])

    def _named_in(self, messages: Sequence[ModelMessage]) -> Iterator[str]:
        for part in (part for message in messages for part in message.parts):
            if isinstance(part, ToolReturnPart) and part.tool_name in _NAMES:
                operations = (str(as_object(each).get("operation")) for each in as_list(part.content))
                yield from filter(None, map(self._by_operation.get, operations))
            elif isinstance(part, ToolCallPart):
                # A waiting call must still run after a summary has taken the place of its search. It may have a prefix.
                words = part.tool_name.split("_")
                yield from self._names.intersection("_".join(words[start:]) for start in range(len(words)))


_Choice = Callable[[Index], Sequence[str]]
_choose = ContextVar[_Choice | None]("choose", default=None)


@dataclass
class ApiSearch(AbstractCapability[Any]):
    def get_wrapper_toolset(self, toolset: AbstractToolset[Any]) -> AbstractToolset[Any]:
        return _Searched(toolset)


@dataclass
class _Searched(WrapperToolset[Any]):
    """It stands outside `filtered`, `prepared` and `prefixed`, so it finds a tool only as this user may have it."""

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        tools, is_searched = await self._listed(ctx, lambda index: index.known_to(ctx.messages))
        if not is_searched:
            return tools
        is_taken = _NAMES[0] in tools or any(tool.tool_def.defer_loading for tool in tools.values())
        definition = ToolDefinition(
            name=_NAMES[1] if is_taken else _NAMES[0],
            description=_DESCRIPTION,
            parameters_json_schema=_SCHEMA.json_schema,
            metadata={"title": "Look up what the app can do"},
        )
        search = ToolsetTool(
            toolset=self, tool_def=definition, max_retries=ctx.max_retries, args_validator=_SCHEMA.validator
        )
        return {definition.name: search, **tools}

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        if not isinstance(tool.toolset, _Searched):
            return await self.wrapped.call_tool(name, tool_args, ctx, tool)
        best = await self._best(ctx, tool_args["queries"], _FIRST_LISTED)
        if len(best) < _MOST_FOUND:
            best = await self._best(ctx, tool_args["queries"], None)
        return [
            {"name": each.name, "description": _first_line(each.description), "operation": _operation_of(each)}
            for each in best
        ] or _NOTHING

    async def _best(self, ctx: RunContext[Any], queries: Sequence[str], most: int | None) -> list[ToolDefinition]:
        tools, _ = await self._listed(ctx, lambda index: index.candidates(ctx, queries)[:most])
        matches = {name: each.tool_def for name, each in tools.items() if _operation_of(each.tool_def)}
        return [matches[name] for name in keywords_search(ctx, queries, [*matches.values()])[:_MOST_FOUND]]

    async def _listed(self, ctx: RunContext[Any], choice: _Choice) -> tuple[dict[str, ToolsetTool[Any]], bool]:
        """Also returns whether any API is large."""
        asked: list[Index] = []

        def choose(index: Index) -> Sequence[str]:
            asked.append(index)
            return choice(index)

        token = _choose.set(choose)
        try:
            return await self.wrapped.get_tools(ctx), bool(asked)
        finally:
            _choose.reset(token)


def _operation_of(definition: ToolDefinition) -> object:
    return (definition.metadata or {}).get("operation")


def _first_line(text: str | None) -> str:
    return (text or "").partition("\n")[0]
