"""How an operation reads to the model. A small one fills in whatever it is shown, and copies `anyOf` into its call."""

from ..json_values import as_object
from ..schemas.tree import Schema, map_children
from .document import as_list

_ADVICE = {
    "PATCH": "Give only the fields that the user wants changed, and leave out the others.",
    "POST": "Leave out each optional field that the user did not give.",
    "PUT": "It replaces the record, so also give the fields that stay as they are.",
}
_NULL = {"type": "null"}


def advice_for(method: str, body: Schema) -> str:
    """Says what to do about optional fields. It is for the tool's description, since Ollama drops a schema's own."""
    has_optional = not as_object(body.get("properties")).keys() <= set(as_list(body.get("required")))
    return _ADVICE.get(method, "") if has_optional else ""


def simplified(schema: Schema) -> Schema:
    """Returns a schema that accepts the same values, with a list of types in place of a union with null."""
    schema = {
        key: value for key, value in map_children(schema, simplified).items() if (key, value) != ("default", None)
    }
    for union in ("anyOf", "oneOf"):
        options = as_list(schema.get(union))
        others = [dict(as_object(option)) for option in options if option != _NULL]
        rest = {key: value for key, value in schema.items() if key != union}
        if len(others) == 1 and _is_plain(only := others[0]) and rest.keys() <= {"description", "default"}:
            return {**(_or_null(only) if _NULL in options else only), **rest}
    return schema


def _is_plain(schema: Schema) -> bool:
    """A schema with one of these keywords could still refuse null once its type allows it."""
    return type(schema.get("type")) is str and schema.keys().isdisjoint(
        ("$ref", "allOf", "anyOf", "oneOf", "not", "if", "const")
    )


def _or_null(schema: Schema) -> Schema:
    choices = {"enum": [*schema["enum"], None]} if None not in schema.get("enum", [None]) else {}
    return {**schema, "type": [schema["type"], "null"], **choices}
