"""The frames of a step's calls: who runs each, and when the page may learn of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..calls import CallResult, Outcome, Question, State, ToolDisplay
from ..json_values import Json, as_object
from ..run import BrowserTool
from ..run.events import Paused
from ..run.hosted_agent import READ_SKILL
from .frames import Frame
from .marks import marks_in, with_marks
from .messages import MISSING, Call
from .results import part_fields

_SKILL_PLACEHOLDER = "(the skill's text stays on the server)"
_PLAIN = ToolDisplay()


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


def result_frames(call: Call, result: CallResult) -> list[Frame]:
    """These give a page the result that its copy of the call lacks."""
    frames = CallFrames({}, [call], hold=False, has_skills=False)
    return frames.give(call.id, result)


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
        self.displays: dict[str, ToolDisplay] = {}
        """The keys are the names of server tools."""
        self._tools = tools
        self._hold = hold
        self._has_skills = has_skills
        self._count = 0
        self._open = {call.id: _resumed(call) for call in resumed}

    def begin_step(self) -> None:
        self._count = 0

    def add(self, frame: Frame, result: CallResult | None = None) -> list[Frame]:
        """A frame that ends its call comes with the result."""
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
        if kind == "tool-output-denied":
            return [*self._announce(call), {"type": kind, "toolCallId": call.id}]
        # A call that the provider has run itself ends in a frame alone.
        outcome = Outcome.FAILED if "errorText" in frame else Outcome.DONE
        result = result or CallResult(outcome, frame.get("output"), frame.get("errorText"))
        return self._settle(call, result, is_valid=kind != "tool-input-error")

    def as_shown(self, call_id: str, result: CallResult) -> CallResult:
        """Adds the user's edits to a result, and keeps a skill's text from the page."""
        call = self._open.get(call_id) or _Open(call_id, "")
        if self._has_skills and call.name == READ_SKILL and result.error is None:
            result = replace(result, output=_SKILL_PLACEHOLDER)
        if not call.edits:
            return result
        return replace(result, edits=call.edits, input=call.input, request=self._request(call))

    def give(self, call_id: str, result: CallResult) -> list[Frame]:
        call = self._open.pop(call_id)
        call.has_input, call.input = result.input is None, result.input
        return self._settle(call, result)

    def wait(self, paused: Paused) -> list[Frame]:
        """The calls that end this response, approvals last."""
        waiting = [self._open.pop(part.tool_call_id) for part in (*paused.requests.calls, *paused.requests.approvals)]
        frames = self.abandon(Outcome.NOT_RUN)
        for call in waiting:
            if question := paused.questions.get(call.id):
                frames += self._ask(call, question)
            else:
                call.input = call.input if call.is_resumed else self._for_the_page(call, call.input)
                frames += [*self._show(call), self._input(call, "tool-input-available", on_server=False)]
        return frames

    def abandon(self, why: Outcome) -> list[Frame]:
        """Closes the calls of a response that broke off. An approval that was not used stays usable."""
        frames: list[Frame] = []
        for call in self._open.values():
            if call.is_shown and not call.is_resumed:
                # The provider starts a call of its own once it has the input. The run ends all others that start.
                state = State.RUNNING if call.is_native and call.has_input else State.WAITING
                frames += self._settle(call, CallResult.of(state.closed(why)), is_valid=call.has_input)
        self._open.clear()
        return frames

    def _ask(self, call: _Open, question: Question) -> list[Frame]:
        """The request can carry no metadata, so the input does, even if the page has had that."""
        call.input = self._for_the_page(call, question.arguments)
        frames = self._show(call)
        marks = {
            "description": question.description,
            "editable": list(question.editable),
            "edited": list(call.edits),
            "preview": question.preview,
            "changed": question.has_changed,
            "request": self._request(call),
        }
        if with_marks(None, **marks) or not call.has_input:
            announced = self._input(call, "tool-input-available", on_server=True)
            metadata = with_marks(announced.get("providerMetadata", call.metadata), **marks)
            frames.append({**announced, "providerMetadata": metadata} if metadata else announced)
        return [*frames, {"type": "tool-approval-request", "approvalId": question.approval_id, "toolCallId": call.id}]

    def _settle(self, call: _Open, result: CallResult, *, is_valid: bool = True) -> list[Frame]:
        fields = part_fields(result)
        metadata = fields.get("resultProviderMetadata")
        if not (is_valid or call.is_resumed):
            shown, refused = self._show(call), self._input(call, "tool-input-error", on_server=True)
            metadata = with_marks(refused.get("providerMetadata"), **marks_in(metadata))
            return [*shown, {**refused, "errorText": result.error, "providerMetadata": metadata}]
        frame = {
            "type": f"tool-{fields['state']}",
            **{key: fields[key] for key in ("output", "errorText") if key in fields},
        }
        frame |= {"providerMetadata": metadata} if metadata else {}
        return [*self._announce(call), {**frame, **self._identity(call, on_server=True)}]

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
            frames.append({**start, **self._names(call), **self._metadata(call)})
        # The model writes `{"value": …` for a wrapped tool, which is not the input that the page will get.
        if call.deltas and not (call.is_dynamic and self._is_wrapped(call)):
            frames.append({"type": "tool-input-delta", "toolCallId": call.id, "inputTextDelta": "".join(call.deltas)})
        call.deltas.clear()
        return frames

    def _input(self, call: _Open, kind: str, *, on_server: bool) -> Frame:
        frame = {"type": kind, **self._identity(call, on_server=on_server), **self._names(call), "input": call.input}
        if not on_server and (call.is_resumed or not call.is_dynamic):
            # The page was told earlier that this call is the server's.
            frame["providerExecuted"] = False
        return frame | self._metadata(call, request=self._request(call) if kind == "tool-input-available" else None)

    def _names(self, call: _Open) -> Frame:
        title = self._display(call).title
        return {"toolName": call.name, "title": title} if title else {"toolName": call.name}

    def _request(self, call: _Open) -> Json | None:
        """It goes with the input, so that a page has it for a call whose result never comes."""
        return self._display(call).request_of(call.input)

    def _display(self, call: _Open) -> ToolDisplay:
        return _PLAIN if call.is_native else self.displays.get(call.name, _PLAIN)

    def _identity(self, call: _Open, *, on_server: bool) -> Frame:
        flags = {"dynamic": call.is_dynamic, "providerExecuted": on_server}
        return {"toolCallId": call.id, **{flag: True for flag, is_set in flags.items() if is_set}}

    def _metadata(self, call: _Open, **marks: object) -> Frame:
        """What the next request needs to give the model its step back as it was."""
        position = call.position if self._hold else 0
        metadata = with_marks(call.metadata, native=call.is_native, position=position, **marks)
        return {"providerMetadata": metadata} if metadata and not call.is_resumed else {}

    def _for_the_page(self, call: _Open, arguments: Json) -> Any:
        return self._tools[call.name].for_the_page(arguments) if call.name in self._tools else arguments

    def _is_for_the_page(self, call: _Open) -> bool:
        return call.name in self._tools and not call.is_native

    def _is_wrapped(self, call: _Open) -> bool:
        return call.name in self._tools and self._tools[call.name].is_wrapped
