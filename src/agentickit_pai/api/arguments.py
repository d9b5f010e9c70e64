"""A call's arguments: whether they fit their operation, and the request that they make. It does no I/O."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast
from urllib.parse import quote, urlencode

import jsonschema_rs

from ..json_values import Json, as_object
from ..redaction.masking import MASK, MASK_IS_NO_VALUE
from ..schemas.tree import Schema, without_patterns
from .document import as_list
from .operations import BODY, DRAFT, FORM, Operation, Parameter
from .paths import Routes, is_one_segment

_SEPARATORS = {"spaceDelimited": " ", "pipeDelimited": "|"}


class Unsendable(ValueError):
    """The message tells the model which argument cannot be sent."""


@dataclass(frozen=True)
class ApiRequest:
    method: str
    path: str
    """It is percent-encoded, as the query is."""
    query: str = ""
    content: bytes | None = None
    media_type: str | None = None
    header_names: frozenset[str] = frozenset()
    """The operation declares these. Their values come from the chat request, and never from the model."""


class ArgumentRules:
    def __init__(self, operation: Operation) -> None:
        self._operation = operation

    @cached_property
    def schema(self) -> Schema:
        """Patterns are left to the app, since it alone knows their dialect."""
        return {**without_patterns(self._operation.schema, lambda _: True), **DRAFT}

    def accepts(self, arguments: Json) -> bool:
        return self._validators["#"].is_valid(arguments)

    def repaired(self, arguments: Json) -> Json:
        """Models write `"3"` for 3, 5.5 for `"5.5"`, and null for what they leave out. A valid value stays as it is."""
        repaired = dict(arguments)
        for name, value in arguments.items():
            validator = self._validators.get(f"#/properties/{name}")
            if validator is None or validator.is_valid(value):
                continue
            if value is None and name not in self.schema.get("required", ()):
                del repaired[name]
            elif type(value) in (int, float) and validator.is_valid(str(value)):
                repaired[name] = str(value)
            elif isinstance(value, str):
                with suppress(ValueError, RecursionError):
                    if (parsed := json.loads(value)) is not None and validator.is_valid(parsed):
                        repaired[name] = parsed
        return repaired

    @cached_property
    def _validators(self) -> jsonschema_rs.ValidatorMap:
        return jsonschema_rs.validator_map_for(self.schema, offline=True, validate_formats=False)


def path_for(operation: Operation, arguments: Json) -> str:
    """Any arguments give a path, but only those that `request_for` takes give one that may be called."""
    values = _path_values(operation, arguments)
    return operation.route.filled({name: quote(value, safe="", errors="replace") for name, value in values.items()})


def request_for(operation: Operation, arguments: Json, routes: Routes) -> ApiRequest:
    if MASK in str(arguments):
        raise Unsendable(MASK_IS_NO_VALUE)
    route, values = operation.route, _path_values(operation, arguments)
    path = route.filled(values)
    is_in_place = all(map(is_one_segment, values.values())) and route.values_in(path) == values
    if not (is_in_place and routes.is_only_for(route, operation.method, path)):
        names = " or ".join(each.argument for each in operation.in_path)
        raise Unsendable(f"That value of {names} would make the path of something else. Give the id of one record.")
    query = [pair for each in operation.in_query for pair in _pairs(each, arguments.get(each.argument))]
    try:
        content = _content(operation, arguments)
        media_type = operation.body.media_type if operation.body and content is not None else None
        return ApiRequest(
            operation.method, path_for(operation, arguments), urlencode(query), content, media_type, operation.headers
        )
    except ValueError as error:
        raise Unsendable("An argument holds a number or a character that cannot be sent.") from error


def _path_values(operation: Operation, arguments: Json) -> dict[str, str]:
    return {each.name: _text(arguments[each.argument]) for each in operation.in_path if each.argument in arguments}


def _content(operation: Operation, arguments: Json) -> bytes | None:
    body, value = operation.body, operation.body_in(arguments)
    if body is None or not (body.is_required or (value if body.is_spread else BODY in arguments)):
        return None
    if body.media_type.startswith(FORM):
        fields = as_object(value).items()
        return urlencode([(name, _text(item)) for name, field in fields for item in _items(field)]).encode()
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode()


def _pairs(parameter: Parameter, value: Any) -> Iterator[tuple[str, str]]:
    name, members, is_object = parameter.name, as_object(value), type(value) is dict
    if value is None:
        return
    if parameter.style == "json":
        yield name, json.dumps(value, ensure_ascii=False)
    elif is_object and (parameter.explodes or parameter.style == "deepObject"):
        for key, member in members.items():
            whole_key = f"{name}[{key}]" if parameter.style == "deepObject" else key
            yield from ((whole_key, _text(item)) for item in _items(member) if item is not None)
    elif parameter.explodes or type(value) not in (list, dict):
        yield from ((name, _text(item)) for item in _items(value))
    elif texts := [_text(item) for item in (*as_list(value), *(part for pair in members.items() for part in pair))]:
        separator = _SEPARATORS.get(parameter.style, ",")
        if any(separator in text for text in texts):
            raise Unsendable(f"A value in {parameter.argument} cannot hold {separator!r}, which separates them.")
        yield name, separator.join(texts)


def _items(value: Any) -> list[Any]:
    return cast(list[Any], value) if type(value) is list else [value]


def _text(value: Any) -> str:
    if isinstance(value, str) or value is None:
        return value or ""
    # JSON Schema takes 3.0 for an integer, and a route does not.
    return json.dumps(int(value) if type(value) is float and value.is_integer() else value, ensure_ascii=False)
