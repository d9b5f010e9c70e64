"""A stand-in for a model that follows a script. Everything else in the endpoint really runs.

It reads the chat's history and the page's request, and never the prompt, whose wording may change.
"""

import asyncio
import json
import re
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from pydantic_ai import (
    ModelMessage,
    ModelResponse,
    ModelResponseStreamEvent,
    ModelSettings,
    RunContext,
    TextPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agentickit_pai.calls import Outcome

_NAME = "replay"
# This is slow enough to reload during a long reply.
_WORDS_A_SECOND = 25

_DECLINED = "You cancelled that, so I stopped there."
_NOT_DONE = "That did not go as planned, so I stopped there. The card above shows what happened."
_OTHER_MESSAGE = """This replay is scripted, and knows only the suggestions. To ask anything, start the demo again \
without `--replay`, and with one of these:

- A key in the environment, such as `GROQ_API_KEY`, `ANTHROPIC_API_KEY` or `OPENAI_API_KEY`.
- A running Ollama with a model that calls tools: `ollama pull qwen3`."""

_request_body: ContextVar[bytearray] = ContextVar("request_body")


@dataclass(frozen=True)
class Call:
    tool: str
    input: dict[str, Any]


@dataclass(frozen=True)
class Turn:
    step: int
    """This is how many steps the turn has had."""
    results: list[Any]
    """These are the results of the last step's calls that succeeded."""
    state: Mapping[str, Any]


Reply = str | list[Call]
Steps = Sequence[Reply | Callable[[Turn], Reply]]
"""The last step repeats until it gives text. A step none of whose calls succeeds ends the turn."""
Script = Mapping[str, Steps]


def call(tool: str, **arguments: Any) -> list[Call]:
    return [Call(tool, arguments)]


def keep_request(app: ASGIApp) -> ASGIApp:
    """Lets the replay read the page's state, which is in the request's body."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        _request_body.set(body := bytearray())

        async def receive_and_keep() -> Message:
            message = await receive()
            body.extend(message.get("body", b""))
            return message

        await app(scope, receive_and_keep, send)

    return serve


class Replay(Model):
    def __init__(self, script: Script) -> None:
        super().__init__()
        self._script = {_letters(message): steps for message, steps in script.items()}

    @property
    def model_name(self) -> str:
        return _NAME

    @property
    def system(self) -> str:
        return "demo"

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        """Only the summary of a very long chat is asked for without a stream."""
        return ModelResponse([TextPart("A scripted replay cannot summarise.")], model_name=_NAME)

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        # `messages` has the page's state placed in it, and the run's own history does not.
        reply = self._reply_to(run_context.messages if run_context else messages)
        # A suggestion from one of an app's chats can be typed into another, which has other tools.
        tools = {tool.name for tool in model_request_parameters.function_tools}
        can_play = isinstance(reply, str) or all(call.tool in tools for call in reply)
        yield _Stream(model_request_parameters, reply if can_play else _OTHER_MESSAGE)

    def _reply_to(self, history: Sequence[ModelMessage]) -> Reply:
        message, results_by_step = _newest_turn(history)
        if not (steps := self._script.get(_letters(message))):
            return _OTHER_MESSAGE
        results = results_by_step[-1] if results_by_step else []
        done = [result.content for result in results if _is_done(result)]
        if results and not done:
            return _DECLINED if all(map(_is_declined, results)) else _NOT_DONE
        turn = Turn(step=len(results_by_step), results=done, state=_page_state())
        step = steps[min(turn.step, len(steps) - 1)]
        return step(turn) if callable(step) else step


def _letters(message: str) -> str:
    """Case, spacing and punctuation make no difference to a message."""
    return "".join(filter(str.isalnum, message.casefold()))


def _newest_turn(history: Sequence[ModelMessage]) -> tuple[str, list[list[ToolReturnPart]]]:
    """Returns the user's newest message, and the results of each step since. A message with a file counts as empty."""
    text = ""
    steps: list[list[ToolReturnPart]] = []
    for message in history:
        if isinstance(message, ModelResponse) and message.tool_calls:
            steps.append([])
        for part in message.parts:
            if isinstance(part, UserPromptPart):
                text, steps = part.content if isinstance(part.content, str) else "", []
            elif isinstance(part, ToolReturnPart) and steps:
                steps[-1].append(part)
    return text, steps


def _is_done(result: ToolReturnPart) -> bool:
    output = result.model_response_object()
    return result.outcome == "success" and output.get("ok") is not False and output.get("success") is not False


def _is_declined(result: ToolReturnPart) -> bool:
    reason = result.model_response_object().get("reason")
    return result.outcome == "denied" or reason in (Outcome.DECLINED.sentence, Outcome.CANCELLED.sentence)


def _page_state() -> dict[str, Any]:
    context: dict[str, Any] = json.loads(_request_body.get()).get("context") or {}
    return {name: entry.get("value") for name, entry in context.items()}


@dataclass
class _Stream(StreamedResponse):
    reply: Reply
    began: datetime = field(default_factory=lambda: datetime.now(UTC))

    async def _get_event_iterator(self) -> AsyncIterator[ModelResponseStreamEvent]:
        parts, reply = self._parts_manager, self.reply
        if isinstance(reply, list):
            for index, call in enumerate(reply):
                yield parts.handle_tool_call_part(vendor_part_id=index, tool_name=call.tool, args=call.input)
        else:
            for word in [reply] if reply == _OTHER_MESSAGE else re.findall(r"\s*\S+", reply):
                for event in parts.handle_text_delta(vendor_part_id=0, content=word):
                    yield event
                await asyncio.sleep(1 / _WORDS_A_SECOND)
        self.finish_reason = "tool_call" if isinstance(reply, list) else "stop"

    async def close_stream(self) -> None:
        """There is no connection to close."""

    @property
    def model_name(self) -> str:
        return _NAME

    @property
    def provider_name(self) -> None:
        return None

    @property
    def provider_url(self) -> None:
        return None

    @property
    def timestamp(self) -> datetime:
        return self.began
