"""What a question shows of the record that a write concerns, and which changes to it ask again. It does no I/O."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ..json_values import Json, as_object, is_same
from .catalog import Catalog
from .operations import Operation

_LEFT_OUT = "Not sent, so the app may reset"
_NAMING_FIELDS = 4
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\S*")

Field = tuple[str, ...]
"""These are the keys that lead to a value."""


class _Relation(Enum):
    UPDATES = auto()
    ACTS_ON = auto()
    """It deletes the record, or does something such as `POST /orders/{id}/refund`."""
    BELONGS_TO = auto()
    """It concerns something within the record, such as a line of an order."""


@dataclass(frozen=True)
class Subject:
    """The record that one call of a write concerns."""

    read: Operation
    read_arguments: Json
    may_be_new: bool
    _relation: _Relation
    _write: Operation
    _values: Mapping[str, Any]

    def preview(self, record: Any) -> Any:
        if self._relation is _Relation.BELONGS_TO:
            # A few fields tell which record it is, and all of them would push the call's own values out of sight.
            plain = [(name, value) for name, value in as_object(record).items() if type(value) in (str, int)]
            return {"belongs_to": dict(plain[:_NAMING_FIELDS])} if plain else None
        if not self._is_change_of(as_object(record)):
            return record
        remark = {_LEFT_OUT: ", ".join(names)} if (names := self._left_out(record)) else {}
        return {"before": record, "after": {**record, **self._values, **remark}}

    def written(self, preview: Any) -> set[Field] | None:
        """Returns the fields of a preview that must not change before the call runs, or None for all of them."""
        if self._relation is _Relation.BELONGS_TO:
            return set()
        record = as_object(as_object(preview).get("before"))
        if not self._is_change_of(record):
            return None
        return {("before", name) for name in (*self._values, *self._left_out(record))}

    def _is_change_of(self, record: Mapping[str, Any]) -> bool:
        """A body may set `customer_id` where the record has `customer`. Then we cannot say what it changes."""
        return self._relation is _Relation.UPDATES and bool(self._values) and self._values.keys() <= record.keys()

    def _left_out(self, record: Mapping[str, Any]) -> list[str]:
        replaced = self._write.body.fields if self._write.body and self._write.method == "PUT" else ()
        return [name for name in replaced if name not in self._values and record.get(name) not in (None, "", [])]


def subject_of(write: Operation, arguments: Json, catalog: Catalog) -> Subject | None:
    if not (found := _read_for(write, arguments, catalog)):
        return None
    read, relation = found
    in_path = zip(read.in_path, write.in_path, strict=False)
    given = {theirs.argument: arguments[ours.argument] for theirs, ours in in_path}
    shared = {each.name: arguments[each.argument] for each in write.in_query if each.argument in arguments}
    given |= {each.argument: shared[each.name] for each in read.in_query if each.name in shared}
    if not given.keys() >= set(read.schema.get("required", ())):
        return None
    # Where no POST makes such records, a PUT is what does.
    has_create = catalog.routes.has("POST", write.route.shape.rpartition("/")[0])
    may_be_new = write.method == "PUT" and relation is _Relation.UPDATES and not has_create
    return Subject(read, given, may_be_new, relation, write, as_object(write.body_in(arguments)))


def _read_for(write: Operation, arguments: Json, catalog: Catalog) -> tuple[Operation, _Relation] | None:
    shape = write.route.shape
    # The GET beside a create lists other records, and beside a filtered write it would not list the same ones.
    is_filtered = any(each.argument in arguments for each in write.in_query) or type(write.body_in(arguments)) is list
    if (shape.endswith("}") or not (write.method == "POST" or is_filtered)) and (read := catalog.read_of(shape)):
        return read, _Relation.ACTS_ON if write.method == "DELETE" else _Relation.UPDATES
    for placeholder in reversed([*re.finditer(r"\{\}", shape)]):
        if read := catalog.read_of(shape[: placeholder.end()]):
            is_within = "{}" in shape[placeholder.end() :] or catalog.routes.has("GET", shape)
            return read, _Relation.BELONGS_TO if is_within else _Relation.ACTS_ON
    return None


def differences(seen: Any, now: Any, place: Field = ()) -> Iterator[Field]:
    old, new = as_object(seen), as_object(now)
    if old and new:
        for name in {*old, *new}:
            yield from differences(old.get(name), new.get(name), (*place, name))
    elif not is_same(seen, now):
        yield place


def is_time_at(preview: Any, field: Field) -> bool:
    for name in field:
        preview = as_object(preview).get(name)
    return isinstance(preview, str) and bool(_TIME.fullmatch(preview))
