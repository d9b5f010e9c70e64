"""From a run's events to the frames of its reply."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from pydantic_ai import AgentStreamEvent

from ..calls import CallEnded, CallResult, ToolCrashed
from ..json_values import as_object
from ..run import RunInput
from ..run.events import (
    CutShort,
    Ending,
    Failed,
    FilesChanged,
    Finished,
    ModelResponded,
    Paused,
    ResponseAccepted,
    ResponseDiscarded,
    RestartedWithoutFiles,
    RunEvent,
    RunStarted,
    StepStarted,
    Stopped,
    SummaryFailed,
    SummaryMade,
    SummaryStarted,
    ToolNamed,
)
from .attachments import files_frame
from .calls import CallFrames, result_frames
from .frames import RESULT_PART, STATE_PART, SUMMARY_START_PART, Frame, Translator, failure_frames
from .messages import Call
from .request import PageRequest
from .results import in_order, part_fields
from .steps import StepFrames
from .summaries import summary_frame

_FINISH_REASONS = {"length": "length", "content_filter": "content-filter"}
_USAGE = ("inputTokens", "outputTokens", "cachedInputTokens", "totalTokens")


class Trace(Protocol):
    request_id: str

    @property
    def metadata(self) -> dict[str, object]: ...


class Reply:
    def __init__(self, page: PageRequest, run_input: RunInput, trace: Trace, *, opening: Sequence[Frame] = ()) -> None:
        self._trace = trace
        self._sends_summaries = run_input.is_held_by_the_page
        self._translator = Translator()
        # Of the whole turn, since the page keeps one message for it and replaces that message's metadata.
        self._usage = _usage_so_far(page)
        resumed = [call for call in in_order(page.latest_calls) if call.id in run_input.approved]
        self._calls = CallFrames(
            page.tools, resumed, hold=page.is_agentickit_client, has_skills=run_input.skills is not None
        )
        self._steps = StepFrames(opening, self._calls)

    def recover(self, calls: Iterable[Call], results: Mapping[str, CallResult]) -> list[Frame]:
        """Gives the last step's results from an earlier request. They start the response, so that they arrive."""
        self._steps.add_recovered(
            [frame for call in calls if call.id in results for frame in result_frames(call, results[call.id])]
        )
        return self._steps.take()

    async def end_call(self, ended: CallEnded) -> tuple[CallResult, list[Frame]]:
        result, frames = await self._translator.result(ended)
        result = self._calls.as_shown(ended.call_id, result)
        for frame in frames:
            self._steps.add(frame, result)
        return result, self._steps.take()

    async def frames(self, event: RunEvent) -> list[Frame]:
        """Gives those that the page may have now. Some are held until later events. A call's end goes to `end_call`."""
        if frame := self._translator.delta(event):
            self._steps.add(frame)
        elif isinstance(event, StepStarted):
            self._steps.begin_step()
        elif isinstance(event, ToolNamed):
            self._calls.displays[event.name] = event.display
        elif isinstance(event, ResponseDiscarded):
            self._steps.discard()
        elif isinstance(event, RestartedWithoutFiles):
            self._steps.drop_empty_step()
        elif isinstance(event, ModelResponded):
            used = event.response.usage
            counts = (used.input_tokens, used.output_tokens, used.cache_read_tokens, used.total_tokens)
            self._usage = {name: self._usage[name] + count for name, count in zip(_USAGE, counts, strict=True)}
        elif isinstance(event, FilesChanged | SummaryStarted | SummaryMade):
            self._steps.add(self._data_frame(event))
        elif isinstance(event, Ending):
            self._end(event)
        elif not isinstance(event, RunStarted | ResponseAccepted | CallEnded | ToolCrashed | SummaryFailed):
            await self._translate(event)
        return self._steps.take()

    async def _translate(self, event: AgentStreamEvent) -> None:
        for frame in await self._translator.frames(event):
            self._steps.add(frame)

    def _data_frame(self, event: FilesChanged | SummaryStarted | SummaryMade) -> Frame:
        match event:
            case FilesChanged():
                return files_frame(event)
            case SummaryStarted():
                return {"type": SUMMARY_START_PART, "data": {}}
            case SummaryMade(summary):
                return summary_frame(summary, with_content=self._sends_summaries)

    def _end(self, ending: Ending) -> None:
        metadata = {"usage": self._usage, **self._trace.metadata}
        match ending:
            case Paused():
                self._steps.wait(ending)
            case CutShort(notice):
                self._steps.say(notice)
            case Stopped():
                self._steps.mark_stopped()
            case Failed(failure=failure):
                self._steps.fail(failure_frames(failure, self._trace.request_id), metadata)
            case Finished():
                pass
        if reason := finish_reason_of(ending):
            self._steps.finish(reason, metadata)


def finish_reason_of(ending: Ending) -> str | None:
    """A run that failed has none."""
    if isinstance(ending, Finished):
        return _FINISH_REASONS.get(ending.reason or "", "stop")
    if isinstance(ending, Failed):
        return None
    return "tool-calls" if isinstance(ending, Paused) else "stop"


def opening_frames(
    page: PageRequest, results: Mapping[str, CallResult], run_input: RunInput, trace: Trace
) -> list[Frame]:
    """What a page that holds its own chat is told before the run's first output."""
    # A page that is given a new id starts a new message, and it keeps one for a whole turn.
    start: Frame = {"type": "start"} if page.turn_so_far else {"type": "start", "messageId": secrets.token_hex(8)}
    if metadata := trace.metadata:
        start["messageMetadata"] = metadata
    frames = [start]
    if run_input.state.changes:
        frames.append({"type": STATE_PART, "data": run_input.state.changes})
    latest = {call.id: call for call in in_order(page.latest_calls)}
    for call in latest.values():
        if call.state == "approval-responded" and call.is_declined:
            frames.append({"type": "tool-output-denied", "toolCallId": call.id})
    # The protocol's own frames reach only the newest message.
    for call_id, result in results.items():
        if call_id not in latest:
            frames.append(
                {"type": RESULT_PART, "transient": True, "data": {"toolCallId": call_id, **part_fields(result)}}
            )
    return frames


def _usage_so_far(page: PageRequest) -> dict[str, int]:
    earlier = as_object(as_object(page.messages[-1].metadata).get("usage") if page.turn_so_far else None)
    return {name: count if type(count := earlier.get(name)) is int else 0 for name in _USAGE}
