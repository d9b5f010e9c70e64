"""pydantic-ai's events as AI SDK frames. Its adapter knows the protocol; the order is settled later."""

from typing import Any

from pydantic_ai import (
    AgentStreamEvent,
    FunctionToolCallEvent,
    PartDeltaEvent,
    TextPartDelta,
    ThinkingPartDelta,
    ToolCallPart,
    ToolReturnPart,
)
from pydantic_ai.messages import CustomEvent, EnqueuedMessagesEvent
from pydantic_ai.ui.vercel_ai import VercelAIEventStream
from pydantic_ai.ui.vercel_ai.request_types import SubmitMessage

from ..calls import CallEnded, CallResult, Outcome
from ..errors import Failure
from ..json_values import Json
from .tool_content import TOOL_CONTENT_PART, dump_tool_content

Frame = dict[str, Any]

STATE_PART = "data-pilot-state"
STOPPED_PART = "data-pilot-stopped"
SUMMARY_START_PART = "data-pilot-summary-start"
SUMMARY_PART = "data-pilot-summary"
PREVIOUS_PART = "data-pilot-previous"
RESULT_PART = "data-pilot-result"
ERROR_PART = "data-pilot-error"

_NO_INPUT = SubmitMessage(id="", messages=[])
# The protocol leaves out a key that has no value, except these, where `null` is one.
_NULLABLE = ("input", "output", "data")


def is_last(frame: Frame) -> bool:
    return frame["type"] in ("finish", "error")


def error_frames(text: str, details: Json) -> list[Frame]:
    """The protocol's own frame has no place for a code."""
    return [{"type": ERROR_PART, "data": details, "transient": True}, {"type": "error", "errorText": text}]


def failure_frames(failure: Failure, request_id: str) -> list[Frame]:
    return error_frames(failure.text(request_id), failure.details(request_id))


def runs_in_the_page(frame: Frame) -> bool:
    return frame["type"] == "tool-input-available" and not frame.get("providerExecuted")


class Translator:
    def __init__(self) -> None:
        self._adapter = VercelAIEventStream[Any, Any](_NO_INPUT, sdk_version=6)
        self._hidden: dict[str, str] = {}
        """The `ui_visibility` of each call whose result the page may not see."""

    def delta(self, event: object) -> Frame | None:
        """A text delta, which is most events, without the adapter's generators and models."""
        if isinstance(event, PartDeltaEvent) and isinstance(event.delta, TextPartDelta | ThinkingPartDelta):
            kind = "text-delta" if isinstance(event.delta, TextPartDelta) else "reasoning-delta"
            return {"type": kind, "id": self._adapter.message_id, "delta": event.delta.content_delta}
        return None

    async def frames(self, event: AgentStreamEvent) -> list[Frame]:
        if isinstance(event, FunctionToolCallEvent):
            self._note_visibility(event.part)
        elif self._is_withheld(event):
            return []
        frames = await self._translated(event)
        if isinstance(event, CustomEvent) and event.tool_call_id:
            # A running tool's event is progress: shown, and not kept. One that is a ready frame has said for itself.
            return [
                {"transient": True, **frame} if frame["type"] == f"data-{event.name}" else frame for frame in frames
            ]
        return frames

    async def result(self, ended: CallEnded) -> tuple[CallResult, list[Frame]]:
        """Gives what a page may see of the result, and the adapter's frames with whatever comes beside it."""
        event = ended.result
        self._note_visibility(event.part)
        frames, is_hidden = await self._translated(event), ended.call_id in self._hidden
        if event.content and not is_hidden:
            frames.append({"type": TOOL_CONTENT_PART, "data": dump_tool_content(event.content)})
        shown = next((frame for frame in frames if "output" in frame or "errorText" in frame), Frame())
        # A hidden output cannot say that its tool failed, so the page gets an error in its place.
        if event.part.outcome == "success" and not (is_hidden and ended.outcome is Outcome.FAILED):
            return CallResult(ended.outcome, shown.get("output")), frames
        error = shown.get("errorText", ended.outcome.sentence)
        return CallResult(ended.outcome, error=error, reason=None if is_hidden else ended.reason), frames

    async def _translated(self, event: AgentStreamEvent) -> list[Frame]:
        frames: list[Frame] = []
        async for chunk in self._adapter.handle_event(event):
            dumped = chunk.model_dump(mode="json", by_alias=True)
            frames.append({key: value for key, value in dumped.items() if value is not None or key in _NULLABLE})
        return frames

    def _note_visibility(self, part: ToolCallPart | ToolReturnPart) -> None:
        if part.ui_visibility in ("private", "redacted"):
            self._hidden[part.tool_call_id] = part.ui_visibility

    def _is_withheld(self, event: AgentStreamEvent) -> bool:
        if isinstance(event, CustomEvent):
            return self._hidden.get(event.tool_call_id or "") == "private"
        # The event does not say which tool it is from.
        return isinstance(event, EnqueuedMessagesEvent) and bool(self._hidden)
