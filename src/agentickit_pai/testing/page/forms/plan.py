"""Decides what a call would change, and what it may not. It changes nothing itself."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from ..values import Json
from .entries import Refusal, to_entry
from .fields import ABSENT, Field
from .guide import field_paths

_LOCKED = "This field is read-only or disabled."
_MOST_NAMED = 30


@dataclass(frozen=True)
class Plan:
    """What a call makes of a form."""

    root: Field
    written: Sequence[str] = ()
    refused: Sequence[tuple[str, Refusal]] = ()
    """By the path that the model named. The refusal's own may be inside that."""

    def then(self, path: str, field: Field | None, change: Callable[[Field], Any]) -> "Plan":
        try:
            if field is None:
                raise _no_such_field(path, field_paths(self.root))
            if field.schema.is_locked:
                raise Refusal(path, _LOCKED)
            value = change(field)
        except Refusal as refusal:
            return Plan(self.root, self.written, [*self.refused, (path, refusal)])
        return Plan(self.root.holding(self.root.replaced(path, value)), [*self.written, path], self.refused)


def plan_values(root: Field, values: Mapping[str, Any]) -> Plan:
    def write(plan: Plan, path: str, given: Any) -> Plan:
        field = plan.root.find(path)
        if field and not field.is_open_group:
            return plan.then(path, field, lambda field: _filled(field, given))
        if not isinstance(given, dict):
            return plan.then(path, None, lambda _: None)
        # A group is written member by member, so the members that are not named keep their values.
        for key, member in cast(Json, given).items():
            plan = write(plan, f"{path}.{key}", member)
        return plan

    plan = Plan(root)
    for path, given in values.items():
        plan = write(plan, path, given)
    return plan


def plan_addition(root: Field, path: str, given: Json) -> Plan:
    def add(field: Field) -> list[Any]:
        return [*(row.value for row in field.rows), _filled(field.row(len(field.rows)), given)]

    return Plan(root).then(path, _list_at(root, path), add)


def plan_removal(root: Field, path: str, index: int) -> Plan:
    def remove(field: Field) -> list[Any]:
        if not 0 <= index < len(field.rows):
            raise Refusal(path, "The list has no such row. Rows count from 0.")
        return [row.value for at, row in enumerate(field.rows) if at != index]

    return Plan(root).then(path, _list_at(root, path), remove)


def _list_at(root: Field, path: str) -> Field | None:
    return field if (field := root.find(path)) and field.kind == "rows" else None


def _no_such_field(path: str, known: Sequence[str]) -> Refusal:
    named = [*known[:_MOST_NAMED], *(["…"] if len(known) > _MOST_NAMED else [])]
    return Refusal(path, f"The form has no such field to fill in. Use: {', '.join(named)}.")


def _filled(field: Field, given: Any) -> Any:
    """The field's value once it holds what the model gave."""
    # A row may be given back as it is, with the cells that cannot be changed.
    if type(given) is type(field.value) and given == field.value:
        return field.value
    if field.schema.is_locked:
        raise Refusal(field.path, _LOCKED)
    if field.kind == "rows":
        return list(_filled_rows(field, given))
    return _filled_group(field, given) if field.kind == "group" else to_entry(field, given)


def _filled_group(group: Field, given: Any) -> Any:
    if group.schema.members is None and isinstance(given, dict):
        return cast(Json, given)
    if given is None and group.schema.is_nullable:
        return None
    keys = [key for key, member in group.members.items() if not member.schema.is_locked]
    # "Ann" for a row that has only a name can mean nothing else.
    if len(keys) == 1 and group.members[keys[0]].is_input and isinstance(given, str | int | float):
        given = {keys[0]: given}
    if not isinstance(given, dict):
        raise Refusal(group.path, f"Expected an object with: {', '.join(keys)}.")
    values = {key: member.value for key, member in group.members.items() if member.value is not ABSENT}
    for key, value in cast(Json, given).items():
        if key not in group.members:
            raise _no_such_field(f"{group.path}.{key}", keys)
        values[key] = _filled(group.members[key], value)
    return values


def _filled_rows(field: Field, given: Any) -> Iterator[Any]:
    if not isinstance(given, list):
        raise Refusal(field.path, "Expected a list.")
    items, left = cast(list[Any], given), dict(enumerate(field.rows))

    def take(at: int, item: Any) -> Field | None:
        """A row that the model repeats is that row, with the cells that it did not name, such as an id."""
        for index in [at, *left]:
            with suppress(Refusal):
                if index in left and item != {} and _filled(left[index], item) == left[index].value:
                    return left.pop(index)
        return None

    kept = [take(at, item) for at, item in enumerate(items)]
    for at, (row, item) in enumerate(zip(kept, items, strict=True)):
        is_edited = len(items) == len(field.rows) and at in left
        yield row.value if row else _filled(left[at] if is_edited else field.row(at), item)
