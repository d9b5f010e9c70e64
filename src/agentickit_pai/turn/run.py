"""Running the agent for one request, and ending the reply whatever happens."""

import inspect
import secrets
from collections.abc import AsyncIterable
from typing import Any, Self

from pydantic_ai import AgentStreamEvent, DeferredToolRequests, DeferredToolResults, RunContext, UsageLimits, exceptions
from pydantic_ai.messages import ModelResponseRejectedEvent
from starlette.concurrency import run_in_threadpool

from ..errors import Failure, explain, is_rejection, root_cause
from ..history import STATE_PART
from ..models.provider_options import settings_from
from ..outlet import Outlet
from ..reply import Calls, Frame, Reply, Translator
from ..tracing import RequestTrace
from .call_ids import CallIds
from .copilot import Copilot
from .guard import Guard
from .plan import Plan
from .prompt import Prompt
from .steps import Steps, usage_so_far
from .toolset import BrowserToolset

# A larger body is read on a thread, so that other pages' streams keep flowing.
_INLINE_BYTES = 256 * 1024
_FINISH_REASONS = {"length": "length", "content_filter": "content-filter"}
# `max_steps` is the limit here.
_NO_LIMITS = UsageLimits(request_limit=None)

_OUT_OF_STEPS = "I stopped here, because I reached the limit on steps. Send another message and I will go on."
_OUT_OF_RETRIES = "I stopped here, because I could not get a tool to work. Try asking in another way."
_NO_ANSWER = "The model gave no answer. Send another message to go on."


class Turn:
    def __init__(self, copilot: Copilot, plan: Plan, provider_options: dict[str, Any], trace: RequestTrace) -> None:
        self._copilot = copilot
        self._plan = plan
        self._provider_options = provider_options
        self._trace = trace

    @classmethod
    async def prepare(cls, copilot: Copilot, body: bytes, trace: RequestTrace) -> Self:
        plan = Plan.of(copilot, body) if len(body) <= _INLINE_BYTES else await run_in_threadpool(Plan.of, copilot, body)
        trace.received(plan.page, plan.skills.names if plan.skills else ())
        options = copilot.get_provider_options() if copilot.get_provider_options else None
        settings = settings_from(await options if inspect.isawaitable(options) else options, plan.model)
        return cls(copilot, plan, settings, trace)

    async def run(self, deps: Any, outlet: Outlet) -> None:
        if self._plan.review.approved:
            outlet.keep_running()
        attempt = _Attempt(self._copilot, self._plan, self._provider_options, self._trace, outlet)
        error = await attempt.run(deps)
        if error and self._plan.history.has_files and not attempt.reply.has_output and _may_be_about_a_file(error):
            # No profile knows every model, and a file that one cannot read would fail each later request of the chat.
            self._trace.retried(error)
            attempt = _Attempt(self._copilot, self._plan.without_files(), self._provider_options, self._trace, outlet)
            error = await attempt.run(deps)
        if error:
            if isinstance(error, exceptions.ModelAPIError) and (address := self._plan.model.model.base_url):
                # For the log. An SDK says only "Connection error", or "404".
                error.add_note(f"The provider's address is {address}")
            self._trace.failed(error)
            failure = self._explain(error)
            if not outlet.is_streaming:
                await outlet.refuse(failure)
                return
            attempt.reply.fail(f"{failure.message} (request {self._trace.request_id})", attempt.metadata)
        await outlet.send(attempt.reply.take(), last=True)

    def _explain(self, error: Exception) -> Failure:
        failure = explain(error)
        if self._provider_options and is_rejection(error):
            names = ", ".join(self._provider_options)
            advice = f"The model may refuse one of these options, so try without it in get_provider_options: {names}."
            return Failure(
                failure.status, "provider" if failure.status == 502 else "internal", f"{failure.message} {advice}"
            )
        return failure


def _may_be_about_a_file(error: Exception) -> bool:
    # Local servers answer 500 to a picture for a model that has no eyes.
    return is_rejection(error) or isinstance(root_cause(error), exceptions.ModelServerError | NotImplementedError)


class _Attempt:
    def __init__(
        self, copilot: Copilot, plan: Plan, provider_options: dict[str, Any], trace: RequestTrace, outlet: Outlet
    ) -> None:
        self._copilot = copilot
        self._plan = plan
        self._trace = trace
        self._outlet = outlet
        page = plan.page
        resumed = [call for call in plan.answered if call.id in plan.review.approved]
        calls = Calls(page.tools, resumed, hold=page.watches_the_newest_part, has_skills=plan.skills is not None)
        self.reply = Reply(self._opening(), calls)
        self._browser_tools = BrowserToolset(page.tools, copilot.max_steps)
        self._translator = Translator()
        self._call_ids = CallIds(plan.history.call_ids)
        allowed = min(copilot.max_steps, plan.steps_left_in_turn)
        self._steps = Steps(allowed, self._call_ids, self._begin_step, usage_so_far(page))
        self._prompt = Prompt(copilot, page, plan.skills.prompt if plan.skills else "", plan.state, provider_options)

    @property
    def metadata(self) -> Frame:
        return {"usage": self._steps.usage, **self._trace.metadata}

    async def run(self, deps: Any) -> Exception | None:
        try:
            self._end(await self._run_agent(deps))
        except exceptions.ToolRetriesExceeded:
            self._end_with(_OUT_OF_STEPS if self._steps.taken >= self._steps.allowed else _OUT_OF_RETRIES)
        except exceptions.OutputRetriesExceeded as error:
            if error.last_cause != "no_output":
                return error
            self._end_with(_NO_ANSWER)
        except exceptions.UserError as error:
            return self._browser_tools.as_clash(error) or error
        except Exception as error:
            return error
        return None

    async def _run_agent(self, deps: Any) -> object:
        copilot, plan, hosted = self._copilot, self._plan, self._copilot.hosted
        approved = plan.review.approved
        guard = Guard(copilot.desk, approved, self._trace.tool_crashed)
        skill_tools = [copilot.skill_tools] if plan.skills and plan.skills.offers_more else []
        result = await hosted.agent.run(
            message_history=plan.history.messages,
            deferred_tool_results=DeferredToolResults(approvals=dict.fromkeys(approved, True)) if approved else None,
            # Naming the agent's own model would overrule a capability that picks one.
            model=None if plan.model.model is hosted.agent.model else plan.model.model,
            output_type=hosted.output_type,
            deps=deps,
            conversation_id=plan.page.chat_id or None,
            toolsets=[*skill_tools, self._browser_tools],
            capabilities=[*self._trace.capabilities, guard, *hosted.capabilities, self._prompt, self._steps],
            retries={"tools": copilot.max_steps},
            usage_limits=_NO_LIMITS,
            event_stream_handler=self._stream,
            infer_name=False,
        )
        return result.output

    def _opening(self) -> list[Frame]:
        plan = self._plan
        # A page that is given a new id starts a new message, and it keeps one for a whole turn.
        start: Frame = (
            {"type": "start"} if plan.page.turn_so_far else {"type": "start", "messageId": secrets.token_hex(8)}
        )
        if self._trace.metadata:
            start["messageMetadata"] = self._trace.metadata
        frames = [start]
        if plan.state.changes:
            frames.append({"type": STATE_PART, "data": plan.state.changes})
        for call in plan.answered:
            if call.id in plan.review.declined:
                frames.append({"type": "tool-output-denied", "toolCallId": call.id})
            elif reason := plan.review.refused.get(call.id):
                frames.append({"type": "tool-output-error", "toolCallId": call.id, "errorText": reason})
        return frames

    def _begin_step(self) -> None:
        # Approved tools run before the first model call, so they have finished.
        self._outlet.allow_stop()
        self.reply.begin_step()

    async def _stream(self, _: RunContext[Any], events: AsyncIterable[AgentStreamEvent]) -> None:
        async for event in events:
            if frame := self._translator.delta(event):
                self.reply.add(frame)
            else:
                self._trace.saw(event)
                if isinstance(event, ModelResponseRejectedEvent):
                    self._call_ids.begin_response()
                for frame in await self._translator.frames(self._call_ids.in_event(event)):
                    self.reply.add(frame)
            await self._outlet.send(self.reply.take())

    def _end(self, output: object) -> None:
        if isinstance(output, DeferredToolRequests):
            self.reply.wait(output, self._copilot.desk.issue)
            self.reply.finish("tool-calls", self.metadata)
        elif self.reply.ends_in_words and self._steps.last:
            self.reply.finish(_FINISH_REASONS.get(self._steps.last.finish_reason or "", "stop"), self.metadata)
        else:
            self._end_with(_OUT_OF_STEPS if self._steps.ran_out else _NO_ANSWER)

    def _end_with(self, notice: str) -> None:
        self._trace.cut_short(notice)
        self.reply.say(notice)
        self.reply.finish("stop", self.metadata)
