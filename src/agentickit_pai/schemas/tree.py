"""A JSON Schema as a tree of schemas."""

from collections.abc import Callable, Iterator, Set
from typing import Any, cast
from urllib.parse import unquote

from ..json_values import as_object

Schema = dict[str, Any]

# Keywords by what they hold: one schema, a list of them, or schemas by name.
_LEFT_OVER = {"additionalItems", "additionalProperties", "unevaluatedItems", "unevaluatedProperties"}
_ONE = {*_LEFT_OVER, "contains", "contentSchema", "else", "if", "items", "not", "propertyNames", "then"}
_MANY = {"allOf", "anyOf", "items", "oneOf", "prefixItems"}
_NAMED = {"$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"}
_HOLDERS = _ONE | _MANY | _NAMED


def map_children(node: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """A copy with each schema directly inside it changed. A `default` or a property's name is left as it is."""

    def each(value: Any) -> Any:
        return change(cast(Schema, value)) if isinstance(value, dict) else value

    copy = dict(node)
    for key, value in node.items():
        if key in _MANY and isinstance(value, list):
            copy[key] = [each(item) for item in cast(list[Any], value)]
        elif key in _NAMED:
            copy[key] = {name: each(item) for name, item in as_object(value).items()}
        elif key in _ONE:
            copy[key] = each(value)
    return copy


def children(node: Schema, *, but: Set[str] = frozenset()) -> Iterator[tuple[str, Schema]]:
    """The schemas directly inside one, each with its place."""
    for key in sorted(node.keys() & _HOLDERS - but):
        value: Any = node[key]
        if key in _NAMED:
            members = ((f"{key}.{name}", item) for name, item in as_object(value).items())
        elif key in _MANY and type(value) is list:
            members = ((f"{key}.{index}", item) for index, item in enumerate(node[key]))
        else:
            members = [(key, node[key])] if key in _ONE else []
        yield from ((place, item) for place, item in members if isinstance(item, dict))


def walk(node: Schema) -> Iterator[Schema]:
    nodes = [node]
    for found in nodes:
        nodes += (child for _, child in children(found))
        yield found


def at_pointer(root: Schema, reference: str) -> Any:
    """Returns what a reference such as `#/$defs/name` points at, or None."""
    node: Any = root
    try:
        for key in unquote(reference).split("/")[1:]:
            node = node[int(key) if type(node) is list else key.replace("~1", "/").replace("~0", "~")]
    except (LookupError, TypeError, ValueError):
        return None
    return node


def without_patterns(node: Schema, is_dropped: Callable[[str], bool]) -> Schema:
    dropped: set[str] = set()
    if isinstance(pattern := node.get("pattern"), str) and is_dropped(pattern):
        dropped.add("pattern")
    if any(map(is_dropped, as_object(node.get("patternProperties")))):
        dropped |= {"patternProperties", "additionalProperties"}
    kept = {key: value for key, value in node.items() if key not in dropped}
    return map_children(kept, lambda child: without_patterns(child, is_dropped))
