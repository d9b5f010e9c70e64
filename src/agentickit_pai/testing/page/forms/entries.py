"""Maps what the model gives for a field to a value that it can hold, or refuses it."""

import re
from typing import Any, cast

from .choices import as_text, find_choice, list_choices
from .dates import DATE_FORMATS, parse_date
from .fields import Field


class Refusal(Exception):
    def __init__(self, path: str, message: str) -> None:
        super().__init__(message)
        self.path = path
        self.message = message


def to_entry(field: Field, given: Any) -> Any:
    if field.kind == "any":
        return given
    if field.kind == "list":
        return _to_list(field, given)
    if given is None or (given == "" and field.kind != "text"):
        return _blank(field)
    return _choose(field, given) if field.kind == "choice" else _to_scalar(field.path, field.kind, given)


def _to_list(field: Field, given: Any) -> list[Any]:
    if not isinstance(given, list) and not find_choice(field, given):
        raise Refusal(field.path, "Expected a list.")
    items = cast(list[Any], given) if isinstance(given, list) else [given]
    if field.schema.choices:
        return list(dict.fromkeys(_choose(field, item) for item in items))
    described = field.schema.item
    kind = (described.kind if described else None) or "any"
    return [_to_scalar(field.path, kind, item) for item in items]


def _blank(field: Field) -> object:
    if field.schema.is_nullable or field.start is None or field.kind in ("number", "integer"):
        return None
    return False if field.kind == "boolean" else ""


def _choose(field: Field, given: object) -> Any:
    if found := find_choice(field, given):
        return found.value
    raise Refusal(field.path, f"Expected one of: {list_choices(field, given)}.")


def _to_scalar(path: str, kind: str, given: object) -> Any:
    text = as_text(given).strip() if isinstance(given, str | int | float) else ""
    if kind in DATE_FORMATS:
        if parsed := parse_date(kind, text):
            return parsed
        raise Refusal(path, f"Expected a real date or time, as {DATE_FORMATS[kind]}.")
    if kind == "text":
        if type(given) in (str, int, float):
            return as_text(given)
        raise Refusal(path, "Expected text.")
    if kind == "boolean":
        if answer := re.fullmatch("(?i)(true|yes|on|1)|false|no|off|0", text):
            return bool(answer[1])
        raise Refusal(path, "Expected true or false, without quotes.")
    return _to_number(path, kind, given, text) if kind in ("number", "integer") else given


def _to_number(path: str, kind: str, given: object, text: str) -> float:
    # "1,500" is another number in another country.
    if type(given) not in (int, float) and not re.fullmatch(r"-?\d+(\.\d+)?", text, re.ASCII):
        raise Refusal(path, "Expected a number.")
    if re.fullmatch(r"-?\d+(\.0+)?", text):
        return int(text.partition(".")[0])
    if kind == "integer":
        raise Refusal(path, "Expected a whole number.")
    return float(text)
