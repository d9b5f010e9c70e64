"""The repair itself. Only what is named here crosses from the page to the model; all else is dropped."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from pydantic_ai import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    TextPart,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
    UserContent,
    UserPromptPart,
)
from pydantic_ai.messages import narrow_message_parts, parse_tool_kind
from pydantic_ai.models import Model
from pydantic_ai.ui.vercel_ai import VercelAIAdapter
from pydantic_ai.ui.vercel_ai.request_types import DataUIPart, UIMessage

from ..agents import READ_SKILL
from ..approvals import Review
from ..request import BrowserTool, Call, Data, File, Message, Reasoning, Step, Text
from ..request.messages import as_object
from . import calls
from .attachments import Attachments
from .enclosures import ENCLOSURE_PART, enclosed_in
from .origins import origin_of, thinking_from
from .page_state import STATE_PART, Mark

# pydantic-ai's own notes on a run, which an agent's capabilities need back. They hold no files and no prompts.
_UPSTREAM_PARTS = ("data-compaction", "data-tool-availability-delta", "data-capability-load-delta")


@dataclass(frozen=True)
class Reader:
    """Who the history is for."""

    model: Model
    tools: Mapping[str, BrowserTool]
    read_skill: Callable[[str], str] | None = None
    takes_files: bool = True


@dataclass
class History:
    messages: list[ModelMessage] = field(default_factory=list[ModelMessage])
    """Starts with the user, answers every call, and ends in a request, or in calls that are approved to run."""
    marks: dict[str, Mark] = field(default_factory=dict[str, Mark])
    """Where each state entry last changed."""
    call_ids: set[str] = field(default_factory=set[str])
    has_files: bool = False


def repair(messages: Sequence[Message], reader: Reader, answered: Sequence[Call], review: Review) -> History:
    """`answered` are the last step's calls, and `review` is what their approvals are worth."""
    return _Repair(reader, answered, review).run(messages)


class _Repair:
    def __init__(self, reader: Reader, answered: Sequence[Call], review: Review) -> None:
        self._reader = reader
        self._answered = {id(call) for call in answered}
        self._review = review
        self._attachments = Attachments(reader.model.profile if reader.takes_files else None)
        self._history = History()
        self._newest: UserPromptPart | ToolReturnPart | None = None
        self._has_tool_kinds = False

    def run(self, messages: Sequence[Message]) -> History:
        history = self._history
        for message in messages:
            if message.role == "user":
                self._add_prompt(self._content_of(message) or "(empty message)")
            else:
                for step in message.steps():
                    self._add_step(step)
        if not history.messages or (isinstance(history.messages[-1], ModelResponse) and not self._review.approved):
            self._add_prompt("Continue.")
        if self._has_tool_kinds:
            history.messages = narrow_message_parts(history.messages)
        history.has_files = self._attachments.any_passed
        return history

    def _content_of(self, message: Message) -> str | list[UserContent]:
        content: list[UserContent] = []
        for part in message.parts:
            if isinstance(part, Text) and part.text.strip():
                content.append(part.text)
            elif isinstance(part, File):
                content.append(self._attachments.from_part(part))
        texts = [item for item in content if isinstance(item, str)]
        return "\n\n".join(texts) if len(texts) == len(content) else content

    def _add_prompt(self, content: str | list[UserContent]) -> None:
        self._newest = UserPromptPart(content)
        self._append(ModelRequest, [self._newest])

    def _append(self, kind: type[ModelMessage], parts: list[Any]) -> None:
        # pydantic-ai would join two messages of a kind as well, but it copies all their parts for each that it adds.
        messages = self._history.messages
        if not messages or type(messages[-1]) is not kind:
            messages.append(kind([]))
        cast(list[Any], messages[-1].parts).extend(parts)

    def _add_step(self, step: Step) -> None:
        said, results = self._read_step(step)
        # Providers refuse a message that holds only reasoning.
        if not all(isinstance(part, ThinkingPart) for part in said):
            if not self._history.messages:
                self._add_prompt("(the user opened the chat)")
            self._append(ModelResponse, said)
            if results:
                self._append(ModelRequest, results)
                self._newest = next((part for part in results[::-1] if isinstance(part, ToolReturnPart)), self._newest)
        for part in step:
            if isinstance(part, Data) and part.type == STATE_PART:
                self._history.marks |= {name: Mark(seen, self._newest) for name, seen in as_object(part.data).items()}

    def _read_step(self, step: Step) -> tuple[list[ModelResponsePart], list[ModelRequestPart]]:
        said: list[ModelResponsePart] = []
        results: list[ModelRequestPart] = []
        notes: list[ModelRequestPart] = []
        remaining = iter(calls.in_order(part for part in step if isinstance(part, Call)))
        # OpenAI ties the items of a step to its reasoning by their ids, and refuses those ids without it.
        keeps_ids = False
        for part in step:
            if isinstance(part, Text) and part.text.strip():
                origin = origin_of(part.metadata)
                item = origin.id if keeps_ids else None
                said.append(
                    TextPart(part.text, id=item, provider_name=origin.provider, provider_details=origin.details)
                )
            elif isinstance(part, Reasoning) and (thinking := thinking_from(part, self._reader.model)):
                keeps_ids = keeps_ids or bool(thinking.signature)
                said.append(thinking)
            elif isinstance(part, Call) and (call := next(remaining, None)):
                said.append(asked := self._asked(call, keeps_ids))
                results += self._heard(call, asked)
            elif isinstance(part, Data) and part.type == ENCLOSURE_PART:
                if content := self._content_of(enclosed_in(part.data)):
                    notes.append(UserPromptPart(content))
            elif isinstance(part, Data) and part.type in _UPSTREAM_PARTS:
                for message in _load_upstream(part):
                    (said if isinstance(message, ModelResponse) else notes).extend(message.parts)  # pyright: ignore[reportArgumentType]
        return said, results + notes

    def _asked(self, call: Call, keeps_ids: bool) -> ToolCallPart:
        origin = origin_of(call.metadata or call.result_metadata)
        kind = parse_tool_kind(origin.tool_kind) if origin.tool_kind else None
        self._has_tool_kinds |= kind is not None
        self._history.call_ids.add(call.id)
        return ToolCallPart(
            calls.name_of(call),
            calls.arguments_of(call, self._reader.tools),
            call.id,
            tool_kind=kind,
            id=origin.id if keeps_ids else None,
            provider_name=origin.provider,
            provider_details=origin.details,
        )

    def _heard(self, call: Call, asked: ToolCallPart) -> list[ToolReturnPart]:
        outcome, content = calls.result_of(call)
        if id(call) in self._answered:
            if call.id in self._review.approved:
                return []
            content = self._review.refused.get(call.id, content)
        if outcome == "success" and call.name == READ_SKILL and call.is_on_server and self._reader.read_skill:
            content = self._reader.read_skill(str(asked.args_as_dict().get("name")))
        elif outcome == "success":
            content = self._attachments.in_result(content)
        return [ToolReturnPart(asked.tool_name, content, call.id, tool_kind=asked.tool_kind, outcome=outcome)]


def _load_upstream(part: Data) -> list[ModelMessage]:
    message = UIMessage(id="", role="assistant", parts=[DataUIPart(type=part.type, data=part.data)])
    return VercelAIAdapter.load_messages([message])
