"""What became of each approval, for a page that never heard.

Such a page posts the approval again, or says that its call was interrupted. Either way the call gets its real result.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import replace
from hashlib import sha256
from itertools import islice
from typing import Any

from pydantic_ai import ToolCallPart, ToolFailed

from ..approvals import Approvals, nonce_in
from ..json_values import is_same
from ..outcomes import Outcome
from ..timings import Timings
from ..wire import Frame, PageRequest, Review
from ..wire.calls import failure_frame
from ..wire.marks import marks_in, with_marks
from ..wire.messages import Call
from .finished import RESULT_CHARACTERS, FinishedCalls
from .stores import ResultStore

_MOST_RECALLED = 32
_POLL_SECONDS = 0.05
_FIELD = "frames"


class ApprovedCalls:
    """Those of one request. Of each, the frames that settled it are kept, so a hidden result stays hidden."""

    def __init__(self, approvals: Approvals, store: ResultStore, timings: Timings, *, owner: str) -> None:
        self._approvals = approvals
        self._store = store
        self._timings = timings
        self._owner = owner
        self._running: dict[str, tuple[Call, list[Frame]]] = {}

    @property
    def running(self) -> list[Call]:
        """Their approvals are spent, and they have no result yet."""
        return [call for call, _ in self._running.values()]

    async def recall(self, page: PageRequest) -> tuple[PageRequest, list[Frame]]:
        """The chat with the results that it lacks, and the frames that give the page those of its last step."""
        parts = (part for message in reversed(page.messages) for part in message.parts)
        unknown = list(islice((part for part in parts if isinstance(part, Call) and _is_unknown(part)), _MOST_RECALLED))
        kept = await asyncio.gather(*map(self._kept, unknown))
        found = {id(call): frames for call, frames in zip(unknown, kept, strict=True) if frames}
        if not found:
            return page, []

        def settled(part: Any) -> Any:
            return _settled(part, found[id(part)]) if id(part) in found else part

        messages = tuple(replace(message, parts=tuple(map(settled, message.parts))) for message in page.messages)
        news = [frame for call in page.latest_calls for frame in found.get(id(call), ())]
        return replace(page, messages=messages), news

    async def run_once(
        self, review: Review, finished: FinishedCalls, call: ToolCallPart, execute: Callable[[], Awaitable[Any]]
    ) -> Any:
        if approval := review.approved.get(call.tool_call_id):
            posted = next(each for each in review.calls if each.id == call.tool_call_id)
            if not await self._approvals.spend(approval):
                return await self._result_of_another_request(posted)
            self._running[posted.id] = (posted, [])
        return await finished.result_of(call, execute)

    async def keep(self, frames: Iterable[Frame]) -> None:
        """Call it before the page is sent them, since the page may never read them."""
        for frame in frames if self._running else ():
            if frame.get("toolCallId") not in self._running:
                continue
            call, sent = self._running[frame["toolCallId"]]
            sent.append(frame)
            if frame["type"] == "tool-approval-request":
                # The user is asked again, and only that new approval can run the call.
                await self._put(call, [failure_frame(call.id, Outcome.APPROVAL_INVALID)])
            elif frame["type"].startswith("tool-output-"):
                await self._put(call, sent)

    async def _result_of_another_request(self, call: Call) -> Any:
        """That request has spent the approval, and its tool may still be running."""
        for _ in range(int(self._timings.repeated_approval / _POLL_SECONDS)):
            if frames := await self._kept(call):
                first = _settled(call, frames)
                if not is_same(first.edits, call.edits):
                    break
                if first.has_output:
                    return first.output
                raise ToolFailed(str(first.error))
            await asyncio.sleep(_POLL_SECONDS)
        raise ToolFailed(Outcome.INTERRUPTED.sentence)

    async def _put(self, call: Call, frames: list[Frame]) -> None:
        del self._running[call.id]
        *earlier, result = frames
        if len(json.dumps(result.get("output"))) > RESULT_CHARACTERS:
            spent = failure_frame(call.id, Outcome.APPROVAL_SPENT)
            marks = with_marks(result.get("providerMetadata"), **marks_in(spent["providerMetadata"]))
            result = {**spent, "providerMetadata": marks}
        await asyncio.shield(self._store.put(self._key(call), _FIELD, json.dumps([*earlier, result])))

    async def _kept(self, call: Call) -> list[Frame]:
        return json.loads(await self._store.get(self._key(call), _FIELD) or "[]")

    def _key(self, call: Call) -> str:
        """Only a holder of the chat knows the nonce, so the approval need not be valid still."""
        nonce = nonce_in(call.approval.id if call.approval else "")
        return sha256(json.dumps(["approval", self._owner, nonce, call.id, call.name]).encode()).hexdigest()


def _is_unknown(call: Call) -> bool:
    """A refusal too, since another copy of the chat may have approved the call."""
    if call.approval is None or call.is_on_server is False:
        return False
    is_open = not call.has_result or call.outcome is Outcome.INTERRUPTED
    return call.state == "approval-responded" or (call.approval.approved and is_open)


def _settled(call: Call, frames: Iterable[Mapping[str, Any]]) -> Call:
    for frame in frames:
        call = replace(
            call,
            state=frame["type"].removeprefix("tool-"),
            input=frame.get("input", call.input),
            output=frame.get("output"),
            error=frame.get("errorText"),
            is_preliminary=None,
            is_on_server=True,
            result_metadata=frame.get("providerMetadata"),
        )
    return call
