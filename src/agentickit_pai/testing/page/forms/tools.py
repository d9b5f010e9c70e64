"""A form, and the tools that `usePilotForm` gives the model for it."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, cast

from pydantic import TypeAdapter, ValidationError

from ..offers import State, Tool, call
from ..values import Json, Shape, as_json
from .fields import Field, is_empty
from .guide import field_paths, guide, list_paths, listed_paths
from .plan import Plan, plan_addition, plan_removal, plan_values
from .schema import describe
from .secrets import redact, without_secrets

_BLANKS: Json = {"string": "", "boolean": False, "array": []}
_ANY_VALUE: Json = {
    "anyOf": [
        *({"type": kind} for kind in ("string", "number", "boolean", "null", "object")),
        {"type": "array", "items": {}},
    ]
}
_ROW: Json = {"type": "object", "description": "The row's values.", "additionalProperties": True}
_INDEX: Json = {"type": "integer", "description": "The first row is 0."}


@dataclass
class Form:
    name: str
    values: Json
    """The fields as they are filled in now, valid or not. A change to them is the user's typing."""
    submitted: list[Any] = field(default_factory=list[Any])
    """Each submission that succeeded, as the form's type."""


class FormTools:
    def __init__(
        self,
        name: str,
        schema: Any,
        values: Mapping[str, Any],
        on_submit: Callable[[Any], object] | None,
        *,
        confirm_submit: bool,
        confirm_reset: bool,
        show_values: bool,
    ) -> None:
        shape = Shape.of(schema) if isinstance(schema, type) else Shape({})
        blank = _blank(shape.schema, shape.schema.get("$defs", {}))
        if not isinstance(blank, dict):
            raise TypeError(f'The form "{name}" needs a class with fields, such as a pydantic model, not {schema!r}.')
        blank = cast(Json, blank)
        if unknown := values.keys() - blank.keys():
            raise ValueError(f'The form "{name}" has no field "{min(unknown)}". Its fields: {", ".join(blank)}.')
        self._parse = shape.parse
        self._schema = describe(TypeAdapter[Any](schema).json_schema())
        self._start: Json = blank | as_json(values)
        self._on_submit = on_submit
        self._confirm_submit = confirm_submit
        self._confirm_reset = confirm_reset
        self._show_values = show_values
        self._written: set[str] = set()
        self.form = Form(name, deepcopy(self._start))

    def fields(self) -> list[str]:
        return listed_paths(self._root())

    def state(self) -> list[State]:
        name = "form" if self.form.name == "form" else f"{self.form.name}_form"
        return [State(name, without_secrets(self._root()), "")] if self._show_values else []

    def tools(self) -> list[Tool]:
        name, root = self.form.name, self._root()
        paths, lists = listed_paths(root), list_paths(root)
        hint = "Setting a list replaces all its rows. " if lists else ""
        available = f"{hint}Available fields: {', '.join(paths)}."
        title = "the form" if name == "form" else f"the {name} form"
        is_complete = paths and paths == field_paths(root)
        one = Shape.exactly(field={"type": "string", **({"enum": paths} if is_complete else {})}, value=_ANY_VALUE)
        told = "\n".join(["Values by field.", *guide(root)])
        several = Shape.exactly(values={"type": "object", "description": told, "additionalProperties": True})
        nothing, which = Shape.exactly(), {"type": "string", "enum": lists}
        tools = [
            self._filling(
                f"set_{name}_field",
                f"Fill in one field of {title}. {available}",
                one,
                lambda given: plan_values(self._root(), {given["field"]: given["value"]}),
                lambda given, plan: _outcome(given["field"], self._errors(plan, plan.written)),
            ),
            self._filling(
                f"set_{name}_fields",
                f"Fill in several fields of {title} at once. {available}",
                several,
                lambda given: plan_values(self._root(), given["values"]),
                self._report_several,
            ),
            Tool(
                f"submit_{name}", f"Submit {title} as it is filled in now.", nothing, self._submit, self._confirm_submit
            ),
            Tool(
                f"reset_{name}", f"Put {title} back to its starting values.", nothing, self._reset, self._confirm_reset
            ),
        ]
        for_rows = [
            self._filling(
                f"add_{name}_row",
                f"Add one row to a list in {title}, and keep the other rows.",
                Shape.exactly(list=which, row=_ROW),
                lambda given: plan_addition(self._root(), given["list"], given["row"]),
                self._report_addition,
            ),
            self._filling(
                f"remove_{name}_row",
                f"Remove one row from a list in {title}, and keep the other rows.",
                Shape.exactly(list=which, index=_INDEX),
                lambda given: plan_removal(self._root(), given["list"], given["index"]),
                lambda given, plan: _outcome(given["list"], self._errors(plan, [])),
            ),
        ]
        return [*tools, *for_rows] if lists else tools

    def _root(self) -> Field:
        return Field("", self._schema, as_json(self.form.values), self._start)

    def _filling(
        self,
        name: str,
        description: str,
        takes: Shape,
        planned: Callable[[Json], Plan],
        report: Callable[[Json, Plan], Json],
    ) -> Tool:
        def asks(given: Json) -> bool:
            """The user's typing is any text that is neither a default nor the model's."""
            root = self._root()
            lost = _texts(root) - _texts(planned(given).root)
            return bool(lost.keys() - self._written - _texts(root.holding(self._start)).keys())

        async def run(given: Json) -> Json:
            plan = planned(given)
            self._written |= _texts(plan.root).keys() - _texts(self._root()).keys()
            self.form.values.update(plan.root.value)
            return report(given, plan)

        return Tool(name, description, takes, run, asks=asks)

    def _report_several(self, _: Json, plan: Plan) -> Json:
        paths = {"written": list(plan.written), "skipped": [path for path, _ in plan.refused]}
        errors = self._errors(plan, plan.written)
        return {"ok": False, **paths, "errors": errors} if errors else {"ok": True, **paths}

    def _report_addition(self, given: Json, plan: Plan) -> Json:
        if plan.refused or not (rows := plan.root.find(given["list"])):
            return _outcome(given["list"], self._errors(plan, []))
        # The cells that are still empty are the user's to fill in, and are no error yet.
        row = rows.rows[-1]
        return _outcome(row.path, self._errors(plan, [cell.path for cell in row.inputs() if not is_empty(cell.value)]))

    def _errors(self, plan: Plan, validated: Sequence[str]) -> dict[str, str]:
        errors = {refusal.path: refusal.message for _, refusal in plan.refused}
        invalid = self._invalid()
        for path in validated:
            errors |= {at: message for at, message in invalid.items() if f"{at}.".startswith(f"{path}.")}
        return errors

    async def _submit(self, _: Json) -> Json:
        if invalid := self._invalid():
            return {"success": False, "message": _sentence(invalid)}
        root = self._root()
        submission = self._parse(as_json(self.form.values))
        try:
            if self._on_submit:
                await call(self._on_submit, submission)
        except AssertionError:
            raise
        except Exception as error:
            return {"success": False, "message": redact(root, str(error)) or "The form's submit handler failed."}
        self.form.submitted.append(submission)
        return {"success": True}

    async def _reset(self, _: Json) -> None:
        self.form.values = deepcopy(self._start)

    def _invalid(self) -> dict[str, str]:
        """The first message for each field, as a form shows it."""
        messages: dict[str, str] = {}
        try:
            self._parse(as_json(self.form.values))
        except ValidationError as error:
            root = self._root()
            for issue in error.errors():
                path = ".".join(map(str, issue["loc"])) or "root"
                messages.setdefault(path, redact(root, issue["msg"].removeprefix("Value error, ")))
        return messages


def _blank(schema: Json, definitions: Json) -> Any:
    """What an input holds before anyone has typed in it."""
    if "default" in schema:
        return schema["default"]
    if "$ref" in schema:
        return _blank(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "properties" in schema:
        return {name: _blank(member, definitions) for name, member in schema["properties"].items()}
    return deepcopy(_BLANKS.get(str(schema.get("type"))))


def _texts(root: Field) -> Counter[str]:
    """By column, so that a text is the same after its row has moved."""
    texts: Counter[str] = Counter()
    for each in root.inputs():
        value: Any = each.value
        if not (each.schema.choices or isinstance(value, bool) or is_empty(value)):
            items = cast(list[Any], value) if isinstance(value, list) else [value]
            texts.update(f"{each.column} {json.dumps(item)}" for item in items)
    return texts


def _outcome(path: str, errors: Mapping[str, str]) -> Json:
    message = errors.get(path) or _sentence(errors)
    return {"ok": False, "field": path, "message": message} if message else {"ok": True, "field": path}


def _sentence(messages: Mapping[str, str]) -> str:
    return "; ".join(f"{path}: {message}" for path, message in messages.items())
