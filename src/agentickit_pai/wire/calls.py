"""The frames of a step's calls: who runs each, and when the page may learn of it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..agents import READ_SKILL
from ..json_values import Json, as_object
from ..outcomes import Outcome
from ..run import BrowserTool
from ..run.events import Paused, Question
from .frames import Frame
from .marks import with_marks
from .messages import MISSING, Call

_SKILL_PLACEHOLDER = "(the skill's text stays on the server)"


@dataclass
class _Open:
    id: str
    name: str
    position: int = 0
    is_native: bool = False
    is_resumed: bool = False
    """An earlier response announced it, and the user has now approved it."""
    is_dynamic: bool = False
    is_shown: bool = False
    has_input: bool = False
    """The page has been sent `input` as it is now."""
    input: Any = field(default_factory=dict[str, Any])
    metadata: Frame = field(default_factory=Frame)
    deltas: list[str] = field(default_factory=list[str])
    edits: Json = field(default_factory=Json)


def failure_frame(call_id: str, outcome: Outcome) -> Frame:
    marks = with_marks(None, outcome=outcome.value)
    return {
        "type": "tool-output-error",
        "toolCallId": call_id,
        "errorText": outcome.sentence,
        "providerMetadata": marks,
    }


def _resumed(call: Call) -> _Open:
    return _Open(
        call.id,
        call.name,
        is_resumed=True,
        is_dynamic=call.type == "dynamic-tool",
        is_shown=True,
        has_input=not call.changes,
        input={} if call.approved_input is MISSING else call.approved_input,
        metadata=dict(as_object(call.metadata)),
        edits=call.edits,
    )


class CallFrames:
    """A page makes a call's part when it first hears of it, and never moves it.

    A page that watches its newest part must end the step on a call that waits. So, for such a page, a call is held back
    until it settles or the step ends. Other pages see each call as it is written.
    """

    def __init__(
        self, tools: Mapping[str, BrowserTool], resumed: Iterable[Call], *, hold: bool, has_skills: bool
    ) -> None:
        self._tools = tools
        self._hold = hold
        self._has_skills = has_skills
        self._count = 0
        self._open = {call.id: _resumed(call) for call in resumed}

    def begin_step(self) -> None:
        self._count = 0

    def add(self, frame: Frame) -> list[Frame]:
        kind: str = frame["type"]
        call = self._open.get(frame["toolCallId"])
        if call is None:
            if "toolName" not in frame:
                return []
            call = _Open(frame["toolCallId"], frame["toolName"], self._count, bool(frame.get("providerExecuted")))
            self._open[call.id] = call
            self._count += 1
        if not call.is_resumed:
            call.name = frame.get("toolName", call.name)
            call.metadata = frame.get("providerMetadata", call.metadata)
            call.input = frame.get("input", call.input)
        elif kind == "tool-input-available":
            # An edit goes with the result. Until then, the page needs the input that its approval is for.
            return []

        if kind == "tool-input-start":
            return [] if self._hold else self._show(call)
        if kind == "tool-input-delta":
            call.deltas.append(frame["inputTextDelta"])
            return self._show(call) if call.is_shown else []
        if kind == "tool-input-available":
            # A lone call has nothing to make way for. A browser call waits for the end, since the page runs it at once.
            is_free = not self._hold or self._count == 1
            return self._announce(call) if is_free and not self._is_for_the_page(call) else []
        del self._open[call.id]
        return self._settle(call, frame)

    def wait(self, paused: Paused, sign: Callable[[str, str, Any], str]) -> list[Frame]:
        """The calls that end this response, approvals last."""
        waiting = [self._open.pop(part.tool_call_id) for part in (*paused.requests.calls, *paused.requests.approvals)]
        frames = self.abandon(Outcome.NOT_RUN)
        for call in waiting:
            if not call.is_resumed:
                call.input = self._for_the_page(call, call.input)
            if question := paused.questions.get(call.id):
                frames += self._ask(call, question, sign)
            else:
                frames += [*self._show(call), self._input(call, "tool-input-available", on_server=False)]
        return frames

    def abandon(self, outcome: Outcome) -> list[Frame]:
        """Close what the page has seen of calls that will not finish. An approval that was not used stays usable."""
        frames: list[Frame] = []
        for call in self._open.values():
            if call.is_shown and not call.is_resumed:
                # A server tool starts as soon as its input is announced.
                kind = "tool-output-error" if call.has_input else "tool-input-error"
                ended = Outcome.INTERRUPTED if call.has_input else outcome
                frames += self._settle(call, {"type": kind, "errorText": ended.sentence, "outcome": ended})
        self._open.clear()
        return frames

    def _ask(self, call: _Open, question: Question, sign: Callable[[str, str, Any], str]) -> list[Frame]:
        """The request can carry no metadata, so the input does, even if the page has had that."""
        if question.arguments is not None:
            call.input, call.has_input = self._for_the_page(call, question.arguments), False
        frames = self._show(call)
        marks = {"description": question.description, "editable": list(question.editable), "edited": list(call.edits)}
        if any(marks.values()) or not call.has_input:
            announced = self._input(call, "tool-input-available", on_server=True)
            metadata = with_marks(announced.get("providerMetadata", call.metadata), **marks)
            frames.append({**announced, "providerMetadata": metadata} if metadata else announced)
        request = {"approvalId": sign(call.id, call.name, call.input), "toolCallId": call.id}
        return [*frames, {"type": "tool-approval-request", **request}]

    def _settle(self, call: _Open, frame: Frame) -> list[Frame]:
        kind: str = frame["type"]
        code = frame.get("outcome", Outcome.FAILED).value if "errorText" in frame else None
        if kind == "tool-input-error" and not call.is_resumed:
            shown, refused = self._show(call), self._input(call, kind, on_server=True)
            metadata = with_marks(refused.get("providerMetadata"), outcome=code)
            return [*shown, {**refused, "errorText": frame["errorText"], "providerMetadata": metadata}]
        if kind == "tool-output-denied":
            return [*self._announce(call), {"type": kind, "toolCallId": call.id}]
        if kind == "tool-output-available":
            is_skill = self._has_skills and call.name == READ_SKILL
            result: Frame = {"type": kind, "output": _SKILL_PLACEHOLDER if is_skill else frame["output"]}
        else:
            result = {"type": "tool-output-error", "errorText": frame["errorText"]}
        if metadata := with_marks(None, outcome=code, edits=call.edits):
            result["providerMetadata"] = metadata
        return [*self._announce(call), {**result, **self._identity(call, on_server=True)}]

    def _announce(self, call: _Open) -> list[Frame]:
        if call.has_input:
            return []
        call.has_input = True
        return [*self._show(call), self._input(call, "tool-input-available", on_server=True)]

    def _show(self, call: _Open) -> list[Frame]:
        frames: list[Frame] = []
        if not call.is_shown:
            call.is_shown = True
            call.is_dynamic = self._is_for_the_page(call)
            start = {"type": "tool-input-start", **self._identity(call, on_server=not call.is_dynamic)}
            frames.append({**start, "toolName": call.name, **self._metadata(call)})
        # The model writes `{"value": …` for a wrapped tool, which is not the input that the page will get.
        if call.deltas and not (call.is_dynamic and self._is_wrapped(call)):
            frames.append({"type": "tool-input-delta", "toolCallId": call.id, "inputTextDelta": "".join(call.deltas)})
        call.deltas.clear()
        return frames

    def _input(self, call: _Open, kind: str, *, on_server: bool) -> Frame:
        frame = {"type": kind, **self._identity(call, on_server=on_server), "toolName": call.name, "input": call.input}
        if not on_server and (call.is_resumed or not call.is_dynamic):
            # The page was told earlier that this call is the server's.
            frame["providerExecuted"] = False
        return frame | self._metadata(call)

    def _identity(self, call: _Open, *, on_server: bool) -> Frame:
        flags = {"dynamic": call.is_dynamic, "providerExecuted": on_server}
        return {"toolCallId": call.id, **{flag: True for flag, is_set in flags.items() if is_set}}

    def _metadata(self, call: _Open) -> Frame:
        """What the next request needs to give the model its step back as it was."""
        metadata = with_marks(call.metadata, native=call.is_native, position=call.position if self._hold else 0)
        return {"providerMetadata": metadata} if metadata and not call.is_resumed else {}

    def _for_the_page(self, call: _Open, arguments: Json) -> Any:
        return self._tools[call.name].for_the_page(arguments) if call.name in self._tools else arguments

    def _is_for_the_page(self, call: _Open) -> bool:
        return call.name in self._tools and not call.is_native

    def _is_wrapped(self, call: _Open) -> bool:
        return call.name in self._tools and self._tools[call.name].is_wrapped
