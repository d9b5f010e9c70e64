"""Puts a tool's schema, from a page, the agent or an MCP server, in a form that its provider takes."""

import json
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import jsonschema_rs
from pydantic_ai import ToolDefinition
from pydantic_core import to_json

from ...limits import REMEMBERED_TOOL_BYTES, REMEMBERED_TOOLS
from ...schemas.page import for_the_model
from ...schemas.tree import Schema
from .strict_mode import suits_strict_mode
from .tool_rules import ToolRules

_NOT_AT_THE_TOP = {"allOf", "anyOf", "oneOf", "enum", "not"}
_KEY = re.compile(r"[A-Za-z0-9_.-]{1,64}")


@dataclass(frozen=True)
class Accepted:
    schema: Schema | None
    """It is None if the tool's own schema will do."""
    strict: bool | None
    is_wrapped: bool
    """The model writes the arguments as `{"value": …}`."""


@dataclass(frozen=True)
class Refused:
    reason: str


def adapt_schema(tool: ToolDefinition, rules: ToolRules, *, is_browser_tool: bool) -> Accepted | Refused:
    text = to_json(tool.parameters_json_schema)
    return (_remembered if len(text) <= REMEMBERED_TOOL_BYTES else _try)(text, tool.strict, rules, is_browser_tool)


def _try(text: bytes, strict: bool | None, rules: ToolRules, is_browser_tool: bool) -> Accepted | Refused:
    try:
        return _adapt(text, strict, rules, is_browser_tool)
    except Exception as error:  # An MCP server's schema can be any JSON, and what reads it can fail in any way.
        return Refused(str(error).partition("\n")[0])


_remembered = lru_cache(REMEMBERED_TOOLS)(_try)


def _adapt(text: bytes, strict: bool | None, rules: ToolRules, is_browser_tool: bool) -> Accepted:
    schema = own = json.loads(text)
    is_wrapped = False
    if rules.checks_schemas:
        schema = schema if is_browser_tool else _respelled(schema)
        if not _draft_2020().is_valid(schema):
            raise ValueError("It is not valid in draft 2020-12 of JSON Schema.")
        if is_wrapped := _has_a_refused_top(schema, rules):
            schema = _wrapped(schema)
    if rules.needs_items:
        schema = json.loads(to_json(schema), object_hook=_with_items)
    if not is_browser_tool:
        # These raise for a schema that they cannot read. A page's was checked when it arrived.
        for transformer in rules.transformers:
            transformer(schema, strict=strict).walk()
    if strict is None and rules.has_strict_mode:
        suits = suits_strict_mode(schema, may_close=not is_browser_tool, is_fine_tuned=rules.is_fine_tuned)
        strict = None if suits else False
    return Accepted(None if schema == own else schema, strict, is_wrapped)


def _respelled(schema: Schema) -> Schema:
    """Rewrites the schema as a page's would be, if it has to. A reference that points at nothing always raises."""
    typed = schema if "$ref" in schema else {"type": "object", **schema}
    respelled = for_the_model(typed)
    return typed if "$ref" not in typed and _draft_2020().is_valid(typed) else respelled


def _with_items(node: dict[str, Any]) -> dict[str, Any]:
    kind = node.get("type")
    is_array = kind == "array" or (isinstance(kind, list) and "array" in kind)
    return {**node, "items": {}} if is_array and "items" not in node else node


def _has_a_refused_top(schema: Schema, rules: ToolRules) -> bool:
    has_odd_keys = rules.checks_keys and not all(map(_KEY.fullmatch, schema.get("properties", ())))
    return has_odd_keys or bool(schema.keys() & _NOT_AT_THE_TOP)


def _wrapped(schema: Schema) -> Schema:
    """The rules on keys and unions hold only at the top."""
    value = for_the_model(schema)
    definitions = {"$defs": value.pop("$defs")} if "$defs" in value else {}
    top = {"type": "object", "properties": {"value": value}, "required": ["value"], "additionalProperties": False}
    return top | definitions


@cache
def _draft_2020() -> jsonschema_rs.Validator:
    meta_schema = {"$ref": "https://json-schema.org/draft/2020-12/schema"}
    return jsonschema_rs.Draft202012Validator(meta_schema, validate_formats=False, offline=True)
