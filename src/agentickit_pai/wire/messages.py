"""The chat as a page holds it: the AI SDK's UIMessages, cut down to what the model may see."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, cast

from pydantic import BeforeValidator, Discriminator, FailFast, Field, Tag, TypeAdapter

from ..json_values import Json, as_object, changes
from ..outcomes import Outcome
from .marks import bounded, marks_in, result_marks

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
        if marked or not (self.approval and self.approval.approved and self.outcome is Outcome.INTERRUPTED):
            return marked
        changed, earlier = self.changes, marks_in(self.metadata).get("edited")
        keys = set(map(str, cast(list[object], earlier))) if isinstance(earlier, list) else set[str]()
        return bounded({key: value for key, value in as_object(self.input).items() if key in keys} | changed)

    @property
    def outcome(self) -> Outcome:
        """How it ended, if nothing more comes of it."""
        code = Outcome.of_code(marks_in(self.result_metadata).get("outcome"))
        if code and (self.has_result or self.is_declined):
            return code
        if self.has_output:
            result = as_object(self.output)
            is_refusal = result.get("ok") is False or result.get("success") is False
            return Outcome.of_sentence(result.get("reason"), otherwise=Outcome.FAILED) if is_refusal else Outcome.DONE
        if self.state == "output-error":
            return Outcome.of_sentence(self.error, otherwise=Outcome.FAILED)
        if self.is_approved:
            # An earlier request may have carried this approval.
            return Outcome.INTERRUPTED
        if self.is_declined:
            return Outcome.of_sentence(self.approval and self.approval.reason, otherwise=Outcome.DECLINED)
        return Outcome.APPROVAL_MISSING if self.state == "approval-requested" else Outcome.UNANSWERED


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
            if not isinstance(part, _Other):
                steps[-1].append(part)
                follows_a_call = follows_a_call or isinstance(part, Call)
        return [tuple(step) for step in steps if step]


read_message = TypeAdapter(Message).validate_python
read_call = TypeAdapter(Call).validate_python


def _starts_a_step(part: object) -> bool:
    return isinstance(part, _Other) and part.type == "step-start"
