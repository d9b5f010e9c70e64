"""What a page posts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import FailFast, Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from ..errors import Failure, Issue
from ..json_values import as_object
from ..limits import Limits
from ..run import StateEntry
from ..run.tools.browser_tools import BrowserTool, browser_tool
from ..schemas.page import MOST_SCHEMAS, SchemaError
from .messages import Call, Message

_SYSTEM_CHARACTERS = 16_000
_STATE_ENTRIES = 10_000

_Valid = TypeVar("_Valid")


@dataclass(frozen=True, slots=True)
class _Registration:
    description: str | None = None
    schema: Annotated[Any, Field(alias="inputSchema")] = None


@dataclass(frozen=True)
class _Body:
    messages: Annotated[tuple[Message, ...], FailFast()]
    tools: dict[str, _Registration] | None = None
    context: dict[str, StateEntry] | None = None
    instructions: tuple[str, ...] | None = None
    system: Annotated[str, Field(max_length=_SYSTEM_CHARACTERS)] | None = None
    model: str | None = None
    id: str | None = None
    trigger: str | None = None
    discards: bool = False


_BODY = TypeAdapter(_Body)


@dataclass(frozen=True)
class PageRequest:
    messages: tuple[Message, ...]
    """The user's and the assistant's. A page has no say in the system prompt but through `instructions`."""
    tools: Mapping[str, BrowserTool]
    state: Mapping[str, StateEntry]
    instructions: tuple[str, ...]
    model: str | None
    chat_id: str | None
    is_agentickit_client: bool
    """Published agentickit pages, which send no `trigger`, post again whenever their newest part is a settled call."""
    discards: bool = False
    """It acts on `data-pilot-discarded`."""

    @property
    def turn_so_far(self) -> tuple[Message, ...]:
        """The assistant's messages since the user last spoke."""
        start = len(self.messages)
        while start and self.messages[start - 1].role == "assistant":
            start -= 1
        return self.messages[start:]

    @property
    def latest_calls(self) -> tuple[Call, ...]:
        """The calls that this request answers: those of the last step, unless the user has spoken since."""
        return self.messages[-1].latest_calls


def parse_request(value: object, limits: Limits) -> PageRequest:
    check_counts(as_object(value), limits)
    body = validate(_BODY, value)
    issues = [
        Issue(f"instructions.{index}", f"An instruction may have {limits.instruction_characters:,} characters at most.")
        for index, instruction in enumerate(body.instructions or ())
        if len(instruction) > limits.instruction_characters
    ]
    messages = tuple(message for message in body.messages if message.role != "system")
    if not messages:
        issues.append(Issue("messages", "Send at least one message from the user."))
    _refuse(*issues)
    tools = _browser_tools(body.tools or {})

    instructions = tuple(text for text in (body.system, *(body.instructions or ())) if text and not text.isspace())
    page = PageRequest(
        messages, tools, body.context or {}, instructions, body.model, body.id, body.trigger is None, body.discards
    )
    check_approvals(page.latest_calls)
    if any(call.waits_for_the_page for call in page.latest_calls):
        waiting = Issue("messages", "A call of the last step is still waiting. Answer it, or send a new message.")
        raise Failure.invalid(waiting, status=409)
    return page


def check_approvals(calls: Iterable[Call]) -> None:
    """An edit that cannot be read must not pass for none, or the call would run as the model made it."""
    for call in calls:
        if call.is_approved and call.approval and not isinstance(call.approval.input, dict | None):
            issue = Issue("approval.input", "Must be an object in JSON.")
            raise Failure(400, "validation", str(issue), code="invalid_edit", issues=[issue], call_id=call.id)


def check_counts(body: Mapping[str, Any], limits: Limits) -> None:
    """This comes first, so that a body far over a limit is not validated at length."""
    _refuse(*_over_count(body, limits))


def validate(shape: TypeAdapter[_Valid], value: object) -> _Valid:
    try:
        return shape.validate_python(value)
    except ValidationError as error:
        raise Failure.invalid(*map(_issue, error.errors(include_url=False, include_input=False))) from None


def _browser_tools(registrations: Mapping[str, _Registration]) -> dict[str, BrowserTool]:
    tools: dict[str, BrowserTool] = {}
    schemas = 0
    for name, registration in registrations.items():
        try:
            tools[name] = browser_tool(name, registration.description, registration.schema)
        except SchemaError as error:
            raise Failure.invalid(Issue(f"tools.{name}{error.path}", error.message)) from None
        schemas += tools[name].schema_count
        if schemas > MOST_SCHEMAS:
            raise Failure.invalid(Issue("tools", f"Together, the tools have over {MOST_SCHEMAS:,} fields and choices."))
    return tools


def _over_count(body: Mapping[str, Any], limits: Limits) -> Iterator[Issue]:
    messages: Any = body.get("messages") if _count(body.get("messages")) else ()
    parts = sum(_count(as_object(message).get("parts")) for message in messages)
    for path, things, count, most in (
        ("messages", "messages", len(messages), limits.messages),
        ("messages", "parts", parts, limits.parts),
        ("tools", "tools", _count(body.get("tools")), limits.tools),
        ("context", "state entries", _count(body.get("context")), _STATE_ENTRIES),
        ("instructions", "instructions", _count(body.get("instructions")), limits.instructions),
    ):
        if count > most:
            advice = " Start a new chat." if path == "messages" else ""
            yield Issue(path, f"There are {count:,} {things}, and the limit is {most:,}.{advice}")


def _count(items: Any) -> int:
    return len(items) if type(items) in (list, dict) else 0


_SHAPES = {"dataclass_type": "an object", "dict_type": "an object", "tuple_type": "an array"}


def _issue(error: ErrorDetails) -> Issue:
    path = [str(key) for key in error["loc"]]
    if path[:1] == ["messages"] and path[2:3] == ["parts"]:
        del path[4:5]  # The name that pydantic gives to the kind of part.
    shape = _SHAPES.get(error["type"])
    return Issue(".".join(path), f"Must be {shape} in JSON." if shape else f"{error['msg']}.")


def _refuse(*issues: Issue) -> None:
    if issues:
        raise Failure.invalid(*issues)
