"""Decides whether pydantic-ai may be left to choose OpenAI's strict mode for a schema.

Left to choose, it closes each object that does not say whether it is open, and it misses some of what the mode refuses.
"""

import re
from collections.abc import Iterator
from typing import Any, cast

from ...json_values import as_object

_STRUCTURE = {
    "type",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "anyOf",
    "$ref",
    "$defs",
    "definitions",
}
_CHOICES = {"enum", "const"}
_BOUNDS = {
    *("pattern", "format", "minLength", "maxLength", "minItems", "maxItems"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
}
_NOTES = {"$schema", "title", "description", "default", "examples"}
_KNOWN = _STRUCTURE | _CHOICES | _BOUNDS | _NOTES

_NEEDS_AN_ESCAPE = re.compile(r'["\\\x00-\x1f]')
_PROPERTY_OR_BACKREFERENCE = re.compile(r"\\[pPk1-9]")
_MOST_CHOICES = 1_000
_MOST_CHOICE_CHARACTERS = 15_000
_MOST_PROPERTIES = 5_000
_MOST_NESTED_OBJECTS = 10


def suits_strict_mode(schema: dict[str, Any], *, may_close: bool, is_fine_tuned: bool) -> bool:
    """With `may_close`, an object that lists its keys is taken to have no others, as in a pydantic model."""
    nodes, depths = zip(*_nodes(schema), strict=True)
    keywords = _KNOWN - _BOUNDS if is_fine_tuned else _KNOWN
    if not all(node.keys() <= keywords and _suits(node, may_close) for node in nodes):
        return False
    choices = [str(choice) for node in nodes for choice in node.get("enum", ())]
    return (
        len(choices) <= _MOST_CHOICES
        and sum(map(len, choices)) <= _MOST_CHOICE_CHARACTERS
        and sum(len(as_object(node.get("properties"))) for node in nodes) <= _MOST_PROPERTIES
        and max(depths) <= _MOST_NESTED_OBJECTS
    )


def _nodes(schema: object, depth: int = 0) -> Iterator[tuple[dict[str, Any], int]]:
    """Yields each node with the number of objects that it is in, itself included."""
    node = dict(as_object(schema))
    if node.get("type") == "object":
        depth += 1
    yield node, depth
    named = [child for key in ("properties", "$defs", "definitions") for child in as_object(node.get(key)).values()]
    for child in (*named, *node.get("anyOf", ()), *([node["items"]] if "items" in node else [])):
        yield from _nodes(child, depth)


def _suits(node: dict[str, Any], may_close: bool) -> bool:
    if not node.keys() & {"type", "anyOf", "$ref"}:
        return False
    kind, properties = node.get("type"), as_object(node.get("properties"))
    if isinstance(kind, list) and ("object" in kind or "array" in kind):
        # pydantic-ai does not look inside these.
        return False
    if kind == "object":
        is_closed = node.get("additionalProperties", not (may_close and properties)) is False
        if not is_closed or "anyOf" in node or set(node.get("required", ())) != set(properties):
            return False
    literals = [*cast(list[object], node.get("enum", ())), node.get("const"), *properties]
    return all(map(_is_plain, literals)) and not _PROPERTY_OR_BACKREFERENCE.search(node.get("pattern", ""))


def _is_plain(literal: object) -> bool:
    return not _NEEDS_AN_ESCAPE.search(literal) if isinstance(literal, str) else not isinstance(literal, dict | list)
