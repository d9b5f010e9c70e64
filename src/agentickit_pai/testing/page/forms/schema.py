"""What a form's JSON Schema says of each field, with references followed and alternatives merged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, cast

from ..values import Json

_KINDS = {"string": "text", "number": "number", "integer": "integer", "boolean": "boolean", "array": "list"}
_DATES = {"date": "date", "time": "time", "date-time": "datetime"}
_FORMATS = {"email": "email", "uri": "URL", "uuid": "UUID"}


@dataclass(frozen=True)
class Choice:
    value: Any
    label: str = ""


@dataclass(frozen=True)
class Described:
    kind: str | None = None
    label: str | None = None
    description: str | None = None
    format: str | None = None
    choices: Sequence[Choice] | None = None
    """Of a `choice`, or of a `list`'s items."""
    minimum: float | None = None
    maximum: float | None = None
    max_length: int | None = None
    is_locked: bool | None = None
    is_secret: bool | None = None
    is_nullable: bool | None = None
    members: Mapping[str, "Described"] | None = None
    item: "Described | None" = None


def describe(root: Json) -> Described:
    def read(given: object, open_references: tuple[str, ...]) -> Described:
        schema = cast(Json, given) if isinstance(given, dict) else {}
        inherited = Described()
        if (reference := schema.get("$ref")) and reference not in open_references:
            target = read(root["$defs"][reference.rpartition("/")[2]], (*open_references, reference))
            # A class's name and docstring are not about the field that has its type.
            inherited = replace(target, label=None, description=None)
        if alternatives := schema.get("anyOf") or schema.get("oneOf"):
            others = [read(each, open_references) for each in alternatives if each.get("type") != "null"]
            inherited = replace(_either(others), is_nullable=len(others) < len(alternatives) or None)
        item = read(schema["items"], open_references) if "items" in schema else None
        members = {key: read(each, open_references) for key, each in schema.get("properties", {}).items()}
        own = replace(_own(schema, item), members=members if "properties" in schema else None)
        said = {each.name: value for each in fields(own) if (value := getattr(own, each.name)) is not None}
        return replace(inherited, **said)

    return read(root, ())


def _own(schema: Json, item: Described | None) -> Described:
    kind, form = str(schema.get("type")), str(schema.get("format"))
    values: list[Any] = [] if kind == "boolean" else schema.get("enum", [schema["const"]] if "const" in schema else [])
    label = schema.get("title", "") if len(values) == 1 else ""
    choices = [Choice(value, label) for value in values if value is not None]
    return Described(
        kind="choice" if choices else _DATES.get(form) or _KINDS.get(kind),
        label=schema.get("title"),
        description=schema.get("description"),
        format=_FORMATS.get(form),
        choices=choices or (item.choices if item else None),
        minimum=schema.get("minimum"),
        maximum=schema.get("maximum"),
        max_length=schema.get("maxLength"),
        is_locked=schema.get("readOnly"),
        is_secret=schema.get("writeOnly") or form == "password" or None,
        is_nullable=None in values or None,
        item=item,
    )


def _either(alternatives: Sequence[Described]) -> Described:
    # An optional field is often written as "this, or the empty text".
    filled = [each for each in alternatives if [choice.value for choice in each.choices or ()] != [""]]
    if len(filled) == 1:
        return replace(filled[0], label=None)
    groups = [each.members for each in alternatives if each.members is not None]
    keys = dict.fromkeys(key for members in groups for key in members)
    are_choices = bool(alternatives) and all(each.kind == "choice" for each in alternatives)
    return Described(
        kind="choice" if are_choices else None,
        choices=[choice for each in alternatives for choice in each.choices or ()] if are_choices else None,
        is_secret=any(each.is_secret for each in alternatives) or None,
        members={key: _either([each[key] for each in groups if key in each]) for key in keys} if groups else None,
    )
