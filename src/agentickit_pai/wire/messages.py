"""The chat as a page holds it: the AI SDK's UIMessages, cut down to what the model may see."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, cast

from pydantic import BeforeValidator, Discriminator, FailFast, Field, Tag, TypeAdapter

from ..calls import Outcome, State
from ..json_values import Json, as_object, changes
from .marks import bounded, marks_in, result_marks

DISCARDED_PART = "data-pilot-discarded"
"""What the model has written before it, in its step, is no part of the chat."""

MISSING: Any = object()
"""Where JSON had no key. `null` is a value that a tool can take."""


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    metadata: Annotated[Any, Field(alias="providerMetadata")] = None


@dataclass(frozen=True, slots=True)
class Reasoning:
    text: str = ""
    state: str | None = None
    metadata: Annotated[Any, Field(alias="providerMetadata")] = None


@dataclass(frozen=True, slots=True)
class File:
    url: str
    media_type: Annotated[str | None, Field(alias="mediaType")] = None
    filename: str | None = None


@dataclass(frozen=True, slots=True)
class Data:
    type: str
    data: Any = None


@dataclass(frozen=True, slots=True)
class Approval:
    id: str = ""
    # Only a real `true` approves.
    approved: Annotated[bool, BeforeValidator(lambda answer: answer is True)] = False
    reason: str | None = None
    input: Any = None
    """What the user made of the call's input: some of its keys, or all."""


@dataclass(frozen=True, slots=True)
class Call:
    type: str
    id: Annotated[str, Field(alias="toolCallId")]
    state: str = "input-streaming"
    dynamic_name: Annotated[str | None, Field(alias="toolName")] = None
    input: Any = field(default_factory=lambda: MISSING)
    raw_input: Annotated[Any, Field(alias="rawInput")] = None
    output: Any = None
    error: Annotated[Any, Field(alias="errorText")] = None
    is_preliminary: Annotated[bool | None, Field(alias="preliminary")] = None
    is_on_server: Annotated[bool | None, Field(alias="providerExecuted")] = None
    approval: Approval | None = None
    metadata: Annotated[Any, Field(alias="callProviderMetadata")] = None
    result_metadata: Annotated[Any, Field(alias="resultProviderMetadata")] = None

    @property
    def name(self) -> str:
        return (self.dynamic_name or "") if self.type == "dynamic-tool" else self.type.removeprefix("tool-")

    @property
    def waits_for_the_page(self) -> bool:
        is_running = self.state == "input-available" or (self.state == "output-available" and self.is_preliminary)
        return self.state == "approval-requested" or bool(is_running and not self.is_on_server)

    @property
    def has_result(self) -> bool:
        return self.has_output or self.state == "output-error"

    @property
    def has_output(self) -> bool:
        return self.state == "output-available" and not self.is_preliminary

    @property
    def is_approved(self) -> bool:
        """The user has agreed, and the tool has no result yet."""
        return self.state == "approval-responded" and bool(self.approval and self.approval.approved)

    @property
    def is_asked(self) -> bool:
        """The user has been asked about it, by the server or by a page."""
        return self.state == "approval-requested" or bool(marks_in(self.metadata).get("asked"))

    @property
    def is_declined(self) -> bool:
        return self.state in ("output-denied", "approval-responded") and not self.is_approved

    @property
    def changes(self) -> Json:
        """What its approval would change in its input."""
        return changes(self.input, self.approval.input) if self.approval and self.approval.approved else {}

    @property
    def approved_input(self) -> Any:
        return {**as_object(self.input), **changed} if (changed := self.changes) else self.input

    @property
    def edits(self) -> Json:
        """What the user changed in its input, this time or before a hook had them asked again."""
        marked: Json = result_marks(self.result_metadata).get("edits", {}) if self.has_result else {}
        # A result from the server says what ran. Until then there is only the approval's word.
        if marked or not (self.approval and self.approval.approved and self.closed_outcome is Outcome.INTERRUPTED):
            return marked
        changed, earlier = self.changes, marks_in(self.metadata).get("edited")
        keys = set(map(str, cast(list[object], earlier))) if isinstance(earlier, list) else set[str]()
        return bounded({key: value for key, value in as_object(self.input).items() if key in keys} | changed)

    @property
    def outcome(self) -> Outcome | None:
        """It is None while the call is open."""
        marks = marks_in(self.result_metadata)
        if self.has_output:
            if marks.get("answer") == "responded" or Outcome.of_output(self.output) is Outcome.DONE:
                return Outcome.DONE
            text, otherwise = as_object(self.output).get("reason"), Outcome.FAILED
        elif self.state == "output-error":
            text, otherwise = self.error, Outcome.FAILED
        elif self.is_declined:
            is_the_users = not (self.approval and self.approval.approved)
            text, otherwise = (
                self.approval and self.approval.reason,
                Outcome.DECLINED if is_the_users else Outcome.FAILED,
            )
        else:
            return None
        code = Outcome.of_code(marks.get("outcome"))
        outcome = code if code and code is not Outcome.DONE else Outcome.of_sentence(text, otherwise=otherwise)
        # The server ends a browser call only for a mistake in it, which saved chats call a failure.
        is_mistake = self.type == "dynamic-tool" and self.is_on_server and self.error and not self.approval
        return Outcome.NOT_RUN if is_mistake and outcome is Outcome.FAILED else outcome

    @property
    def closed_outcome(self) -> Outcome:
        """This is its outcome if nothing more comes of it. A page's copy proves only that a question is open."""
        return self.outcome or (State.WAITING if self.is_asked else State.RUNNING).closed(Outcome.APPROVAL_MISSING)


@dataclass(frozen=True, slots=True)
class _Other:
    type: str


Part = Text | Reasoning | File | Data | Call
Step = tuple[Part, ...]


def _kind(part: object) -> str:
    kind = as_object(part).get("type")
    if kind in ("text", "reasoning", "file"):
        return kind
    if isinstance(kind, str) and (kind == "dynamic-tool" or kind.startswith("tool-")):
        return "call"
    return "data" if isinstance(kind, str) and kind.startswith("data-") else "other"


def is_call(part: object) -> bool:
    return _kind(part) == "call"


_AnyPart = Annotated[
    Annotated[Text, Tag("text")]
    | Annotated[Reasoning, Tag("reasoning")]
    | Annotated[File, Tag("file")]
    | Annotated[Call, Tag("call")]
    | Annotated[Data, Tag("data")]
    | Annotated[_Other, Tag("other")],
    Discriminator(_kind),
]


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant", "system"]
    parts: Annotated[tuple[_AnyPart, ...], FailFast()]
    metadata: Any = None
    id: Any = None

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.parts if isinstance(part, Text))

    @property
    def step_count(self) -> int:
        marked = sum(map(_starts_a_step, self.parts))
        return marked or len(self.steps())

    @property
    def latest_calls(self) -> tuple[Call, ...]:
        """Those of an assistant's last step."""
        steps = self.steps() if self.role == "assistant" else []
        step = next((step for step in reversed(steps) if not all(isinstance(part, Data) for part in step)), ())
        return tuple(part for part in step if isinstance(part, Call))

    def steps(self) -> list[Step]:
        """An assistant message's parts, by model call. A data part stays with the step that it follows."""
        is_marked = any(map(_starts_a_step, self.parts))
        steps: list[list[Part]] = [[]]
        follows_a_call = False
        for part in self.parts:
            # A chat that an app wrote by hand may mark no steps. There, text after a call is the next step.
            if _starts_a_step(part) or (follows_a_call and not is_marked and isinstance(part, Text | Reasoning)):
                steps.append([])
                follows_a_call = False
            if isinstance(part, Data) and part.type == DISCARDED_PART:
                steps[-1] = [each for each in steps[-1] if isinstance(each, Data)]
            elif not isinstance(part, _Other):
                steps[-1].append(part)
                follows_a_call = follows_a_call or isinstance(part, Call)
        return [tuple(step) for step in steps if step]


read_message = TypeAdapter(Message).validate_python
read_call = TypeAdapter(Call).validate_python


def _starts_a_step(part: object) -> bool:
    return isinstance(part, _Other) and part.type == "step-start"
