"""What the model is told about a form's fields."""

import re
from collections.abc import Iterator

from .choices import as_text, list_choices, shorten, words
from .dates import DATE_FORMATS
from .fields import ABSENT, Field

_MOST_PATHS = 200
_LONGEST_TEXT = 120
_NAMES = {"boolean": "true or false", "any": "any value"}


def field_paths(root: Field) -> list[str]:
    """The paths that can be written now: single values, whole lists, and the cells of their rows."""
    return [field.path for field in _listed(root)]


def listed_paths(root: Field) -> list[str]:
    """A form that has too many paths to list names only the first and the last row of each list."""
    fields = _listed(root)
    if len(fields) <= _MOST_PATHS:
        return [field.path for field in fields]
    ends = {path for order in (fields, fields[::-1]) for path in {each.column: each.path for each in order}.values()}
    return [field.path for field in fields if field.path in ends][:_MOST_PATHS]


def list_paths(root: Field) -> list[str]:
    return [field.path for field in _listed(root) if field.kind == "rows"][:_MOST_PATHS]


def guide(root: Field) -> list[str]:
    """A line for each field, and for each column of a list."""
    return list(_lines(root))[:_MOST_PATHS]


def _listed(root: Field) -> list[Field]:
    return [
        field for field in root.walk() if not (field.is_open_group or field.schema.is_locked or field.value is ABSENT)
    ]


def _lines(field: Field) -> Iterator[str]:
    schema = field.schema
    if schema.is_locked:
        return
    if field.kind == "group":
        for member in field.members.values():
            yield from _lines(member)
        return
    key = field.path.rpartition(".")[2]
    label = schema.label or key
    is_the_key = words(label).replace(" ", "") == re.sub("[ -]", "", words(key))
    name = field.path if is_the_key else f"{field.path} ({shorten(label, _LONGEST_TEXT)})"
    if field.kind == "rows":
        yield f"{name}: list of rows"
        yield from _lines(field.row("N", field.rows[0].value if field.rows else ABSENT))
    else:
        description = f". {shorten(schema.description, _LONGEST_TEXT)}" if schema.description else ""
        yield f"{name}: {_takes(field)}{description}"


def _takes(field: Field) -> str:
    kind, schema = field.kind, field.schema
    if choices := list_choices(field):
        return f"{'list, any' if kind == 'list' else 'one'} of {choices}"
    limits = {"at least {}": schema.minimum, "at most {}": schema.maximum, "at most {} characters": schema.max_length}
    told = [text.format(as_text(limit)) for text, limit in limits.items() if limit is not None]
    return ", ".join([DATE_FORMATS.get(kind) or schema.format or _NAMES.get(kind, kind), *told])
