"""Where a value fails to match a schema. jsonschema-rs decides, and this words its errors for the model.

As a program, it reads `[schema, value]` from standard input and prints the mistakes. A program can have no
relative imports.
"""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import jsonschema_rs
from jsonschema_rs import ValidationError

from agentickit_pai.runtime.processes import limit_this_process
from agentickit_pai.schemas.tree import Schema, map_children, without_patterns

Path = Sequence[str | int]
Mistake = tuple[Path, str]

_MOST_MISTAKES = 8
_LONGEST_MESSAGE = 300
_CPU_SECONDS = 1
_EXPECTS_ONE = "Call the tool once for each value, not with a list."
_UNIONS = ("anyOf", "oneOf")
# JavaScript matches an emoji as two surrogates, and the library as one character.
_HALF_A_CHARACTER = re.compile(r"\\ud[89a-f]", re.IGNORECASE)
_OPTIONS: dict[str, Any] = {
    "offline": True,
    "validate_formats": False,
    # The process's limit on time applies instead. At a limit of its own, a pattern would count as not matching.
    "pattern_options": jsonschema_rs.FancyRegexOptions(backtrack_limit=2**31),
}


def mistakes_in(schema: Schema, value: Any) -> list[Mistake]:
    schema = {**_with_one_base(without_patterns(schema, _is_left_to_the_page)), "$schema": schema["$schema"]}
    if jsonschema_rs.is_valid(schema, value, **_OPTIONS):
        return []
    parts = _parts_of(schema)
    found = islice(_explain(parts, _errors(parts["#"], value), ()), _MOST_MISTAKES)
    return [(path, message[:_LONGEST_MESSAGE]) for path, message in found] or [((), "does not match the schema")]


def _parts_of(schema: Schema) -> jsonschema_rs.ValidatorMap:
    """A validator for each schema in it, in which a union that fails gives one plain error.

    The library's own error holds those of every option, which for a recursive union are exponentially many.
    """
    exact = jsonschema_rs.validator_map_for(schema, **_OPTIONS)

    class Union:
        def __init__(self, parent_schema: Schema, value: list[Any], schema_path: list[str | int]) -> None:
            self._options = [exact[_pointer([*schema_path, index])] for index in range(len(value))]
            self._takes_only_one = schema_path[-1] == "oneOf"

        def validate(self, instance: Any) -> None:
            matches = sum(option.is_valid(instance) for option in self._options)
            if matches == 0:
                raise ValueError("matches none of its options")
            if matches > 1 and self._takes_only_one:
                raise ValueError("matches several options, and must match only one")

    return jsonschema_rs.validator_map_for(schema, keywords=dict.fromkeys(_UNIONS, Union), **_OPTIONS)


def _explain(parts: jsonschema_rs.ValidatorMap, errors: list[ValidationError], path: Path) -> Iterator[Mistake]:
    """A union is explained by the option that the value comes closest to, so a mistake deep in a tree is named."""
    for error in errors:
        place = (*path, *error.instance_path)
        options = list(_errors_of_options(parts, error))
        if len(place) == 1 and isinstance(error.instance, list) and _is_never_such_a_value(error, options):
            yield place, f"{_EXPECTS_ONE} {error.message}"
        elif not (options and all(options)):
            yield place, error.message
        elif meant := [option for option in options if not any(map(_is_of_another_kind, option))]:
            yield from _explain(parts, min(meant, key=len), place)
        else:
            reasons = dict.fromkeys(next(filter(_is_of_another_kind, option)).message for option in options)
            yield place, f"{error.message}: {'; '.join(reasons)}"


def _errors_of_options(parts: jsonschema_rs.ValidatorMap, error: ValidationError) -> Iterator[list[ValidationError]]:
    index = 0
    while error.kind.name in _UNIONS and (option := parts.get(_pointer([*error.schema_path, index]))):
        yield _errors(option, error.instance)
        index += 1


def _is_never_such_a_value(error: ValidationError, options: list[list[ValidationError]]) -> bool:
    if options:
        return all(any(each.kind.name == "type" and not each.instance_path for each in option) for option in options)
    return error.kind.name == "type"


def _is_of_another_kind(error: ValidationError) -> bool:
    """The value has another type than the option, or another tag."""
    return error.kind.name == "const" or (error.kind.name in ("type", "enum") and not error.instance_path)


def _errors(validator: jsonschema_rs.Validator, value: Any) -> list[ValidationError]:
    return list(islice(validator.iter_errors(value), _MOST_MISTAKES))


def _pointer(path: Path) -> str:
    return "/".join(["#", *(str(key).replace("~", "~0").replace("/", "~1") for key in path)])


def _is_left_to_the_page(pattern: str) -> bool:
    """The library cannot read every pattern that JavaScript can, and refuses one that would take much memory."""
    try:
        jsonschema_rs.validator_for({"pattern": pattern})
    except ValidationError:
        return True
    return bool(_HALF_A_CHARACTER.search(pattern))


def _with_one_base(node: Schema) -> Schema:
    """Every reference is read from the schema's root, and an id would make the library read it from somewhere else."""
    kept = {key: value for key, value in node.items() if key not in ("$id", "id", "$schema")}
    return map_children(kept, _with_one_base)


if __name__ == "__main__":
    limit_this_process(cpu_seconds=_CPU_SECONDS)
    json.dump(mistakes_in(*json.load(sys.stdin)), sys.stdout)
