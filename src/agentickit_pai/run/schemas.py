"""A page's JSON Schema: whether it is one, what the model is shown, and whether a call matches it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, cast
from urllib.parse import unquote

import jsonschema_rs

from ..json_values import as_object

Schema = dict[str, Any]

# Keywords by what they hold: one schema, a list of them, or schemas by name.
_LEFT_OVER = {"additionalItems", "additionalProperties", "unevaluatedItems", "unevaluatedProperties"}
_ONE = {*_LEFT_OVER, "contains", "else", "if", "items", "not", "propertyNames", "then"}
_MANY = {"allOf", "anyOf", "items", "oneOf", "prefixItems"}
_NAMED = {"$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"}
_NOT_FOR_THE_MODEL = {"$schema", "$id", "$defs", "definitions"}
_DRAFT_7 = "http://json-schema.org/draft-07/schema#"
# Where JSON Schema cannot state a page's rules exactly, the page sends one that refuses too little, and checks the rest
# itself. Under this keyword it adds the one that guides the model.
_SHOWN = "x-shown"

# References that each name the next one twice would unfold, in a few hundred bytes, into billions of schemas.
MOST_SCHEMAS = 30_000
_DEEPEST_UNFOLDED = 100
_MOST_MISTAKES = 8
_LONGEST_MISTAKE = 300
_PATTERNS = jsonschema_rs.FancyRegexOptions(backtrack_limit=100_000)


class SchemaError(ValueError):
    def __init__(self, path: str, message: str) -> None:
        super().__init__(message)
        self.path = path
        self.message = message


def check_schema(schema: object) -> int:
    """How many schemas it holds, itself included."""
    count = _check(schema, ".inputSchema")
    shown = _shown(cast(Schema, schema))
    return count if shown is schema else max(count, _check(shown, f".inputSchema.{_SHOWN}"))


def is_object(schema: Schema) -> bool:
    top = _top(_shown(schema))
    return top.get("type", "object" if "properties" in top else None) == "object"


def for_the_model(schema: Schema) -> Schema:
    """The same rules in the one spelling that every provider takes: an object, with references only to `$defs`."""
    schema = _readable(_shown(schema))
    names: dict[str, str] = {}
    waiting: list[str] = []

    def respell(node: Schema) -> Schema:
        node = _map({key: value for key, value in node.items() if key not in _NOT_FOR_THE_MODEL}, respell)
        if isinstance(reference := node.get("$ref"), str):
            if reference not in names:
                name = (
                    re.sub(r"[^\w-]", "_", reference.rpartition("/")[2], flags=re.ASCII) if "/" in reference else "root"
                )
                names[reference] = f"{name}_{len(names)}" if name in names.values() or not name else name
                waiting.append(reference)
            node["$ref"] = f"#/$defs/{names[reference]}"
        if isinstance(node.get("items"), list):
            node["prefixItems"] = node.pop("items")
            if "additionalItems" in node:
                node["items"] = node.pop("additionalItems")
        return node

    if is_object(schema):
        shown: Schema = {"type": "object", "properties": {}, **respell(_top(schema))}
    else:
        value = respell(schema)
        shown = {"type": "object", "properties": {"value": value}, "required": ["value"], "additionalProperties": False}
    definitions = {names[reference]: respell(_target(schema, reference)) for reference in waiting}
    return {**shown, "$defs": definitions} if definitions else shown


def find_mistakes(schema: Schema, value: object, prefix: Sequence[str]) -> list[str]:
    schema = _readable(schema)
    try:
        validator = _compile(schema)
    except jsonschema_rs.ValidationError:
        # JavaScript has patterns, such as `[^]`, that no other engine reads. The page checks those itself.
        validator = _compile(_without_patterns(schema, lambda _: True))
    return [
        f"- {'.'.join(map(str, [*prefix, *error.instance_path])) or 'arguments'}: {error.message[:_LONGEST_MISTAKE]}"
        for error in islice(validator.iter_errors(cast(Any, value)), _MOST_MISTAKES)
    ]


def _check(schema: object, path: str) -> int:
    if not isinstance(schema, dict):
        raise SchemaError(path, "Must be a JSON Schema object.")
    schema = cast(Schema, schema)
    count = _count(schema)
    try:
        jsonschema_rs.meta.validate(_with_draft(_readable(schema)))
    except jsonschema_rs.ValidationError as error:
        path += "".join(f".{key}" for key in error.instance_path)
        raise SchemaError(path, "This is not valid JSON Schema.") from None
    return count


def _shown(schema: Schema) -> Schema:
    return schema.get(_SHOWN, schema)


def _readable(schema: Schema) -> Schema:
    """Less the patterns, such as `[\\w-.]`, that JavaScript takes and JSON Schema does not."""
    if jsonschema_rs.meta.is_valid(_with_draft(schema)):
        return schema
    return _without_patterns(
        schema, lambda text: not jsonschema_rs.meta.is_valid({"$schema": _DRAFT_7, "pattern": text})
    )


def _compile(schema: Schema) -> jsonschema_rs.Validator:
    return jsonschema_rs.validator_for(
        _with_draft(schema), validate_formats=False, offline=True, pattern_options=_PATTERNS
    )


def _with_draft(schema: Schema) -> Schema:
    """A `$schema` that names no known draft would be a URL to fetch. Pages write draft-07 unless they say so."""
    named = str(schema.get("$schema"))
    if re.fullmatch(r"https?://json-schema\.org/(draft-0[467]|draft/(2019-09|2020-12))/schema#?", named):
        return schema
    is_newer = any("prefixItems" in node for node in _walk(schema))
    return {**schema, "$schema": "https://json-schema.org/draft/2020-12/schema" if is_newer else _DRAFT_7}


def _count(schema: Schema) -> int:
    """As written or with its references unfolded, whichever is more."""
    written = sum(1 for _ in islice(_walk(schema), MOST_SCHEMAS + 1))
    unfolded = 0

    def unfold(node: Schema, open_references: tuple[str, ...], depth: int) -> None:
        nonlocal unfolded
        unfolded += 1
        if max(written, unfolded) > MOST_SCHEMAS or depth > _DEEPEST_UNFOLDED:
            raise SchemaError(".inputSchema", "The schema is too large or deep once its $refs are unfolded.")
        reference = node.get("$ref")
        if isinstance(reference, str) and reference not in open_references:
            unfold(_target(schema, reference), (*open_references, reference), depth + 1)
        for child in _children({key: value for key, value in node.items() if key not in _NOT_FOR_THE_MODEL}):
            unfold(child, open_references, depth + 1)

    unfold(schema, ("#",), 0)
    return max(written, unfolded)


def _top(schema: Schema) -> Schema:
    """Some generators put the whole schema behind one reference."""
    reference = schema.get("$ref")
    return _target(schema, reference) if isinstance(reference, str) else schema


def _target(schema: Schema, reference: str) -> Schema:
    if reference != "#" and not reference.startswith("#/"):
        raise SchemaError(".inputSchema", 'A $ref must point inside the schema, as "#/definitions/name" does.')
    node: Any = schema
    try:
        for key in unquote(reference).split("/")[1:]:
            node = node[int(key) if type(node) is list else key.replace("~1", "/").replace("~0", "~")]
    except (LookupError, TypeError, ValueError):
        node = None
    if type(node) not in (dict, bool):
        raise SchemaError(".inputSchema", "A $ref points at nothing.")
    return dict(as_object(node))


def _map(node: Schema, change: Callable[[Schema], Schema]) -> Schema:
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


def _children(node: Schema) -> list[Schema]:
    found: list[Schema] = []
    _map(node, lambda child: found.append(child) or child)
    return found


def _walk(node: Schema) -> Iterator[Schema]:
    nodes = [node]
    for found in nodes:
        nodes += _children(found)
        yield found


def _without_patterns(node: Schema, is_dropped: Callable[[str], bool]) -> Schema:
    dropped: set[str] = set()
    if isinstance(pattern := node.get("pattern"), str) and is_dropped(pattern):
        dropped.add("pattern")
    if any(map(is_dropped, as_object(node.get("patternProperties")))):
        dropped |= {"patternProperties", "additionalProperties"}
    kept = {key: value for key, value in node.items() if key not in dropped}
    return _map(kept, lambda child: _without_patterns(child, is_dropped))
