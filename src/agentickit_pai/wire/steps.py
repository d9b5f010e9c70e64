"""A response's frames, in steps, with an ending that no page misreads."""

from collections.abc import Iterable, Sequence

from ..calls import CallResult, Outcome
from ..run.events import Notice, Paused
from .calls import CallFrames
from .frames import STOPPED_PART, Frame
from .marks import with_marks
from .messages import DISCARDED_PART

_NOTICE = "notice"


class StepFrames:
    def __init__(self, opening: Iterable[Frame], calls: CallFrames) -> None:
        self._calls = calls
        # Frames that say nothing by themselves wait here, so that a failure before any output can be an envelope.
        self._held = list(opening)
        self._ready: list[Frame] = []
        self._open_parts: dict[tuple[str, str], None] = {}
        self._in_step = False
        self._has_output = False

    def take(self) -> list[Frame]:
        ready, self._ready = self._ready, []
        return ready

    def add_recovered(self, recovered_frames: Sequence[Frame]) -> None:
        """The page gets these whatever becomes of the run."""
        if recovered_frames:
            self._emit(*recovered_frames)

    def begin_step(self) -> None:
        self._end_step(Outcome.NOT_RUN)
        self._held.append({"type": "start-step"})
        self._calls.begin_step()
        self._in_step = True

    def drop_empty_step(self) -> None:
        if self._is_step_empty:
            self._held.pop()
            self._in_step = False

    def add(self, frame: Frame, result: CallResult | None = None) -> None:
        subject, _, action = frame["type"].partition("-")
        if subject in ("text", "reasoning"):
            self._add_text(subject, action, frame)
        elif subject == "tool":
            if frames := self._calls.add(frame, result):
                self._emit(*frames)
        else:
            self._emit(frame)

    def discard(self) -> None:
        """The AI SDK's own `reset-step` would fail a page on version 6, and would take our data parts with it."""
        self._close_parts(Outcome.NOT_RUN)
        if not self._is_step_empty:
            self._emit({"type": DISCARDED_PART, "data": {}})

    def wait(self, paused: Paused) -> None:
        self._emit(*self._calls.wait(paused))

    def say(self, notice: Notice) -> None:
        """In a step of its own, because a page posts again, without end, while its last step is all settled calls."""
        self.begin_step()
        marked = {"id": _NOTICE, "providerMetadata": with_marks(None, notice=notice.name.lower())}
        self.add({"type": "text-start", **marked})
        self.add({"type": "text-delta", "id": _NOTICE, "delta": notice.value})

    def mark_stopped(self) -> None:
        """In a step of its own, as a notice is."""
        self.drop_empty_step()
        self.begin_step()
        self.add({"type": STOPPED_PART, "data": {}})

    def finish(self, reason: str, metadata: Frame) -> None:
        self._end_step(Outcome.NOT_RUN)
        self._emit({"type": "finish", "finishReason": reason, "messageMetadata": metadata})

    def fail(self, error: Sequence[Frame], metadata: Frame) -> None:
        """What was streamed stays. A page stops reading at the error, so all else comes before it."""
        if self._has_output:
            self.drop_empty_step()
            self._end_step(Outcome.REPLY_FAILED)
            self._emit({"type": "message-metadata", "messageMetadata": metadata})
        self._ready += error

    @property
    def _is_step_empty(self) -> bool:
        return self._held[-1:] == [{"type": "start-step"}]

    def _add_text(self, subject: str, action: str, frame: Frame) -> None:
        key = (subject, frame["id"])
        if action == "end":
            if key in self._open_parts:
                del self._open_parts[key]
                self._emit(frame)
        elif action == "start":
            self._open_parts[key] = None
            self._emit(frame)
        elif frame["delta"]:
            # A provider may go back to its text after it has begun a call. The page needs a new part for that.
            if key not in self._open_parts:
                self._add_text(subject, "start", {"type": f"{subject}-start", "id": frame["id"]})
            self._emit(frame)

    def _close_parts(self, unfinished: Outcome) -> None:
        closing = [{"type": f"{subject}-end", "id": part} for subject, part in self._open_parts]
        self._open_parts.clear()
        if closing := [*closing, *self._calls.abandon(unfinished)]:
            self._emit(*closing)

    def _end_step(self, unfinished: Outcome) -> None:
        self._close_parts(unfinished)
        if self._in_step:
            self._held.append({"type": "finish-step"})
            self._in_step = False

    def _emit(self, *frames: Frame) -> None:
        if self._held:
            self._ready += self._held
            self._held = []
        self._ready += frames
        self._has_output = True
