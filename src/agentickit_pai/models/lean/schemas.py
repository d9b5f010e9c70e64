"""pydantic-ai rewrites each tool's schema for the provider in every model call, and a page's tools seldom change."""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, Protocol

from pydantic_ai import ToolDefinition
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_core import from_json, to_json

from ...limits import REMEMBERED_TOOL_BYTES, REMEMBERED_TOOLS


class _Rewrite(Protocol):
    def __call__(self, name: str, schema: bytes, strict: bool | None, /) -> ToolDefinition: ...


class SchemaCacheMixin(Model[Any]):
    def customize_request_parameters(self, model_request_parameters: ModelRequestParameters) -> ModelRequestParameters:
        if not self.profile.get("json_schema_transformer"):
            return super().customize_request_parameters(model_request_parameters)
        rest = super().customize_request_parameters(replace(model_request_parameters, function_tools=[]))
        return replace(
            rest, function_tools=[self._for_the_provider(tool) for tool in model_request_parameters.function_tools]
        )

    def _for_the_provider(self, tool: ToolDefinition) -> ToolDefinition:
        schema = to_json(tool.parameters_json_schema)
        rewrite = self._cached_rewrite if len(schema) <= REMEMBERED_TOOL_BYTES else self._rewrite
        rewritten = rewrite(tool.name, schema, tool.strict)
        return replace(tool, parameters_json_schema=rewritten.parameters_json_schema, strict=rewritten.strict)

    @cached_property
    def _cached_rewrite(self) -> _Rewrite:
        return lru_cache(REMEMBERED_TOOLS)(self._rewrite)

    def _rewrite(self, name: str, schema: bytes, strict: bool | None) -> ToolDefinition:
        tool = ToolDefinition(name=name, parameters_json_schema=from_json(schema), strict=strict)
        return super().customize_request_parameters(ModelRequestParameters(function_tools=[tool])).function_tools[0]
