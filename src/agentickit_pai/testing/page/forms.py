"""A form, and the four tools that `usePilotForm` gives the model for it."""

import re
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, cast

from pydantic import ValidationError

from .offers import Tool, call
from .values import Json, Shape, as_json

_BLANKS: Json = {"string": "", "boolean": False, "array": []}
_ANY_VALUE: Json = {
    "anyOf": [
        *({"type": kind} for kind in ("string", "number", "boolean", "null", "object")),
        {"type": "array", "items": {}},
    ]
}
_VALUES: Json = {"type": "object", "description": "Values by field.", "additionalProperties": True}


@dataclass
class Form:
    name: str
    values: Json
    """The fields as they are filled in now, valid or not."""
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
    ) -> None:
        shape = Shape.of(schema) if isinstance(schema, type) else Shape({})
        blank = _blank(shape.schema, shape.schema.get("$defs", {}))
        if not _is_group(blank):
            raise TypeError(f'The form "{name}" needs a class with fields, such as a pydantic model, not {schema!r}.')
        if unknown := values.keys() - blank.keys():
            raise ValueError(f'The form "{name}" has no field "{min(unknown)}". Its fields: {", ".join(blank)}.')
        self._parse = shape.parse
        self._start: Json = blank | as_json(values)
        self._on_submit = on_submit
        self._confirm_submit = confirm_submit
        self._confirm_reset = confirm_reset
        self.form = Form(name, deepcopy(self._start))

    def fields(self) -> dict[str, tuple[Json, str]]:
        """Each path that can be written now, with the group that holds it and its key there."""
        return dict(_fields(self.form.values, ""))

    def tools(self) -> list[Tool]:
        name, fields = self.form.name, self.fields()
        has_lists = any(isinstance(group[key], list) for group, key in fields.values())
        hint = "To add or remove rows, set the whole list. " if has_lists else ""
        available = f"{hint}Available fields: {', '.join(fields)}."
        title = "the form" if name == "form" else f"the {name} form"
        one = Shape.exactly(field={"type": "string", **({"enum": list(fields)} if fields else {})}, value=_ANY_VALUE)
        several, nothing = Shape.exactly(values=_VALUES), Shape.exactly()
        return [
            Tool(f"set_{name}_field", f"Fill in one field of {title}. {available}", one, self._set_one),
            Tool(f"set_{name}_fields", f"Fill in several fields of {title} at once. {available}", several, self._set),
            Tool(
                f"submit_{name}", f"Submit {title} as it is filled in now.", nothing, self._submit, self._confirm_submit
            ),
            Tool(
                f"reset_{name}", f"Put {title} back to its starting values.", nothing, self._reset, self._confirm_reset
            ),
        ]

    async def _set_one(self, given: Json) -> Json:
        path = given["field"]
        errors = (await self._set({"values": {path: given["value"]}})).get("errors", {})
        message = errors.get(path) or _sentence(errors)
        return {"ok": False, "field": path, "message": message} if message else {"ok": True, "field": path}

    async def _set(self, given: Json) -> Json:
        written: list[str] = []
        errors: dict[str, str] = {}

        def write(path: str, value: Any) -> None:
            if place := self.fields().get(path):
                group, key = place
                if problem := _mismatch(group[key], value):
                    errors[path] = problem
                else:
                    group[key] = value
                    written.append(path)
            elif _is_group(value):
                for key, member in value.items():
                    write(f"{path}.{key}", member)
            else:
                errors[path] = "The form has no such field to fill in."

        for path, value in given["values"].items():
            write(path, value)
        paths = {"written": written, "skipped": list(errors)}
        invalid = self._invalid()
        for path in written:
            errors |= {at: message for at, message in invalid.items() if f"{at}.".startswith(f"{path}.")}
        return {"ok": False, **paths, "errors": errors} if errors else {"ok": True, **paths}

    async def _submit(self, _: Json) -> Json:
        if invalid := self._invalid():
            return {"success": False, "message": _sentence(invalid)}
        submission = self._parse(as_json(self.form.values))
        try:
            if self._on_submit:
                await call(self._on_submit, submission)
        except AssertionError:
            raise
        except Exception:
            return {"success": False, "message": "The form's submit handler failed."}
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
            for issue in error.errors():
                path = ".".join(map(str, issue["loc"])) or "root"
                messages.setdefault(path, issue["msg"].removeprefix("Value error, "))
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


def _fields(group: Json, prefix: str) -> Iterator[tuple[str, tuple[Json, str]]]:
    for key, value in group.items():
        if _is_group(value):
            yield from _fields(value, f"{prefix}{key}.")
            continue
        yield f"{prefix}{key}", (group, key)
        for index, row in enumerate(cast(list[Any], value) if isinstance(value, list) else ()):
            if _is_group(row):
                yield from _fields(row, f"{prefix}{key}.{index}.")


def _mismatch(current: object, value: Any) -> str | None:
    if isinstance(current, list) and not isinstance(value, list):
        return "Expected a list."
    if isinstance(current, bool) and isinstance(value, str) and re.fullmatch("(?i)true|false|yes|no", value):
        return "Expected true or false, without quotes."
    return "Expected text." if isinstance(current, str) and isinstance(value, dict) else None


def _is_group(value: object) -> bool:
    return isinstance(value, dict)


def _sentence(messages: Mapping[str, str]) -> str:
    return "; ".join(f"{path}: {message}" for path, message in messages.items())
