"""Offers a provider the tools in a form that it takes, and gives the run its calls under the tools' own names."""

from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Container
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic_ai import (
    AgentStreamEvent,
    ModelMessage,
    ModelResponse,
    ModelSettings,
    PartDeltaEvent,
    PartEndEvent,
    PartStartEvent,
    RunContext,
    ToolCallPart,
    ToolCallPartDelta,
    ToolDefinition,
)
from pydantic_ai.models import Model, ModelRequestContext, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ToolOrOutput

from ...capability import Capability
from .tool_aliases import ToolAliases
from .tool_rules import rules_for
from .tool_schemas import Refused, adapt_schema


@dataclass
class AcceptedTools(Capability):
    browser_tools: Container[str]
    warn: Callable[[str], None]
    _aliases: ToolAliases | None = field(default=None, repr=False)

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        model, offer = request_context.model, request_context.model_request_parameters
        rules = rules_for(model)
        tools: list[ToolDefinition] = []
        wrapped: set[str] = set()
        for tool in offer.function_tools:
            adapted = adapt_schema(tool, rules, is_browser_tool=tool.name in self.browser_tools)
            if isinstance(adapted, Refused):
                self.warn(
                    f"The tool {tool.name!r} is left out for {model.model_name}. Fix its schema: {adapted.reason}"
                )
                continue
            if adapted.schema or adapted.strict != tool.strict:
                schema = adapted.schema or tool.parameters_json_schema
                tool = replace(tool, parameters_json_schema=schema, strict=adapted.strict)
            tools.append(tool)
            if adapted.is_wrapped:
                wrapped.add(tool.name)
        if rules.most_tools and (surplus := self._surplus(tools, offer, rules.most_tools - len(offer.output_tools))):
            self.warn(
                f"{model.model_name} takes at most {rules.most_tools} tools, so these are left out: "
                f"{', '.join(surplus)}. Offer fewer, or set defer_loading on some of the server's."
            )
            tools = [tool for tool in tools if tool.name not in surplus]
        aliases = ToolAliases([tool.name for tool in offer.function_tools], wrapped, rules)
        self._aliases = aliases if aliases.are_needed_for(request_context.messages) else None
        request_context.model_request_parameters = replace(offer, function_tools=tools)
        return request_context

    def get_wrapper_model(self, model: Model) -> Model | None:
        return self._aliases and _AliasingModel(model, self._aliases)

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        if self._aliases:
            return replace(response, parts=[self._aliases.undo(part) for part in response.parts])
        return response

    async def wrap_run_event_stream(
        self, ctx: RunContext[Any], *, stream: AsyncIterable[AgentStreamEvent]
    ) -> AsyncIterable[AgentStreamEvent]:
        # The pieces of `{"value": …}` are not the tool's input, so such a call's arguments arrive whole, at its end.
        is_wrapped: dict[int, bool] = {}
        async for event in stream:
            if not (aliases := self._aliases):
                yield event
            elif isinstance(event, PartStartEvent):
                part = event.part
                is_wrapped[event.index] = isinstance(part, ToolCallPart) and aliases.is_wrapped(part.tool_name)
                yield replace(event, part=aliases.undo(replace(part, args=None) if is_wrapped[event.index] else part))
            elif isinstance(event, PartEndEvent):
                yield replace(event, part=aliases.undo(event.part))
            elif isinstance(event, PartDeltaEvent) and isinstance(event.delta, ToolCallPartDelta):
                is_hidden = is_wrapped.get(event.index)
                yield replace(event, delta=replace(event.delta, args_delta=None)) if is_hidden else event
            else:
                yield event

    def _surplus(self, tools: list[ToolDefinition], offer: ModelRequestParameters, room: int) -> list[str]:
        """Returns the last tools of the largest toolsets, so that one large MCP server does not displace the page."""
        counts = Counter[object]()
        places: dict[str, int] = {}
        for tool in tools:
            if not tool.defer_loading or tool.name in offer.revealed_tool_names:
                toolset = (tool.name in self.browser_tools, tool.toolset_id)
                places[tool.name] = counts[toolset]
                counts[toolset] += 1
        return sorted(places, key=places.__getitem__)[room:]


class _AliasingModel(WrapperModel):
    """A hook would put the aliases in the history."""

    def __init__(self, wrapped: Model, aliases: ToolAliases) -> None:
        super().__init__(wrapped)
        self._aliases = aliases

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        settings, offer, alias = model_settings or {}, model_request_parameters, self._aliases.alias
        offer = replace(
            offer,
            function_tools=[replace(tool, name=alias(tool.name)) for tool in offer.function_tools],
            revealed_tool_names=set(map(alias, offer.revealed_tool_names)),
            introduced_tool_names=set(map(alias, offer.introduced_tool_names)),
        )
        if isinstance(choice := settings.get("tool_choice"), list):
            settings = settings | ModelSettings(tool_choice=list(map(alias, choice)))
        elif isinstance(choice, ToolOrOutput):
            settings = settings | ModelSettings(tool_choice=ToolOrOutput(list(map(alias, choice.function_tools))))
        aliased = self._aliases.in_messages(messages)
        async with self.wrapped.request_stream(aliased, settings, offer, run_context) as stream:
            yield stream
