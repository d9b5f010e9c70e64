"""Decides when a chat's older turns are summarised, and by whom.

pydantic-ai asks the agent's own compaction first. Ours is for an agent that has none, and for a chat that would end.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic_ai import CallToolsNode, ModelMessage, ModelRequest, ModelResponse, RunContext, SystemPromptPart
from pydantic_ai.capabilities import (
    AbstractCapability,
    AgentNode,
    CombinedCapability,
    CompactionRequest,
    CompactionResult,
    NodeResult,
    WrapperCapability,
    on_event,
)
from pydantic_ai.exceptions import RetryModelRequest
from pydantic_ai.messages import CompactionEndEvent, CompactionPart, CompactionStartEvent, post_compaction_window
from pydantic_ai.models import ModelRequestContext

from ...capability import Capability
from ...errors import Failure
from ...models.adapted import ModelAdapter
from ...models.compat.errors import is_too_long
from ...usage import Meter
from ..events import RunEvent, SummaryFailed, SummaryMade, SummaryStarted
from ..input import RunInput
from .long_results import ResultCutter
from .split_history import HistorySplit, parts_of, split_history, summary_of
from .summarizing import Summarizer, UnfinishedSummary, notes_in, transcript
from .summary import Summary
from .window import Window

_HANDLER = "agentickit-pai"
_CROWDED = "the page's request is near a limit"
# These are shares of the window. The rest of it is for the reply, and for the error in our estimate.
_FULL = 0.8
_WORTH_A_SUMMARY = 0.1
# This is a share of the room that instructions, tools and state leave.
_KEPT = 0.25


@dataclass
class Compaction(Capability):
    run_input: RunInput
    window: Window
    cutter: ResultCutter
    meter: Meter
    emit: Callable[[RunEvent], Awaitable[None]]
    adapter: ModelAdapter
    _latest: Summary | None = None
    _failure: Exception | None = None
    _was_unfinished: bool = False

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        window, model = self.window, request_context.model
        window.check_state(model)
        size = window.count_history(request_context.messages)
        size += window.count_fixed(request_context.model_request_parameters)
        if self.run_input.is_crowded and not self._latest:
            ctx.request_compaction(reason=_CROWDED, capability=self)
        elif size > _FULL * window.tokens(model) and self._should_summarize_here(ctx):
            ctx.request_compaction(reason="threshold")
        return request_context

    async def on_model_request_error(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, error: Exception
    ) -> ModelResponse:
        """A refusal shows that the window is smaller than we thought, so the prompt is fitted to it again."""
        window, model = self.window, request_context.model
        if not is_too_long(error):
            raise error
        # The run starts again with fewer files. Once the model has answered with them, they are not the cause.
        suspects_files = ctx.run_step <= 1 and not self.run_input.approved and window.may_be_mostly_files()
        if suspects_files or not window.lower(window.count_sent()):
            raise error
        if self.cutter.would_cut_more(model):
            raise RetryModelRequest
        if self._split(list(window.sent), keep=0, least=_WORTH_A_SUMMARY * window.tokens(model)):
            raise self._failure or RetryModelRequest
        raise error

    async def compact_history(self, ctx: RunContext[Any], request: CompactionRequest) -> CompactionResult | None:
        asked = request.conversation_request
        tokens = self.window.tokens(asked.model)
        if request.reason == _CROWDED:
            # A page leaves out whole turns, whatever their results take once they are cut.
            split = self._split(request.messages, keep=0, least=1, whole_turns=True)
        elif request.reason != "context_overflow" and self._should_summarize_here(ctx):
            room = _FULL * tokens - self.window.count_fixed(asked.parameters)
            split = self._split(request.messages, keep=_KEPT * room, least=_WORTH_A_SUMMARY * tokens)
        else:
            split = None
        # Once the provider has refused the chat, an excerpt can stand in for a summary that the model does not finish.
        if split is None or self._failure or (self._was_unfinished and not self.window.has_refused):
            return None

        await self.emit(SummaryStarted())
        summarizer = Summarizer(asked.model, asked.settings or {}, self.window, self.meter, self.adapter)
        lines = transcript(split.older, for_the_page=self.run_input.is_held_by_the_page)
        try:
            text = await summarizer.summarize(notes_in(split.older), lines)
        except Failure:
            raise
        except Exception as error:
            # The chat goes on whole if it can, and the next request tries again.
            self._was_unfinished = isinstance(error, UnfinishedSummary)
            self._failure = None if self._was_unfinished else error
            await self.emit(SummaryFailed(error))
            return None
        # It is kept now, since pydantic-ai's end event does not come if the model then fails.
        await self._keep(text, request.messages[: len(request.messages) - len(split.kept)], list(split.kept))
        return _result(split, CompactionPart(text))

    @on_event(CompactionStartEvent)
    async def report_agents_summary(self, ctx: RunContext[Any], event: CompactionStartEvent) -> None:
        if event.reason != _CROWDED and _has_own_compaction(ctx):
            await self.emit(SummaryStarted())

    @on_event(CompactionEndEvent)
    async def keep_agents_summary(self, ctx: RunContext[Any], event: CompactionEndEvent) -> None:
        record, part = event.record, event.record.part
        # Trimming is free to do again, and is done from the whole history.
        if record.handler == _HANDLER or part.kind == "truncation" or record.summarized is None:
            return
        # A strategy may keep some of the user's older messages beside its summary.
        beside = parts_of(ctx.messages[record.part_message_index : record.kept_from])
        lines = transcript(beside, for_the_page=self.run_input.is_held_by_the_page)
        text = "\n\n".join(filter(None, [part.content, *lines]))
        kept = (record.replaced or [])[len(record.summarized) :]
        await self._keep(text, record.summarized, kept, None if part.content else part)

    async def after_node_run(
        self, ctx: RunContext[Any], *, node: AgentNode[Any], result: NodeResult[Any]
    ) -> NodeResult[Any]:
        """A provider may also summarise as it answers, and then there is no event."""
        if isinstance(node, CallToolsNode) and self.window.sent:
            response = node.model_response
            if part := next((part for part in response.parts[::-1] if isinstance(part, CompactionPart)), None):
                replaced = post_compaction_window(self.window.sent)
                await self._keep(part.content or "", replaced, [response], None if part.content else part)
        return result

    async def _keep(
        self, text: str, replaced: list[ModelMessage], kept: list[ModelMessage], opaque: CompactionPart | None = None
    ) -> None:
        self._latest = summary_of(text, replaced, kept, self.run_input, self._latest or self.run_input.summary, opaque)
        await self.emit(SummaryMade(self._latest))

    def _should_summarize_here(self, ctx: RunContext[Any]) -> bool:
        return self.window.has_refused or not _has_own_compaction(ctx)

    def _split(
        self, messages: list[ModelMessage], *, keep: float, least: float, whole_turns: bool = False
    ) -> HistorySplit | None:
        """Returns None if the split would free fewer tokens than `least`."""
        count = self.window.count
        split = split_history(messages, self.run_input.turns, count, keep=keep, whole_turns=whole_turns)
        older = split.older if split else ()
        freed = sum(count(part) for part in older if not isinstance(part, SystemPromptPart | CompactionPart))
        return split if freed >= max(least, 1) else None


def _result(split: HistorySplit, part: CompactionPart) -> CompactionResult:
    system = [each for each in split.older if isinstance(each, SystemPromptPart)]
    head = ModelRequest([*system, part, *split.opening])
    return CompactionResult(messages=[head, *split.kept], part=part, handler=_HANDLER, kept_from=1)


def _has_own_compaction(ctx: RunContext[Any]) -> bool:
    found: list[AbstractCapability[Any]] = []
    if ctx.root_capability:
        ctx.root_capability.apply(found.append)
    for capability in found:
        while isinstance(capability, WrapperCapability):
            capability = capability.wrapped
        compacts = type(capability).compact_history is not AbstractCapability[Any].compact_history
        if compacts and not isinstance(capability, Compaction | CombinedCapability):
            return True
    return False
