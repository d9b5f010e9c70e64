"""A user's message and all that follows it, read from their entries."""

from collections.abc import Mapping
from functools import cached_property
from itertools import dropwhile

from pydantic_ai import ModelResponse, TextPart, ToolCallPart, ToolReturnPart

from ..calls import State
from ..json_values import Json
from ..run.prompt.history import with_arguments
from .entries import SENDER, Claim, Entry, LateResult, Output, ReplyChange, RunEnd, RunStart, ToolStart, UserMessage


class Turn:
    def __init__(self, first: Entry, asked: UserMessage, late: Mapping[str | None, Mapping[str, LateResult]]) -> None:
        """`late` has the chat's late results, by reply and by call."""
        self._late = late
        self.entries = [first]
        self.asked = asked
        self._parts_by_index: dict[int, Json] = {}

    def append(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._parts_by_index.update(entry.note.reply.parts)

    @cached_property
    def reply(self) -> Json:
        """The assistant's message as a page holds it. What is changed here is stored with the next entry."""
        metadata = self.entries[-1].note.reply.metadata
        return {
            "id": self.reply_id,
            "role": "assistant",
            "parts": [dict(part) for part in self._stored_parts],
            **({} if metadata is None else {"metadata": metadata}),
        }

    @property
    def reply_id(self) -> str | None:
        return self.starts[0].reply_id if self.starts else None

    @property
    def has_reply(self) -> bool:
        return self.entries[-1].note.reply.part_count > 0

    @property
    def starts(self) -> list[RunStart]:
        return [entry.event for entry in self.entries if isinstance(entry.event, RunStart)]

    @property
    def run_id(self) -> str:
        return self._last_run[0].id

    @property
    def ending(self) -> RunEnd | None:
        """None while a run has the turn."""
        return event if isinstance(event := self.entries[-1].event, RunEnd) else None

    @property
    def has_failed(self) -> bool:
        return bool(self.ending and self.ending.error)

    @property
    def paused_at(self) -> float:
        """When its waiting calls were shown."""
        endings = [entry.event for entry in self.entries if isinstance(entry.event, RunEnd)]
        return max((ending.at for ending in endings if not ending.error), default=0)

    @property
    def step_count(self) -> int:
        return sum(isinstance(each.event, Output) and isinstance(each.message, ModelResponse) for each in self.entries)

    @property
    def completed_part_count(self) -> int:
        """The reply's parts, without those of a step that its last run did not complete."""
        return next(entry for entry in self.entries[::-1] if not isinstance(entry.event, RunEnd)).note.reply.part_count

    @property
    def unfinished_step(self) -> ModelResponse | None:
        """The text that the reply has after its last complete step."""
        parts = self.reply["parts"][self.completed_part_count :]
        texts = [TextPart(part["text"]) for part in parts if part["type"] == "text"]
        return ModelResponse(texts) if texts else None

    @property
    def open_calls(self) -> dict[str, ToolCallPart]:
        """Those with no result."""
        calls: dict[str, ToolCallPart] = {}
        for entry in self.entries:
            for part in entry.message.parts:
                if isinstance(part, ToolCallPart):
                    calls[part.tool_call_id] = part
                elif isinstance(part, ToolReturnPart):
                    calls.pop(part.tool_call_id, None)
        new = self.arguments
        return {key: with_arguments(call, new[key]) if key in new else call for key, call in calls.items()}

    @property
    def arguments(self) -> dict[str, Json]:
        """By call, those that the user approved in place of the model's."""
        outputs = (entry.event for entry in self.entries if isinstance(entry.event, Output))
        return {call_id: arguments for output in outputs for call_id, arguments in output.arguments.items()}

    @property
    def open_states(self) -> dict[str, State]:
        """A call is running once a run has recorded its start, or a page has claimed it."""
        if self.ending:
            parts = {call_id: self.part_of(call_id) or {} for call_id in self.open_calls}
            started = {
                key for key, part in parts.items() if part.get("state") == "input-available" and self.claim_on(key)
            }
        else:
            started = {entry.event.call_id for entry in self._last_run if isinstance(entry.event, ToolStart)}
        return {call_id: State.RUNNING if call_id in started else State.WAITING for call_id in self.open_calls}

    @property
    def late_results(self) -> Mapping[str, LateResult]:
        """By call. One does not count while its call is open, since its run may yet store the result itself."""
        late = self._late.get(self.reply_id) if self._late else None
        if not late:
            return {}
        open_calls = self.open_calls
        return {call_id: result for call_id, result in late.items() if call_id not in open_calls}

    def claim_on(self, call_id: str) -> Claim | None:
        """None for a browser call that no page can have started."""
        return self.ending.claims.get(call_id, SENDER) if self.ending else None

    def last_claim_on(self, call_id: str) -> Claim | None:
        """Gives the claim that a browser call had when it last waited."""
        paused = [each.event for each in self.entries if isinstance(each.event, RunEnd) and each.event.is_paused]
        return next((end.claims[call_id] for end in reversed(paused) if call_id in end.claims), SENDER)

    def at_start_of_run(self) -> "Turn":
        """As its last run found it."""
        return self._up_to(self._last_run[0])

    def at_end_of_run(self, run_id: str) -> "Turn":
        since = dropwhile(lambda entry: entry.id != run_id, self.entries)
        return self._up_to(next((entry for entry in since if isinstance(entry.event, RunEnd)), self.entries[-1]))

    def part_of(self, call_id: str) -> Json | None:
        """None for a call that the page has not been shown."""
        return next((part for part in reversed(self.reply["parts"]) if part.get("toolCallId") == call_id), None)

    def unstored_change(self) -> ReplyChange:
        stored, parts = self._stored_parts, self.reply["parts"]
        changed = {index: part for index, part in enumerate(parts) if stored[index : index + 1] != [part]}
        return ReplyChange(len(parts), changed, self.reply.get("metadata"))

    def _up_to(self, last: Entry) -> "Turn":
        earlier = Turn(self.entries[0], self.asked, self._late)
        for entry in self.entries[1:]:
            if entry.note.number <= last.note.number:
                earlier.append(entry)
        return earlier

    @property
    def _last_run(self) -> list[Entry]:
        starts = [index for index, entry in enumerate(self.entries) if isinstance(entry.event, RunStart)]
        return self.entries[max(starts, default=0) :]

    @property
    def _stored_parts(self) -> list[Json]:
        parts = [self._parts_by_index[index] for index in range(self.entries[-1].note.reply.part_count)]
        if late := self.late_results:
            return [
                LateResult.applied(late[part["toolCallId"]].fields, part) if part.get("toolCallId") in late else part
                for part in parts
            ]
        return parts
