"""One operation of a document, read into what its tool needs."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..json_values import Json, as_object
from ..schemas.page import SchemaError, check_schema
from ..schemas.tree import Schema
from .document import Document, LeftOut, as_list
from .paths import Route
from .schemas import Schemas, Withheld, without_null
from .wording import advice_for, simplified

BODY = "body"
FORM = "application/x-www-form-urlencoded"
DRAFT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
STREAMS = re.compile(r"event-stream|ndjson|jsonl|json-seq|x-mixed-replace")

_JSON = re.compile(r"application/([\w.-]+\+)?json\b|\*/\*")
# Anthropic refuses a whole request over one argument with another name.
_ARGUMENT = re.compile(r"[A-Za-z0-9_.-]{1,64}")


@dataclass(frozen=True)
class Parameter:
    name: str
    argument: str
    """This is what the model calls it."""
    style: str
    explodes: bool


@dataclass(frozen=True)
class Body:
    media_type: str
    is_required: bool
    is_spread: bool
    """Its fields stand beside the parameters, and not under `body`."""
    fields: Sequence[str]
    advice: str


@dataclass(frozen=True, kw_only=True)
class Operation:
    method: str
    route: Route
    in_path: Sequence[Parameter]
    in_query: Sequence[Parameter]
    headers: frozenset[str]
    body: Body | None
    schema: Schema
    """This is the schema of the tool's arguments."""

    def body_in(self, arguments: Json) -> Any:
        if self.body and self.body.is_spread:
            parameters = {each.argument for each in (*self.in_path, *self.in_query)}
            return {name: value for name, value in arguments.items() if name not in parameters}
        return arguments.get(BODY) if self.body else None


def read_operation(document: Document, schemas: Schemas, method: str, route: Route, fields: Json) -> Operation:
    """Raises `LeftOut` if it cannot be a tool."""
    if method in ("HEAD", "OPTIONS", "TRACE"):
        raise LeftOut("reads and changes nothing")
    if _streams(document, fields):
        raise LeftOut("streams its response")
    declared = {
        (str(each.get("in")), str(each.get("name"))): each for each in map(document.resolve, fields["parameters"])
    }
    for place, name in declared:
        if place not in ("path", "query", "header", "cookie"):
            raise LeftOut(f"has a parameter in {place!r}, which is not path, query, header or cookie: {name}")
    arguments = _Arguments(schemas, method)
    try:
        in_path = [arguments.add_path(name, declared.get(("path", name), {})) for name in dict.fromkeys(route.names)]
        in_query = [arguments.add_query(name, each) for (place, name), each in declared.items() if place == "query"]
        body = arguments.add_body(document.resolve(fields.get("requestBody")))
        schema = simplified(schemas.with_definitions(arguments.schema()))
        check_schema({**schema, **DRAFT})
    except SchemaError as error:
        raise LeftOut(f"has a schema that cannot be used, at {error.path.lstrip('.')}: {error.message[:-1]}") from error
    return Operation(
        method=method,
        route=route,
        in_path=in_path,
        in_query=[each for each in in_query if each],
        headers=frozenset(name.lower() for place, name in declared if place == "header"),
        body=body,
        schema=schema,
    )


class _Arguments:
    """It gathers an operation's parameters and its body's fields into one schema."""

    def __init__(self, schemas: Schemas, method: str) -> None:
        self._schemas = schemas
        self._method = method
        self._properties: dict[str, Schema] = {}
        self._required: list[str] = []
        self._rest: Schema = {"additionalProperties": False}

    def schema(self) -> Schema:
        required = {"required": self._required} if self._required else {}
        return {"type": "object", "properties": self._properties, **required, **self._rest}

    def add_path(self, name: str, declared: Mapping[str, Any]) -> Parameter:
        schema = self._schema_of(name, declared) or {"type": "string"}
        if declared.get("style", "simple") != "simple" or schema.get("type") in ("array", "object"):
            raise LeftOut(f"has a path parameter that is no plain value: {name}")
        return Parameter(name, self._add(name, schema, is_required=True), "simple", explodes=False)

    def add_query(self, name: str, declared: Mapping[str, Any]) -> Parameter | None:
        is_required = declared.get("required") is True
        try:
            schema = self._schema_of(name, declared)
        except Withheld:
            if is_required:
                raise
            return None
        style = "json" if "content" in declared else str(declared.get("style", "form"))
        if schema.get("type") == "array" and self._method != "GET":
            # An empty list cannot be written in a query, and a write with no filter may reach every record.
            schema = {"minItems": 1, **schema}
        if schema.get("type") == "object" and style == "form":
            # Each key becomes a parameter of its own.
            schema = {**schema, "additionalProperties": False}
        argument = self._add(name, schema, is_required=is_required)
        return Parameter(name, argument, style, explodes=declared.get("explode", style == "form") is True)

    def add_body(self, declared: Mapping[str, Any]) -> Body | None:
        if not (content := as_object(declared.get("content"))):
            return None
        media_type = _media_type_among(content)
        is_required = declared.get("required") is True
        whole = self._schemas.convert(as_object(as_object(content[media_type]).get("schema")))
        schema = self._schemas.unfolded(without_null(whole))
        fields = as_object(schema.get("properties"))
        is_spread = (
            "properties" in schema
            and schema.keys().isdisjoint(("allOf", "anyOf", "oneOf"))
            and all(_ARGUMENT.fullmatch(name) and name not in self._properties for name in fields)
        )
        if self._method == "PATCH":
            # A model that sees a default sends it, and so overwrites what the user did not mention.
            fields = {name: _without(field, ("default",)) for name, field in fields.items()}
        if is_spread:
            self._properties |= fields
            self._required += as_list(schema.get("required")) if is_required else ()
            self._rest["additionalProperties"] = schema.get("additionalProperties", False)
        elif BODY in self._properties:
            raise LeftOut(f"has both a body and a parameter named {BODY}")
        else:
            self._add(BODY, {**schema, "properties": fields} if fields else schema, is_required=is_required)
        sent_as = "application/json" if media_type == "*/*" else media_type
        return Body(sent_as, is_required, is_spread, [*fields], advice_for(self._method, schema))

    def _schema_of(self, name: str, declared: Mapping[str, Any]) -> Schema:
        holder = next(iter(as_object(declared.get("content")).values()), declared)
        schema = without_null(self._schemas.field(name, as_object(holder).get("schema")))
        description = declared.get("description")
        return {**schema, "description": description} if description and isinstance(description, str) else schema

    def _add(self, name: str, schema: Schema, *, is_required: bool) -> str:
        argument = name if _ARGUMENT.fullmatch(name) else "_".join(_ARGUMENT.findall(name))[:60] or "value"
        while argument in self._properties:
            argument += "_"
        self._properties[argument] = schema
        if is_required:
            self._required.append(argument)
        return argument


def _media_type_among(content: Mapping[str, Any]) -> str:
    for media_type in (*filter(_JSON.match, content), *(each for each in content if each.startswith(FORM))):
        return media_type
    if any(each.startswith(("multipart/", "image/", "application/octet-stream")) for each in content):
        raise LeftOut("uploads a file")
    raise LeftOut(f"takes {', '.join(content)}, and not JSON or a form")


def _streams(document: Document, fields: Json) -> bool:
    successes = [each for status, each in as_object(fields.get("responses")).items() if status.startswith("2")]
    return any(STREAMS.search(kind) for each in successes for kind in as_object(document.resolve(each).get("content")))


def _without(schema: Schema, keys: Container[str]) -> Schema:
    return {key: value for key, value in schema.items() if key not in keys}
