"""The calls of one run, each in its state. This decides how every one of them ends."""

import asyncio
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from pydantic_ai import FunctionToolResultEvent, ToolCallPart, ToolFailed, ToolReturnPart

from ..runtime.threads import ToolThreads
from .states import Event, Outcome, State

_REASON_CHARACTERS = 1_000
# These are pydantic-ai's words for how a call ended. Any other is a failure.
_OUTCOMES = {"denied": Outcome.DECLINED, "skipped": Outcome.NOT_RUN, "interrupted": Outcome.INTERRUPTED}


@dataclass(frozen=True, slots=True)
class CallEnded:
    outcome: Outcome
    result: FunctionToolResultEvent
    """This is what the model is told."""
    reason: str | None = None

    @property
    def call_id(self) -> str:
        return self.result.tool_call_id


@dataclass(frozen=True, slots=True)
class ToolCrashed:
    error: BaseException


class OutcomeUnknown(ToolFailed):
    """A tool raises it when it has sent a write, and cannot tell what became of it."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason} The call may have taken effect, so check before repeating it.")
        self.reason = reason


@dataclass
class OpenCall:
    name: str
    state: State = State.WAITING
    outcome: Outcome | None = None
    """It is set where we end the call ourselves, since pydantic-ai passes on only a sentence."""
    reason: str | None = None
    is_awaited: bool = False
    """Its result is sure to come."""
    threads: ToolThreads = field(default_factory=ToolThreads)
    cancel_scope: asyncio.Timeout | None = None


class OpenCalls:
    def __init__(self) -> None:
        self.is_stopping = False
        self.has_started_one = False
        self._calls: dict[str, OpenCall] = {}

    def await_started_threads(self) -> bool:
        """Keeps the others from starting, and tells whether any result is still to come.

        A thread cannot be cancelled, so its effect comes whatever becomes of the run.
        """
        for call in self._calls.values():
            call.is_awaited = call.is_awaited or not call.threads.close_if_idle()
        return any(call.is_awaited for call in self._calls.values())

    def add(self, calls: Iterable[ToolCallPart]) -> None:
        self._calls |= {call.tool_call_id: OpenCall(call.tool_name) for call in calls}

    def get(self, call: ToolCallPart) -> OpenCall:
        """A call that a tool makes from within is not the model's, and is not kept."""
        return self._calls.get(call.tool_call_id) or OpenCall(call.tool_name)

    def end(self, result: FunctionToolResultEvent) -> CallEnded | None:
        """Returns None for a call that was closed, unless this is its late result."""
        call = self._calls.pop(result.tool_call_id, None) or OpenCall("")
        outcome = call.outcome or _outcome_of(result, call.state)
        reason = call.reason and call.reason[:_REASON_CHARACTERS]
        is_open = call.state in (State.WAITING, State.RUNNING)
        return CallEnded(outcome, result, reason) if is_open or call.state.takes(outcome) else None

    def close(self, *, paused: Container[str] = (), retryable: Container[str] = ()) -> list[CallEnded]:
        """Ends the calls that the run leaves open. It spares those `paused`, and the unstarted `retryable`."""
        ended: list[CallEnded] = []
        for call_id, call in self._calls.items():
            if call_id in paused or (call_id in retryable and call.state is State.WAITING):
                continue
            outcome, call.state = call.state.closed(Outcome.NOT_RUN), call.state.after(Event.CLOSE)
            part = ToolReturnPart(call.name, outcome.sentence, call_id, outcome="failed")
            ended.append(CallEnded(outcome, FunctionToolResultEvent(part)))
        return ended

    def cancel_async_tools(self) -> None:
        for call in self._calls.values():
            if call.cancel_scope and not call.is_awaited:
                call.cancel_scope.reschedule(0)


def _outcome_of(result: FunctionToolResultEvent, state: State) -> Outcome:
    if result.part.outcome == "success":
        return Outcome.of_output(result.part.content)
    if result.part.outcome == "retried" and state is State.WAITING:
        # The model's arguments, or its name for the tool, were wrong.
        return Outcome.NOT_RUN
    return _OUTCOMES.get(result.part.outcome, Outcome.FAILED)
