"""The journal of a chat that its page holds. It has a record of each approval, and remembers no other call.

A record is written when the question is put, and only one that still waits can start. So an approval cannot be forged,
passed to another user or used twice, and one that the server has forgotten runs nothing.
"""

import asyncio
import json
import logging
import secrets
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import islice
from typing import Any

from pydantic import TypeAdapter

from ..calls import CallResult, Event, Outcome, Question, State
from ..calls.result_limit import in_place_of
from ..errors import Failure
from ..json_values import Json, is_same, with_exact_integers
from ..limits import Limits
from ..runtime.timings import Timings
from ..wire import PageRequest
from ..wire.marks import with_marks
from ..wire.messages import Call, Message
from ..wire.operations import QueuedApproval
from ..wire.results import arguments_of, in_order, with_result
from .records import Records

logger = logging.getLogger("agentickit_pai")

_MOST_EARLIER_CALLS = 32
_RESULT_CHARACTERS = 256 * 1024
_POLL_SECONDS = 0.05
_TOO_LARGE = "The tool finished on an earlier request. Its result was too large to keep."
_UNREACHABLE = "The server cannot reach its record of approvals, so the tool was not started. Try again."


@dataclass(frozen=True)
class _Record:
    state: State
    arguments: Json | None = None
    preview: Any = None
    expires: float = 0
    runner: str = ""
    """It names the request that started the call. If Redis's reply is lost and asked for again, that one still won."""
    result: CallResult | None = None

    @classmethod
    def parse(cls, text: str) -> "_Record":
        return _RECORD.validate_python(json.loads(text)) if text else cls(State.WAITING.after(Event.FORGET))

    @classmethod
    def ended(cls, result: CallResult) -> "_Record":
        return cls(result.outcome.state, result=result)

    @property
    def text(self) -> str:
        return json.dumps(self, default=vars)


_RECORD = TypeAdapter(_Record)


class ApprovalJournal:
    """This is one request's view of it."""

    def __init__(self, records: Records, limits: Limits, timings: Timings, *, owner: str) -> None:
        self._records = records
        self._limits = limits
        self._timings = timings
        self._owner = owner
        self._runner = secrets.token_hex(8)
        self._wait_until: float | None = None
        self._to_run: dict[str, tuple[Call, str]] = {}
        """By id, it has each approved call, and its record as this request last saw it."""

    async def look_up(self, page: PageRequest) -> tuple[PageRequest, dict[str, CallResult]]:
        """Gives the chat with the journal's word on its approvals, and by call the results that the page lacks.

        A call that is still approved in its last step afterwards is to run. Any other waiting approval is spent.
        """
        latest = [call for call in in_order(page.latest_calls) if _is_unconfirmed(call)]
        live = {id(call) for call in latest}
        parts = (part for message in reversed(page.messages) for part in message.parts if id(part) not in live)
        earlier = (part for part in parts if isinstance(part, Call) and _is_unconfirmed(part))
        calls = [*latest, *islice(earlier, _MOST_EARLIER_CALLS)]
        changed: dict[int, Call] = {}
        results: dict[str, CallResult] = {}
        try:
            texts = await self._records.read([self._key(call) for call in calls]) if calls else []
            for call, text in zip(calls, texts, strict=True):
                found = await self._reconcile(call, text, page, may_run=id(call) in live and call.is_approved)
                if isinstance(found, CallResult):
                    results[call.id], changed[id(call)] = found, with_result(call, found)
                elif found:
                    changed[id(call)] = found
        except Exception as error:
            # An answer to a question must be recorded. For earlier calls, the page's own word will do.
            if any(call.state == "approval-responded" for call in latest):
                raise Failure(500, "internal", _UNREACHABLE) from error
            _warn(error)
        if changed:
            page = replace(page, messages=tuple(_with_calls(message, changed) for message in page.messages))
        return page, results

    async def ask(self, questions: Mapping[str, Question]) -> None:
        expires = time.time() + self._limits.approval_seconds
        for call_id, question in questions.items():
            record = _Record(State.WAITING, question.arguments, question.preview, expires)
            await self._swap(self._key_of(question.approval_id, call_id, question.tool), "", record)

    async def start(self, call_id: str) -> CallResult | None:
        if call_id not in self._to_run:
            return None
        call, text = self._to_run[call_id]
        if _Record.parse(text).state is State.WAITING:
            text = await self._swap(self._key(call), text, _Record(State.RUNNING, runner=self._runner))
            self._to_run[call_id] = (call, text)
        return None if _Record.parse(text).runner == self._runner else await self._result_of_another_request(call)

    async def finish(self, call_id: str, result: CallResult) -> None:
        """Call it before the page is sent the result, since the page may never read it."""
        call, text = self._to_run.pop(call_id, (None, ""))
        record = _Record.parse(text)
        if call and (record.state is State.WAITING or record.runner == self._runner):
            if len(json.dumps(result.output)) > _RESULT_CHARACTERS:
                result = replace(result, output=in_place_of(result.output, _TOO_LARGE))
            try:
                await asyncio.shield(self._records.swap(self._key(call), text, _Record.ended(result).text))
            except Exception as error:
                _warn(error)

    async def withdraw(self, approvals: Sequence[QueuedApproval]) -> None:
        """Ends those that have not started. The request that was to run them then finds their result."""
        keys = [self._key_of(each.approval_id, each.call_id, each.tool) for each in approvals]
        for key, text in zip(keys, await self._records.read(keys) if keys else [], strict=True):
            if _Record.parse(text).state is State.WAITING:
                await self._swap(key, text, _Record.ended(CallResult.of(Outcome.NOT_RUN)))

    async def hand_over(self) -> None:
        """An approved call that waits again goes on under a new approval, or in the page, so this one is over."""
        for call_id in list(self._to_run):
            await self.finish(call_id, CallResult.of(Outcome.APPROVAL_INVALID))

    async def _reconcile(self, call: Call, text: str, page: PageRequest, *, may_run: bool) -> Call | CallResult | None:
        """Returns the call that is to run, or its result, or None where the page's copy is right."""
        record = _Record.parse(text)
        if record.state is State.WAITING:
            if may_run and time.time() < record.expires:
                return self._approved(call, text, record, page)
            outcome = call.closed_outcome
            if outcome.state is State.UNKNOWN:
                outcome = Outcome.APPROVAL_EXPIRED if may_run else Outcome.NOT_RUN
            text = await self._records.swap(self._key(call), text, _Record.ended(CallResult.of(outcome)).text)
            record = _Record.parse(text)
        if record.state is State.RUNNING and may_run:
            # The run must not see this call, since a validator that refused it would say that it never started.
            return await self._result_of_another_request(call)
        if not text:
            # The user's no stands by itself. Their yes may have been used before the server forgot it.
            return CallResult.of(Outcome.APPROVAL_INVALID) if may_run else None
        result = record.result or CallResult.of(record.state.closed(Outcome.NOT_RUN))
        has_not_run = {result.outcome.state, call.closed_outcome.state} <= {State.DECLINED, State.NOT_RUN}
        page_is_right = has_not_run or result.outcome is call.closed_outcome
        return None if page_is_right and not may_run else result

    def _approved(self, call: Call, text: str, record: _Record, page: PageRequest) -> Call | CallResult:
        """The arguments and the preview are the record's. The page's arguments must be the ones that it was shown."""
        arguments, tool = record.arguments or {}, page.tools.get(call.name)
        if not is_same(with_exact_integers(arguments_of(call, page.tools)), with_exact_integers(arguments)):
            return CallResult.of(Outcome.APPROVAL_INVALID)
        page_input = tool.for_the_page(arguments) if tool else arguments
        approved = replace(call, input=page_input, metadata=with_marks(call.metadata, preview=record.preview))
        self._to_run[call.id] = (approved, text)
        return approved

    async def _result_of_another_request(self, call: Call) -> CallResult:
        """That request has started the call, and its tool may still be running."""
        self._wait_until = deadline = self._wait_until or time.monotonic() + self._timings.repeated_approval
        with suppress(Exception):
            while (record := await self._read(call)).state is State.RUNNING and time.monotonic() < deadline:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)
            if record.result and is_same(record.result.edits, call.edits):
                return record.result
        return CallResult.of(Outcome.INTERRUPTED)

    async def _read(self, call: Call) -> _Record:
        return _Record.parse(*await self._records.read([self._key(call)]))

    async def _swap(self, key: str, old: str, new: _Record) -> str:
        try:
            return await self._records.swap(key, old, new.text)
        except Exception as error:
            raise Failure(500, "internal", _UNREACHABLE) from error

    def _key(self, call: Call) -> str:
        return self._key_of(call.approval.id if call.approval else "", call.id, call.name)

    def _key_of(self, approval_id: str, call_id: str, tool: str) -> str:
        return sha256(json.dumps([self._owner, approval_id, call_id, tool]).encode()).hexdigest()


def _is_unconfirmed(call: Call) -> bool:
    """Declined calls are looked up too: another tab may have approved them."""
    if call.approval is None or call.is_on_server is False:
        return False
    return not call.has_result or call.closed_outcome.state is State.UNKNOWN


def _with_calls(message: Message, changed: Mapping[int, Call]) -> Message:
    return replace(message, parts=tuple(changed.get(id(part), part) for part in message.parts))


def _warn(error: Exception) -> None:
    logger.warning("Redis failed with %s, so a page may not learn how an approved call ended.", type(error).__name__)
