"""What a question shows of the record that a write concerns, and which changes to it ask again. It does no I/O."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from ..json_values import Json, as_object, is_same
from .catalog import Catalog
from .operations import Operation

_MAY_BE_RESET = "(not sent, so the app may reset it)"
_WHOLE = ""
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\S*")


def read_for(write: Operation, arguments: Json, catalog: Catalog) -> tuple[Operation, Json] | None:
    """Returns the GET of the record, and its arguments. For `POST /orders/{id}/refund` that is the order."""
    shape = write.route.shape
    is_one_record = shape.endswith("}")
    # The GET beside a create lists other records, and beside a filtered write it would not list the same ones.
    is_filtered = any(each.argument in arguments for each in write.in_query) or type(write.body_in(arguments)) is list
    read = catalog.read_of(shape) if is_one_record or not (write.method == "POST" or is_filtered) else None
    if read is None and write.in_path:
        read = catalog.read_of(shape[: shape.rindex("}") + 1])
    if read is None:
        return None
    given = {
        theirs.argument: arguments[ours.argument] for theirs, ours in zip(read.in_path, write.in_path, strict=False)
    }
    shared = {each.name: arguments[each.argument] for each in write.in_query if each.argument in arguments}
    given |= {each.argument: shared[each.name] for each in read.in_query if each.name in shared}
    return (read, given) if given.keys() >= set(read.schema.get("required", ())) else None


def preview_of(record: Any, write: Operation, arguments: Json, read: Operation) -> Any:
    is_update = read.route.shape == write.route.shape and write.method != "DELETE"
    written = _written(record, write, arguments) if is_update and as_object(record) else None
    return {"before": record, "after": {**record, **written}} if written else record


def changed_fields(seen: Any, now: Any, write: Operation, arguments: Json) -> set[str]:
    """Returns those that the call writes, among the fields in which two of its previews differ."""
    old, new = _record_in(seen), _record_in(now)
    if not (old and new):
        return set() if is_same(seen, now) else {_WHOLE}
    if acts_on_all(write):
        # A time such as `last_seen` moves on by itself.
        return {name for name in _differing(old, new, {*old, *new}) if not _TIME.fullmatch(str(new.get(name)))}
    return _differing(old, new, _written(new, write, arguments))


def acts_on_all(write: Operation) -> bool:
    """A delete, or an action that names no field as `POST /orders/{id}/refund` does, concerns the whole record."""
    return write.method == "DELETE" or write.body is None


def _record_in(preview: Any) -> Mapping[str, Any]:
    members = as_object(preview)
    return as_object(members["before"]) if set(members) == {"before", "after"} else members


def _written(record: Mapping[str, Any], write: Operation, arguments: Json) -> Json:
    replaced = write.body.fields if write.body and write.method == "PUT" else ()
    left_out = {name: _MAY_BE_RESET for name in replaced if record.get(name) not in (None, "", [])}
    return left_out | dict(as_object(write.body_in(arguments)))


def _differing(old: Any, new: Any, names: Collection[str]) -> set[str]:
    return {name for name in names if not is_same(old.get(name), new.get(name))}
