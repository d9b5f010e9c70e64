"""The page's loop: post, settle the reply's calls one by one, post again. It stops where the user is asked."""

import base64
import mimetypes
import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from ...calls import Outcome
from ...json_values import changes
from ...wire import MessageWriter
from ...wire.marks import marks_in
from ...wire.messages import read_message
from ...wire.summaries import since_the_summary
from . import answers
from .connection import Connection, PageError, RefusedAnswer
from .offers import Tool
from .registry import Registry
from .replies import Call, Reply, calls_of, name_of
from .transcript import Transcript
from .values import Json, as_json, as_result

# A failure points at the line of the test, not into this file.
__tracebackhide__ = True

# The endpoint ends a turn long before this. Another app might not, and a test should fail rather than hang.
_MOST_POSTS = 200
_FAILED = "The action failed."
_LONGEST_REASON = 1_000


@dataclass(frozen=True)
class _Question:
    call: Json
    kind: Literal["approval", "confirm", "render"]
    """A server tool's approval, a page tool's confirmation, or the interface of a `render_and_wait` action."""
    description: str
    edits: Json | None = None
    """Those of the confirmation that came before it."""
    preview: Any = None
    changed: bool = False

    def as_call(self) -> Call:
        return replace(Call.of(self.call), description=self.description, preview=self.preview, changed=self.changed)


class Chat:
    def __init__(self, connection: Connection, registry: Registry, model: str | None, *, is_stored: bool) -> None:
        self.messages: list[Json] = []
        self._is_stored = is_stored
        self._stored_id = secrets.token_hex(8)
        self._tab = {"tab": secrets.token_hex(8)} if is_stored else {}
        self._connection = connection
        self._transcript = Transcript()
        self._registry = registry
        self._model = {"model": model} if model else {}
        self._question: _Question | None = None
        self._must_ask: set[str] = set()
        self._has_opened_a_chat = False

    @property
    def id(self) -> str | None:
        if not self.messages:
            return None
        return self._stored_id if self._is_stored else self.messages[0].get("id")

    async def open(self, chat_id: str | None) -> Reply:
        """A turn that was waiting goes on: a question is asked again, and a call that had started is interrupted.

        If the page comes from another chat, every waiting call asks first.
        """
        if not self._is_stored:
            raise TypeError("Only a chat that the server keeps can be opened. Make the page with chats=True.")
        messages: list[Json] = []
        started: list[str] = []
        place: Json | None = {} if chat_id else None
        while place is not None:
            older = await self._connection.ask({"op": "get", "id": chat_id, **self._tab, **place})
            started = older.get("started", [])
            messages[:0] = older["messages"]
            place = {"cursor": older["next"]} if "next" in older else None
        was_left = chat_id != self.id and (self._has_opened_a_chat or bool(self.messages))
        self._has_opened_a_chat = True
        self.messages[:], self._stored_id = messages, chat_id or secrets.token_hex(8)
        self._question, self._must_ask = None, set()
        for call in self._waiting():
            if call["toolCallId"] in started:
                answers.interrupt(call)
            elif was_left or marks_in(call.get("callProviderMetadata")).get("asked"):
                self._must_ask.add(call["toolCallId"])
        if not (waiting := self._waiting()):
            return self._reply()
        can_settle = waiting[0]["state"] == "approval-requested" or name_of(waiting[0]) in self._registry.tools()
        return await self._go_on() if can_settle else self._reply()

    async def send(self, text: str, files: Sequence[str | os.PathLike[str]]) -> Reply:
        parts = [*map(_file_part, files), *([{"type": "text", "text": text}] if text.strip() else [])]
        if not parts:
            raise ValueError("A page sends no empty message. Give some text or a file.")
        if question := self._question:
            # A new message would cancel an approval that is not yet posted, so that goes first.
            has_approval = any(map(answers.is_approved, calls_of(self.messages[-1])))
            if not files and (has_approval or question.kind != "render"):
                return await self._skip_calls(question, reason=text)
            if has_approval:
                await self._skip_calls(question)
        self._close_calls()
        self.messages.append({"id": secrets.token_hex(8), "role": "user", "parts": parts})
        return await self._go_on()

    async def approve(self, given: Mapping[str, object]) -> Reply:
        question = self._open_question("approve", "approval", "confirm")
        call = question.call
        edits = changes(call.get("input"), {**(question.edits or {}), **as_json(given)})
        if question.kind == "approval":
            self._question = None
            answers.decide(call, approved=True, **({"input": edits} if edits else {}))
        else:
            if edits and (tool := self._registry.tools().get(name_of(call))):
                _check_edits(tool, call, edits)
            self._question = None
            self._question = await self._run(call, confirmed=question, edits=edits)
        return await self._go_on()

    async def decline(self, reason: str | None) -> Reply:
        question, self._question = self._open_question("decline", "approval", "confirm", "render"), None
        if question.kind == "render":
            answers.refuse(question.call, Outcome.CANCELLED, reason=reason or "", edits=question.edits)
        else:
            answers.turn_down(question.call, Outcome.DECLINED, reason or "")
        return await self._go_on()

    async def respond(self, result: object) -> Reply:
        output = as_result(result)
        question, self._question = self._open_question("respond to", "render"), None
        answers.succeed(question.call, output, answer="responded", edits=question.edits)
        return await self._go_on()

    async def stop(self) -> Reply:
        if self._question:
            self._close_calls()
            await self._operate("stop", messages=self.messages[-1:])
        return self._reply()

    async def _skip_calls(self, question: _Question, reason: str = "") -> Reply:
        """Cancels the calls that still wait, so that the turn goes on with the answers that it has."""
        self._question = None
        outcome = Outcome.DECLINED if reason and question.kind != "render" else Outcome.CANCELLED
        edits = question.edits if question.kind == "render" else None
        answers.turn_down(question.call, outcome, reason, edits=edits)
        for call in self._waiting():
            answers.turn_down(call, Outcome.CANCELLED)
        return await self._go_on()

    def _open_question(self, verb: str, *kinds: str) -> _Question:
        question = self._question
        if question is None:
            said = f" The turn ended with {self._reply()}." if self.messages else ""
            raise AssertionError(f"There is nothing to {verb}: no call is waiting for the user.{said}")
        if question.kind not in kinds:
            answer = "respond(result)" if question.kind == "render" else "approve()"
            raise AssertionError(f'"{name_of(question.call)}" is waiting for {answer} or decline().')
        return question

    async def _go_on(self) -> Reply:
        try:
            return await self._loop()
        except RefusedAnswer as error:
            for call in calls_of(self.messages[-1]):
                if call["toolCallId"] == error.call_id:
                    answers.ask_again(call)
                    self._question = _approval_of(call)
            raise

    async def _loop(self) -> Reply:
        for _ in range(_MOST_POSTS):
            for call in self._waiting():
                if not self._question:
                    is_approval = call["state"] == "approval-requested"
                    self._question = _approval_of(call) if is_approval else await self._run(call)
            if self._question:
                await self._operate("results", messages=self.messages[-1:])
                if self._question.kind != "approval":
                    await self._operate("ask", **self._address_of(self._question.call))
                return self._reply()
            await self._post()
            if not self._waiting():
                return self._reply()
        raise PageError(f"The turn had not ended after {_MOST_POSTS} requests.", 200)

    async def _post(self) -> None:
        self._must_ask.clear()
        self._transcript.add(self.messages)
        body = {"id": self.id, "trigger": "submit-message", "discards": True, **self._model, **self._tab}
        frames = await self._connection.post({**body, **self._registry.request_fields(), "messages": self._to_post()})
        if self.messages[-1]["role"] != "assistant":
            self.messages.append({"id": secrets.token_hex(8), "role": "assistant", "parts": []})
        writer = MessageWriter(self.messages[-1])
        try:
            for frame in frames:
                writer.add(frame)
        finally:
            self._transcript.add(self.messages)

    async def _operate(self, op: str, **fields: object) -> None:
        if self._is_stored:
            await self._connection.ask({"op": op, "id": self.id, **self._tab, **fields})

    def _to_post(self) -> list[Json]:
        """The server has a stored chat already, but for the newest message and the answers that it closed."""
        if not self._is_stored:
            return since_the_summary({"messages": self.messages}, needs_content=True)[0]["messages"]
        *earlier, newest = self.messages
        return (
            [earlier[-1], newest] if newest["role"] == "user" and earlier and _ends_in_a_call(earlier[-1]) else [newest]
        )

    async def _run(
        self, call: Json, *, confirmed: _Question | None = None, edits: Json | None = None
    ) -> _Question | None:
        """Settles one of the page's own calls, unless the user must be asked first."""
        tool = self._registry.tools().get(name_of(call))
        if tool is None:
            return answers.refuse(call, Outcome.UNMOUNTED)
        try:
            given = _arguments(tool, call, edits)
        except AssertionError:
            raise
        except Exception as error:
            return answers.fail(call, str(error) or _FAILED, Outcome.NOT_RUN)
        try:
            preview = as_json(await tool.preview(given)) if tool.preview else None
        except AssertionError:
            raise
        except Exception as error:
            reason = str(error)[:_LONGEST_REASON]
            return answers.fail(
                call, str(error) or _FAILED, Outcome.FAILED, reason=reason, thrown=answers.thrown(error)
            )
        if confirmed and preview != confirmed.preview:
            return _Question(call, "confirm", tool.description, edits, preview, changed=True)
        must_ask = call["toolCallId"] in self._must_ask and not tool.render_and_wait
        if not confirmed and (tool.mutating or must_ask or tool.asks(given)):
            return _Question(call, "confirm", tool.description, preview=preview)
        if tool.render_and_wait:
            return _Question(call, "render", tool.description, edits)
        return await self._run_handler(tool, call, given, answer=confirmed and "approved", edits=edits)

    async def _run_handler(self, tool: Tool, call: Json, given: Any, **marks: object) -> None:
        try:
            answered = {"answered": True} if marks["answer"] else {}
            await self._operate("claim", **self._address_of(call), **answered, token=secrets.token_hex(8))
            result = await tool.run(given)
        except (AssertionError, PageError):
            # That is the test or the endpoint speaking, not the action.
            raise
        except Exception as error:
            answers.fail(call, str(error) or _FAILED, Outcome.FAILED, thrown=answers.thrown(error), **marks)
        else:
            answers.succeed(call, {"ok": True} if result is None else as_result(result), **marks)

    def _address_of(self, call: Json) -> Json:
        return {"messageId": self.messages[-1]["id"], "toolCallId": call["toolCallId"]}

    def _waiting(self) -> list[Json]:
        return list(filter(answers.waits_for_the_page, calls_of(self.messages[-1]))) if self.messages else []

    def _reply(self) -> Reply:
        has_reply = self.messages and self.messages[-1]["role"] == "assistant"
        waiting = self._question and self._question.as_call()
        return Reply.of(self.messages[-1] if has_reply else {"parts": []}, waiting)

    def _close_calls(self) -> None:
        """A new message ends whatever the last turn left open, so that none of it can run later."""
        self._question = None
        for message in self.messages:
            message["parts"] = [part for part in message["parts"] if part.get("state") != "input-streaming"]
            for call in calls_of(message):
                answers.close(call)


def _ends_in_a_call(message: Json) -> bool:
    return bool(read_message(message).latest_calls)


def _approval_of(call: Json) -> _Question:
    marks = marks_in(call.get("callProviderMetadata"))
    description, changed = marks.get("description", ""), bool(marks.get("changed"))
    return _Question(call, "approval", description, preview=marks.get("preview"), changed=changed)


def _check_edits(tool: Tool, call: Json, edits: Json) -> None:
    if fixed := [key for key in edits if key not in tool.editable]:
        raise ValueError(f'The user cannot change "{fixed[0]}". Add it to the `editable` of "{tool.name}".')
    _arguments(tool, call, edits)


def _arguments(tool: Tool, call: Json, edits: Json | None) -> Any:
    given = as_json(call.get("input", {}))
    try:
        return tool.takes.parse({**given, **as_json(edits)} if edits else given)
    except ValidationError as error:
        issues = [
            f"{'.'.join(map(str, issue['loc'])) or 'value'}: {issue['msg'].removeprefix('Value error, ')}"
            for issue in error.errors()
        ]
        raise ValueError(f"Invalid arguments. {'; '.join(issues)}") from error


def _file_part(file: str | os.PathLike[str]) -> Json:
    path = Path(file)
    media_type = mimetypes.guess_type(path.name)[0] or "application/octet-stream"
    url = f"data:{media_type};base64,{base64.b64encode(path.read_bytes()).decode()}"
    return {"type": "file", "mediaType": media_type, "filename": path.name, "url": url}
