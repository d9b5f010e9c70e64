"""One call of the agent, with our capabilities around it, and how it ended."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from pydantic_ai import (
    DeferredToolRequests,
    DeferredToolResults,
    FilePart,
    ModelMessage,
    ModelResponse,
    NativeToolCallPart,
    NativeToolReturnPart,
    TextPart,
    UsageLimits,
    exceptions,
)
from pydantic_ai.capabilities import AbstractCapability

from ..calls import Journal, OpenCalls
from ..calls.questions import Questions
from ..errors import Failure, explain, is_rejection
from ..models.adapted import ModelAdapter
from ..models.compat.errors import gave_no_output, is_out_of_tool_retries, is_too_long
from ..models.retries import Retries
from ..usage import Meter
from .capabilities import capabilities_in_order
from .compaction.window import Window
from .copilot import Copilot
from .events import CutShort, Ending, Failed, Finished, Notice, Paused, RunEvent
from .held_events import HeldEvents
from .input import RunInput
from .steps import Steps
from .tools.browser_tools import BrowserToolset
from .tools.call_ids import CallIds

# `max_steps` is the limit here.
_NO_LIMITS = UsageLimits(request_limit=None)


class Attempt:
    def __init__(
        self,
        copilot: Copilot,
        run_input: RunInput,
        messages: list[ModelMessage],
        emit: Callable[[RunEvent], Awaitable[None]],
        meter: Meter,
    ) -> None:
        self._copilot = copilot
        self._input = run_input
        self._messages = messages
        self._browser_tools = BrowserToolset(run_input.browser_tools, copilot.max_steps)
        self._meter = meter
        self._window = Window(copilot.limits.context_tokens, run_input.state)
        allowed = min(copilot.max_steps, run_input.steps_left_in_turn)
        call_ids = CallIds(messages, run_input.summary.calls if run_input.summary else 0)
        retries = Retries(copilot.timings.retry_pauses)
        self._adapter = ModelAdapter(run_input.provider_options, copilot.limits, retries, run_input.model.warn)
        events = HeldEvents(holds_text=copilot.hosted.has_output_validators and not run_input.page_discards)
        self._steps = Steps(allowed, emit, call_ids, meter, retries, events, run_input.page_discards)

    @property
    def has_output(self) -> bool:
        return self._steps.has_output

    async def run(
        self, deps: Any, calls: OpenCalls, journal: Journal, capabilities: Sequence[AbstractCapability[Any]]
    ) -> Ending:
        copilot, run_input, hosted, steps = self._copilot, self._input, self._copilot.hosted, self._steps
        skill_tools = [copilot.skill_tools] if run_input.skills and run_input.skills.offers_more else []
        approvals = (
            DeferredToolResults(approvals=dict.fromkeys(run_input.approved, True)) if run_input.approved else None
        )
        questions = Questions(run_input.approved)
        ours = capabilities_in_order(
            copilot, run_input, steps, self._adapter, self._window, self._meter, calls, journal, questions
        )
        try:
            result = await hosted.agent.run(
                message_history=self._messages,
                deferred_tool_results=approvals,
                # Naming the agent's own model would overrule a capability that picks one.
                model=None if run_input.model.model is hosted.agent.model else run_input.model.model,
                output_type=hosted.output_type,
                deps=deps,
                conversation_id=run_input.chat_id or None,
                toolsets=[*skill_tools, self._browser_tools],
                capabilities=[*capabilities, *ours],
                retries={"tools": copilot.max_steps},
                usage=self._meter.run_usage,
                usage_limits=_NO_LIMITS,
                event_stream_handler=steps.forward,
                infer_name=False,
            )
            if isinstance(result.output, DeferredToolRequests):
                await journal.ask(asked := questions.about(result.output))
                return Paused(result.output, asked)
        except Exception as error:
            return self._ending_of(error)
        if steps.last and _ends_in_an_answer(steps.last):
            return Finished(steps.last.finish_reason)
        return CutShort(Notice.OUT_OF_STEPS if steps.ran_out else Notice.NO_ANSWER)

    def _ending_of(self, error: Exception) -> Ending:
        if is_out_of_tool_retries(error):
            return CutShort(
                Notice.OUT_OF_STEPS if self._steps.step_count >= self._steps.allowed else Notice.OUT_OF_RETRIES
            )
        if gave_no_output(error):
            return CutShort(Notice.NO_ANSWER)
        if isinstance(error, exceptions.UserError):
            error = self._browser_tools.as_clash(error) or error
        if isinstance(error, exceptions.ModelAPIError) and (url := self._input.model.model.base_url):
            # The note is for the log, since an SDK says only "Connection error", or "404".
            error.add_note(f"The provider's address is {url}")
        return Failed(error, self._explain(error))

    def _explain(self, error: Exception) -> Failure:
        if is_too_long(error):
            return self._window.explain_refusal()
        failure = explain(error)
        if not (self._input.provider_options.names and is_rejection(error)):
            return failure
        names = ", ".join(self._input.provider_options.names)
        advice = f"The model may refuse one of these options, so try without it in get_provider_options: {names}."
        kind = "provider" if failure.status == 502 else "internal"
        return Failure(failure.status, kind, f"{failure.message} {advice}")


def _ends_in_an_answer(response: ModelResponse) -> bool:
    for part in reversed(response.parts):
        if isinstance(part, NativeToolCallPart | NativeToolReturnPart):
            break
        if isinstance(part, FilePart) or (isinstance(part, TextPart) and part.content.strip()):
            return not response.tool_calls
    return False
