"""A page's JSON Schema: whether it is one within our limits, and what the model is shown of it."""

import re
from itertools import islice
from typing import cast

import jsonschema_rs
from pydantic_core import to_json

from ..json_values import as_object, through_javascript
from .tree import Schema, at_pointer, children, map_children, walk, without_patterns

_NOT_FOR_THE_MODEL = {"$schema", "$id", "$defs", "definitions"}
_DRAFTS = re.compile(r"https?://json-schema\.org/draft(?:-|/(?=2))(0[467]|2019-09|2020-12)/schema#?")
_DRAFT_7 = "http://json-schema.org/draft-07/schema#"
# Where JSON Schema cannot state a page's rules exactly, the page sends one that refuses too little, and checks the rest
# itself. Under this keyword it adds the one that guides the model.
_SHOWN = "x-shown"

# References that each name the next one twice would unfold, in a few hundred bytes, into billions of schemas.
MOST_SCHEMAS = 30_000
_DEEPEST_UNFOLDED = 100
# References to a long text count as one schema for this many of its characters, since providers are sent it each time.
_CHARACTERS_OF_A_SCHEMA = 512
_LONGEST_PLACE = 300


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
        node = map_children({key: value for key, value in node.items() if key not in _NOT_FOR_THE_MODEL}, respell)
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


def for_checking(schema: Schema) -> Schema:
    """The rules that a call must keep, with their draft, and with numbers as the page reads them."""
    rules = {key: value for key, value in schema.items() if key != _SHOWN}
    return _with_draft(through_javascript(rules))


def _check(schema: object, path: str) -> int:
    if not isinstance(schema, dict):
        raise SchemaError(path, "Must be a JSON Schema object.")
    schema = cast(Schema, schema)
    count = _count(schema)
    if not (_is_valid(schema) or _is_valid(readable := _readable(schema))):
        raise SchemaError(path + _invalid_place(readable), "This is not valid JSON Schema.")
    return count


def _is_valid(schema: Schema) -> bool:
    # jsonschema_rs compares each pair of a list's integers that differ only beyond a double's precision.
    return jsonschema_rs.meta.is_valid(_with_draft(through_javascript(schema)))


def _invalid_place(schema: Schema) -> str:
    """One schema at a time, since the error for a nested one holds a copy of each schema around it."""
    schema = _with_draft(through_javascript(schema))
    places = [("", schema)]
    for place, node in places:
        try:
            jsonschema_rs.meta.validate({**map_children(node, lambda _: {}), "$schema": schema["$schema"]})
        except jsonschema_rs.ValidationError as error:
            return place + "".join(f".{key}" for key in error.instance_path)
        places += ((f"{place}.{key}"[:_LONGEST_PLACE], child) for key, child in children(node))
    return ""


def _shown(schema: Schema) -> Schema:
    return schema.get(_SHOWN, schema)


def _readable(schema: Schema) -> Schema:
    """Less the patterns, such as `[\\w-.]`, that JavaScript takes and JSON Schema does not."""
    if _is_valid(schema):
        return schema
    return without_patterns(
        schema, lambda text: not jsonschema_rs.meta.is_valid({"$schema": _DRAFT_7, "pattern": text})
    )


def _with_draft(schema: Schema) -> Schema:
    """A `$schema` that names no known draft would be a URL to fetch. Pages write draft-07 unless they say so."""
    if _DRAFTS.fullmatch(str(schema.get("$schema"))):
        return schema
    is_newer = any("prefixItems" in node for node in walk(schema))
    return {**schema, "$schema": "https://json-schema.org/draft/2020-12/schema" if is_newer else _DRAFT_7}


def _count(schema: Schema) -> int:
    """As written or with its references unfolded, whichever is more."""
    written = sum(1 for _ in islice(walk(schema), MOST_SCHEMAS + 1))
    unfolded = repeated = 0

    def count() -> int:
        return max(written, unfolded, repeated // _CHARACTERS_OF_A_SCHEMA)

    def unfold(node: Schema, open_references: tuple[str, ...], depth: int) -> None:
        nonlocal unfolded, repeated
        unfolded += 1
        if count() > MOST_SCHEMAS or depth > _DEEPEST_UNFOLDED:
            raise SchemaError(".inputSchema", "The schema is too large or deep once its $refs are unfolded.")
        reference = node.get("$ref")
        if isinstance(reference, str) and reference not in open_references:
            target = _target(schema, reference)
            repeated += len(to_json(target).decode())
            unfold(target, (*open_references, reference), depth + 1)
        for _, child in children(node, but=_NOT_FOR_THE_MODEL):
            unfold(child, open_references, depth + 1)

    unfold(schema, ("#",), 0)
    return count()


def _top(schema: Schema) -> Schema:
    """Some generators put the whole schema behind one reference."""
    reference = schema.get("$ref")
    return _target(schema, reference) if isinstance(reference, str) else schema


def _target(schema: Schema, reference: str) -> Schema:
    return cast(Schema, as_object(_resolve(schema, reference)))


def _resolve(schema: Schema, reference: str) -> Schema | bool:
    if reference != "#" and not reference.startswith("#/"):
        raise SchemaError(".inputSchema", 'A $ref must point inside the schema, as "#/definitions/name" does.')
    node = at_pointer(schema, reference)
    if type(node) not in (dict, bool):
        raise SchemaError(".inputSchema", "A $ref points at nothing.")
    return node
