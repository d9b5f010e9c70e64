"""A document's schemas as the model is shown them: plain JSON Schema, with only what it may send."""

import re
from itertools import islice
from typing import Any

from ..json_values import as_object
from ..schemas.tree import Schema, map_children, walk
from .document import Document, LeftOut, as_list

_FOR_PEOPLE = {"title", "deprecated", "discriminator", "example", "examples", "externalDocs", "writeOnly", "xml"}
_NOT_SHOWN = {*_FOR_PEOPLE, "nullable", "$schema", "$id", "$defs", "definitions"}
_NULL: Schema = {"type": "null"}
_PASSWORD = re.compile(r"pass_?(word|wd|phrase)", re.IGNORECASE)
# A small model reads a schema best in one piece. A larger one is named once, so that sharing cannot multiply it.
_LARGEST_INLINED = 50


class Withheld(LeftOut):
    """The model may not give this value. It costs the nearest field that is optional, or else the operation."""


class Schemas:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._converted: dict[str, Schema | Withheld] = {}
        self._open: set[str] = set()
        self._names: dict[str, str] = {}
        self._references: dict[str, str] = {}

    def field(self, name: str, schema: object) -> Schema:
        converted = self.convert(as_object(schema))
        plain = without_null(converted)
        if _PASSWORD.search(name) and plain.get("type", "string") == "string" and "format" not in plain:
            raise Withheld("requires a password")
        return converted

    def convert(self, given: Any) -> Schema:
        if given.get("format") == "password":
            raise Withheld("requires a password")
        if given.get("format") == "binary" or (
            given.get("contentMediaType") == "application/octet-stream" and "contentEncoding" not in given
        ):
            raise Withheld("uploads a file")
        own = {key: value for key, value in given.items() if key not in _NOT_SHOWN and not key.startswith("x-")}
        fields = as_object(own.pop("properties", None))
        schema = _with_numeric_bounds(map_children(own, self.convert))
        if "properties" in given:
            schema = self._with_fields(schema, fields)
        if isinstance(reference := schema.pop("$ref", None), str):
            schema = {**self._inlined(reference), **schema}
        schema = self._merged(schema)
        return {"anyOf": [schema, _NULL]} if given.get("nullable") is True else schema

    def unfolded(self, schema: Schema) -> Schema:
        """Puts what a reference names in its place, at the top only."""
        reference = self._references.get(schema.get("$ref", ""))
        if reference is None or reference in self._open:
            return schema
        return {**self._target(reference), **{key: value for key, value in schema.items() if key != "$ref"}}

    def with_definitions(self, schema: Schema) -> Schema:
        definitions: dict[str, Schema] = {}
        pending = [schema]
        for each in pending:
            for local in (node["$ref"] for node in walk(each) if "$ref" in node):
                if (name := local.removeprefix("#/$defs/")) not in definitions:
                    definitions[name] = self._target(self._references[local])
                    pending.append(definitions[name])
        return {**schema, "$defs": definitions} if definitions else schema

    def _with_fields(self, schema: Schema, fields: Any) -> Schema:
        required = as_list(schema.pop("required", None))
        kept: dict[str, Schema] = {}
        for name, field in fields.items():
            if as_object(field).get("readOnly") is True:
                continue
            try:
                kept[name] = self.field(name, field)
            except Withheld:
                if name in required:
                    raise
                schema["additionalProperties"] = False
        required = [name for name in required if name in kept or name not in fields]
        return {**schema, "properties": kept, **({"required": required} if required else {})}

    def _merged(self, schema: Schema) -> Schema:
        """`allOf` is how a document says that one model extends another, and how 3.0 describes a reference."""
        parts = [self.unfolded(dict(as_object(part))) for part in as_list(schema.get("allOf"))]
        if not parts or (len(parts) > 1 and not all(map(_has_only_fields, parts))):
            return schema
        merged: Schema = {}
        for part in (*parts, {key: value for key, value in schema.items() if key != "allOf"}):
            fields = {**merged.get("properties", {}), **as_object(part.get("properties"))}
            required = [*dict.fromkeys([*merged.get("required", ()), *as_list(part.get("required"))])]
            merged |= part | ({"properties": fields} if fields else {}) | ({"required": required} if required else {})
        return merged

    def _inlined(self, reference: str) -> Schema:
        if reference not in self._open:
            target = self._target(reference)
            if not any(True for _ in islice(walk(target), _LARGEST_INLINED, None)):
                return target
        if reference not in self._names:
            local = "#/$defs/" + re.sub(r"[^\w-]", "_", reference.rpartition("/")[2], flags=re.ASCII)
            self._names[reference] = f"{local}_{len(self._names)}" if local in self._references else local
            self._references[self._names[reference]] = reference
        return {"$ref": self._names[reference]}

    def _target(self, reference: str) -> Schema:
        if reference not in self._converted:
            self._open.add(reference)
            try:
                self._converted[reference] = self.convert(as_object(self._document.target(reference)))
            except Withheld as reason:
                self._converted[reference] = reason
            finally:
                self._open.remove(reference)
        if isinstance(target := self._converted[reference], Withheld):
            raise Withheld(*target.args)
        return target


def without_null(schema: Schema) -> Schema:
    schema = {key: value for key, value in schema.items() if (key, value) != ("default", None)}
    if "null" in (types := as_list(schema.get("type"))) and len(types) == 2:
        return {**schema, "type": types[1 - types.index("null")]}
    for union in ("anyOf", "oneOf"):
        if _NULL in as_list(schema.get(union)):
            others = [option for option in schema.pop(union) if option != _NULL]
            return {**as_object(others[0]), **schema} if len(others) == 1 else {**schema, union: others}
    return schema


def _has_only_fields(schema: Schema) -> bool:
    return schema.get("type", "object") == "object" and schema.keys().isdisjoint(("$ref", "allOf", "anyOf", "oneOf"))


def _with_numeric_bounds(schema: Schema) -> Schema:
    """In 3.0 an exclusive bound is a flag beside the number."""
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if type(schema.get(flag)) is bool and schema.pop(flag) and bound in schema:
            schema[flag] = schema.pop(bound)
    return schema
