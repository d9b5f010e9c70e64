"""A form as a tree: each value, with its default and what the schema says of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

from ..values import Json
from .schema import Described

ABSENT: Any = object()
"""The value of a cell that a row does not have."""

_KINDS: dict[type, str] = {str: "text", int: "number", float: "number", bool: "boolean", list: "list"}


@dataclass(frozen=True)
class Field:
    path: str
    schema: Described
    value: Any
    start: Any

    @cached_property
    def kind(self) -> str:
        """`group`, `rows`, or what a single input takes."""
        schema, value = self.schema, self.value
        rows = [row for each in (value, self.start) for row in _as_list(each)]
        if (schema.item and schema.item.members is not None) or any(isinstance(row, dict) for row in rows):
            return "rows"
        if isinstance(value, dict) or (schema.members is not None and value in (None, ABSENT)):
            return "group"
        sample: object = value if self.start in (None, ABSENT) else self.start
        return schema.kind or _KINDS.get(type(sample), "any")

    @property
    def is_input(self) -> bool:
        return self.kind not in ("group", "rows")

    @property
    def is_open_group(self) -> bool:
        """It is written member by member. A group that is None is written whole."""
        return self.kind == "group" and self.value is not None

    @property
    def column(self) -> str:
        """The path that a cell shares with the same cell of every other row: `guests.N.name`."""
        return re.sub(r"(?<=\.)\d+(?=\.|$)", "N", self.path)

    @cached_property
    def members(self) -> dict[str, "Field"]:
        values, starts, schemas = _as_dict(self.value), _as_dict(self.start), self.schema.members or {}
        return {
            key: self._child(key, schemas.get(key), values.get(key, ABSENT), starts.get(key, ABSENT))
            for key in dict.fromkeys([*values, *schemas])
        }

    @cached_property
    def rows(self) -> list["Field"]:
        return [self.row(index, value) for index, value in enumerate(_as_list(self.value))]

    def row(self, index: int | str, value: Any = ABSENT) -> "Field":
        return self._child(index, self.schema.item, value, next(iter(_as_list(self.start)), ABSENT))

    def holding(self, value: Any) -> "Field":
        return replace(self, value=value)

    def walk(self) -> Iterator["Field"]:
        yield self
        for child in self.rows if self.kind == "rows" else self.members.values() if self.is_open_group else ():
            yield from child.walk()

    def inputs(self) -> Iterator["Field"]:
        return (field for field in self.walk() if field.is_input and field.value is not ABSENT)

    def find(self, path: str) -> "Field | None":
        return next((field for field in self.walk() if field.path == path != ""), None)

    def replaced(self, path: str, value: Any) -> Any:
        """This field's value, with another at a path inside it."""
        if path == self.path:
            return value
        if not f"{path}.".startswith(f"{self.path}.".removeprefix(".")) or self.is_input:
            return self.value
        if self.kind == "rows":
            return [row.replaced(path, value) for row in self.rows]
        members = {key: member.replaced(path, value) for key, member in self.members.items()}
        return {key: member for key, member in members.items() if member is not ABSENT}

    def _child(self, key: int | str, schema: Described | None, value: Any, start: Any) -> "Field":
        return Field(f"{self.path}.{key}" if self.path else str(key), schema or Described(), value, start)


def is_empty(value: object) -> bool:
    return value in (None, "", [], ABSENT)


def _as_list(value: object) -> list[Any]:
    return cast(list[Any], value) if isinstance(value, list) else []


def _as_dict(value: object) -> Json:
    return cast(Json, value) if isinstance(value, dict) else {}
