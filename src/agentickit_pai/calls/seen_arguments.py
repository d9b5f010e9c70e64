"""An approved call runs with the arguments that the user saw. If a hook would change them, the user is asked again.

What the tool's own validation makes of them, such as a default or a date, is no change.
"""

from collections.abc import Awaitable, Callable, Collection, Container, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ValidationError
from pydantic_ai import ApprovalRequired, ModelRetry, RunContext, ToolCallPart, ToolDefinition
from pydantic_ai.capabilities import RawToolArgs, ValidatedToolArgs
from pydantic_core import to_json, to_jsonable_python

from ..capability import Capability
from ..json_values import Json, as_object, is_same
from .boundary import ending_as
from .open_calls import OpenCalls, ToolCrashed
from .states import Outcome


@dataclass
class _Validation:
    raw: Json
    result: Json | None = None
    has_failed: bool = False
    """Then any arguments that come of it are a hook's."""


@dataclass
class SeenArguments(Capability):
    approved: Container[str]
    calls: OpenCalls
    emit: Callable[[ToolCrashed], Awaitable[None]]
    to_ask: dict[str, Json]
    """For each call that did not run, it gets the arguments that would have."""
    _validations: dict[str, _Validation] = field(default_factory=dict[str, _Validation])

    async def before_tool_validate(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: RawToolArgs
    ) -> RawToolArgs:
        if call.tool_call_id in self.approved:
            self._validations[call.tool_call_id] = _Validation(_as_json(replace(call, args=args).args_as_dict()))
        return args

    async def on_tool_validate_error(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: RawToolArgs,
        error: ValidationError | ModelRetry,
    ) -> ValidatedToolArgs:
        if validation := self._validations.get(call.tool_call_id):
            validation.has_failed = True
        raise error

    async def after_tool_validate(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: ValidatedToolArgs
    ) -> ValidatedToolArgs:
        if (validation := self._validations.get(call.tool_call_id)) and not validation.has_failed:
            validation.result = _as_json(args)
        return args

    async def before_tool_execute(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: ValidatedToolArgs
    ) -> ValidatedToolArgs:
        if call.tool_call_id not in self.approved:
            return args
        seen = call.args_as_dict()
        validation = self._validations.get(call.tool_call_id) or _Validation(seen)
        shown = _to_show(ctx, tool_def, seen, validation, _as_json(args))
        if shown is None:
            await self.emit(ToolCrashed(ValueError(_cannot_show(call.tool_name))))
            raise ending_as(self.calls.get(call), Outcome.NOT_RUN)
        if not is_same(shown, seen):
            self.to_ask[call.tool_call_id] = shown
            raise ApprovalRequired
        return args


def _to_show(
    ctx: RunContext[Any], tool: ToolDefinition, seen: Json, validation: _Validation, final: Json
) -> Json | None:
    """Returns the input that stands for the `final` arguments, if there is one."""
    raw = validation.raw
    before = raw if validation.result is None else validation.result
    compared = final.keys() - _hidden_keys(tool, raw, before, final)
    changed = {key: final[key] for key in compared if key not in before or not is_same(final[key], before[key])}
    dropped = (before.keys() & raw.keys()) - final.keys()
    if not (changed or dropped):
        return seen if is_same(raw, seen) or _validates_to(ctx, tool, seen, final, compared) else raw
    if _validates_to(ctx, tool, seen, final, compared) and not dropped:
        return seen
    merged = {key: value for key, value in {**raw, **changed}.items() if key not in dropped}
    # A tool whose one parameter is a model takes that model's fields as its input.
    fields = [dict(as_object(value)) for value in final.values() if len(final) == 1 and as_object(value)]
    return next((each for each in (merged, *fields) if _validates_to(ctx, tool, each, final, changed)), None)


def _hidden_keys(tool: ToolDefinition, raw: Json, before: Json, final: Json) -> set[str]:
    """Parameters that the tool's schema leaves out are the app's to fill, and no part of the question."""
    schema = tool.parameters_json_schema
    offered = as_object(schema.get("properties")).keys()
    is_by_name = offered <= before.keys() and not schema.get("additionalProperties")
    return (final.keys() & before.keys()) - offered - raw.keys() if is_by_name else set()


def _validates_to(ctx: RunContext[Any], tool: ToolDefinition, raw: Json, final: Json, keys: Collection[str]) -> bool:
    """Returns whether validation makes these keys of `final` out of that input."""
    tools = ctx.tool_manager and ctx.tool_manager.tools
    assert tools
    validator = tools[tool.name].args_validator
    try:
        result = _as_json(validator.validate_json(to_json(raw), context=ctx.validation_context))
    except (ValidationError, ModelRetry):
        return False
    return all(key in result and is_same(result[key], final[key]) for key in keys)


def _as_json(arguments: Json) -> Json:
    """Makes a copy, since a hook may change the arguments in place. It reads no iterator, which the tool needs."""
    readable = {key: "…" if isinstance(value, Iterator) else value for key, value in arguments.items()}
    return to_jsonable_python(readable, serialize_unknown=True, bytes_mode="base64", inf_nan_mode="strings")


def _cannot_show(name: str) -> str:
    return (
        f"A hook changed the approved arguments of {name!r} to values that no input to the tool gives, so the user "
        "could not be asked about them, and it did not run. Make the change in before_tool_validate, or in the tool."
    )
