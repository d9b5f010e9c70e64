"""Turns the chat that a page holds into one that every provider accepts. What is not named here is dropped."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TypeGuard

from pydantic_ai import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.messages import narrow_message_parts, parse_tool_kind
from pydantic_ai.models import Model
from pydantic_ai.ui.vercel_ai import VercelAIAdapter
from pydantic_ai.ui.vercel_ai.request_types import DataUIPart, UIMessage

from ..json_values import as_object
from ..run import BrowserTool, History, HistoryBuilder, Summary
from ..run.hosted_agent import READ_SKILL
from ..wire import results
from ..wire.attachments import FILES_PART, content_of, reports_in
from ..wire.frames import STATE_PART
from ..wire.messages import Call, Data, Message, Reasoning, Step, Text
from ..wire.origins import origin_of, thinking_from
from ..wire.tool_content import ENQUEUED_PART, TOOL_CONTENT_PART, tool_content_in

# pydantic-ai's own notes on a run, which an agent's capabilities need back. They hold no files and no prompts.
_UPSTREAM_PARTS = ("data-compaction", "data-tool-availability-delta", "data-capability-load-delta")


@dataclass(frozen=True)
class RepairOptions:
    """The model, tools and skills that the history is made for."""

    model: Model
    tools: Mapping[str, BrowserTool]
    read_skill: Callable[[str], str] | None = None


def repair(
    messages: Sequence[Message], options: RepairOptions, to_run: Sequence[Call], summary: Summary | None = None
) -> History:
    return _Repair(options, to_run, summary).run(messages)


def step_messages(step: Step, options: RepairOptions) -> tuple[ModelResponse, ModelRequest]:
    """Returns one step of a page's chat as the model's response and its results. Nothing in it is approved."""
    response_parts, tool_results = _Repair(options, ()).read_step(step)
    return ModelResponse(response_parts), ModelRequest(tool_results)


class _Repair:
    def __init__(self, options: RepairOptions, to_run: Sequence[Call], summary: Summary | None = None) -> None:
        self._options = options
        self._to_run = {id(call) for call in to_run}
        self._history = HistoryBuilder(summary)
        self._has_tool_kinds = False

    def run(self, messages: Sequence[Message]) -> History:
        parts = (part for message in messages for part in message.parts)
        reports = reports_in(part.data for part in parts if isinstance(part, Data) and part.type == FILES_PART)
        for message in messages:
            if message.role == "user":
                self._history.add_prompt(content_of(message, reports) or "(empty message)")
            else:
                for step in message.steps():
                    self._add_step(step)
        history = self._history.build(ends_in_calls=bool(self._to_run))
        return replace(history, messages=narrow_message_parts(history.messages)) if self._has_tool_kinds else history

    def _add_step(self, step: Step) -> None:
        # What was enqueued for a model call comes before that call's output.
        first = list(takewhile(lambda part: isinstance(part, Data), step))
        enqueued = filter(_is_enqueued, first)
        self._history.add_notes([prompt for part in enqueued for prompt in _prompts_in(part)])
        self._history.add_step(
            *self.read_step((*(part for part in first if not _is_enqueued(part)), *step[len(first) :]))
        )
        for part in step:
            if isinstance(part, Data) and part.type == STATE_PART:
                self._history.add_state_changes(as_object(part.data))

    def read_step(self, step: Step) -> tuple[list[ModelResponsePart], list[ModelRequestPart]]:
        response_parts: list[ModelResponsePart] = []
        tool_results: list[ModelRequestPart] = []
        notes: list[ModelRequestPart] = []
        remaining = iter(results.in_order(part for part in step if isinstance(part, Call)))
        # OpenAI ties the items of a step to its reasoning by their ids, and refuses those ids without it.
        keeps_ids = False
        for part in step:
            if isinstance(part, Text) and part.text.strip():
                origin = origin_of(part.metadata)
                item = origin.id if keeps_ids else None
                response_parts.append(
                    TextPart(part.text, id=item, provider_name=origin.provider, provider_details=origin.details)
                )
            elif isinstance(part, Reasoning) and (thinking := thinking_from(part, self._options.model)):
                keeps_ids = keeps_ids or bool(thinking.signature)
                response_parts.append(thinking)
            elif isinstance(part, Call) and (call := next(remaining, None)):
                if id(call) in self._to_run:
                    # Its approval is for its name, and an MCP server's may have a dot, which `name_of` replaces.
                    call_part = self._call_part(replace(call, input=call.approved_input), keeps_ids)
                    response_parts.append(replace(call_part, tool_name=call.name))
                else:
                    response_parts.append(call_part := self._call_part(call, keeps_ids))
                    tool_results.append(self._result_part(call, call_part))
            elif isinstance(part, Data) and part.type in (TOOL_CONTENT_PART, ENQUEUED_PART):
                notes += _prompts_in(part)
            elif isinstance(part, Data) and part.type in _UPSTREAM_PARTS:
                for message in _load_upstream(part):
                    (response_parts if isinstance(message, ModelResponse) else notes).extend(message.parts)  # pyright: ignore[reportArgumentType]
        return response_parts, tool_results + notes

    def _call_part(self, call: Call, keeps_ids: bool) -> ToolCallPart:
        origin = origin_of(call.metadata or call.result_metadata)
        kind = parse_tool_kind(origin.tool_kind) if origin.tool_kind else None
        self._has_tool_kinds |= kind is not None
        return ToolCallPart(
            results.name_of(call),
            results.arguments_of(call, self._options.tools),
            call.id,
            tool_kind=kind,
            id=origin.id if keeps_ids else None,
            provider_name=origin.provider,
            provider_details=origin.details,
        )

    def _result_part(self, call: Call, call_part: ToolCallPart) -> ToolReturnPart:
        outcome, content = results.result_of(call)
        if outcome == "success" and call.name == READ_SKILL and call.is_on_server and self._options.read_skill:
            content = self._options.read_skill(str(call_part.args_as_dict().get("name")))
        return ToolReturnPart(call_part.tool_name, content, call.id, tool_kind=call_part.tool_kind, outcome=outcome)


def _is_enqueued(part: object) -> TypeGuard[Data]:
    return isinstance(part, Data) and part.type == ENQUEUED_PART


def _prompts_in(part: Data) -> list[UserPromptPart]:
    return [UserPromptPart(content) for message in tool_content_in(part) if (content := content_of(message, {}))]


def _load_upstream(part: Data) -> list[ModelMessage]:
    message = UIMessage(id="", role="assistant", parts=[DataUIPart(type=part.type, data=part.data)])
    return VercelAIAdapter.load_messages([message])
