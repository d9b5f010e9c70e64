"""What `agentickit-pai tools` prints: the tools of an agent, which of them ask, and what an API had left out."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_ai import AbstractToolset, Agent, CombinedToolset, FunctionToolset, ToolDefinition, WrapperToolset

from .search import MOST_SHOWN
from .toolset import ApiToolset


@dataclass
class Listing:
    tools: list[tuple[ToolDefinition, str]] = field(default_factory=list[tuple[ToolDefinition, str]])
    """Each comes with its method and path, if it has them."""
    left_out: dict[str, str] = field(default_factory=dict[str, str])
    notes: list[str] = field(default_factory=list[str])

    @classmethod
    async def of(cls, agent: Agent[Any, Any], route: str | None) -> "Listing":
        listing = cls()
        for toolset in agent.toolsets:
            await listing._add(toolset, route)
        return listing

    def lines(self) -> Iterator[str]:
        rows = [
            (tool.name, "asks" if tool.kind == "unapproved" else "runs", request, _title_of(tool))
            for tool, request in self.tools
        ]
        yield from _in_columns(rows) if rows else ["The server offers no tools. A page adds its own to each request."]
        if self.left_out:
            yield "\nLeft out:"
            yield from _in_columns([(request, f"It {reason}.") for request, reason in self.left_out.items()])
        yield from (f"\n{note}" for note in dict.fromkeys(self.notes))

    def definition_of(self, name: str) -> str:
        for tool, _ in self.tools:
            if tool.name == name:
                shown = {"name": name, "description": tool.description, "parameters": tool.parameters_json_schema}
                return json.dumps(shown, indent=2, ensure_ascii=False)
        raise ValueError(f"There is no tool named {name}. Leave the name out to list them.")

    async def _add(self, toolset: AbstractToolset[Any], route: str | None) -> None:
        if isinstance(toolset, ApiToolset):
            await self._add_api(toolset, route)
        elif isinstance(toolset, FunctionToolset):
            self.tools += ((tool.tool_def, "") for tool in toolset.tools.values())
        elif isinstance(toolset, CombinedToolset):
            for each in toolset.toolsets:
                await self._add(each, route)
        elif isinstance(toolset, WrapperToolset):
            self.notes.append(f"A {type(toolset).__name__} may change some of these for each request.")
            await self._add(toolset.wrapped, route)
        else:
            self.notes.append(f"{toolset.label} lists its tools only in a run.")

    async def _add_api(self, toolset: ApiToolset, route: str | None) -> None:
        api = await toolset.read()
        catalog = api.catalog
        templates = (entry.operation.route.template for entry in catalog.entries)
        own = catalog.names_at(
            [route] if route else [each for each in templates if each.rstrip("/").endswith("/pilot")]
        )
        for entry in catalog.entries:
            request = f"{entry.operation.method} {entry.operation.route.template}"
            if entry.name in own:
                self.left_out[request] = "is the assistant's own route"
            else:
                self.tools.append((api.tools[entry.name].definition, request))
        self.left_out |= catalog.left_out
        if api.index:
            self.notes.append(f"An API has over {MOST_SHOWN} operations, so the model searches for the one it needs.")


def _title_of(tool: ToolDefinition) -> str:
    return (
        str((tool.metadata or {}).get("title") or tool.description or "").partition("\n")[0].removeprefix("<summary>")
    )


def _in_columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A document's text may hold characters that a terminal would act on."""
    plain = [["".join(each if each.isprintable() else " " for each in cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*plain, strict=True)]
    for row in plain:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width).rstrip()
