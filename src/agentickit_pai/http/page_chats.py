"""Answering a page that holds its own chat. It posts all of it, and the run ends when it leaves."""

import asyncio
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic_ai import FunctionToolResultEvent, ToolReturnPart
from starlette.requests import Request

from ..approvals import Approvals
from ..errors import Failure, Issue
from ..json_values import as_object
from ..outcomes import Outcome
from ..retried_calls import ApprovedCalls, FinishedCalls, open_results, owner_of
from ..run import Copilot, PageState, Run, RunInput, Summary, check_edits
from ..run.events import Ending, Failed, Paused, RunEvent
from ..wire import Frame, PageRequest, RepairOptions, Reply, Review, load_json, opening_frames, parse_request, repair
from ..wire.messages import Call
from ..wire.operations import parse_rating
from ..wire.review import changes_in, edits_in
from ..wire.summaries import is_crowded, since_the_summary
from .body import off_loop_if_large
from .exchange import Exchange

if TYPE_CHECKING:
    from redis.asyncio import Redis

_HOUR = 3_600


class PageChats:
    methods = ("POST",)

    def __init__(self, copilot: Copilot, approvals: Approvals, redis: "Redis | None", namespace: str) -> None:
        self._copilot = copilot
        self._approvals = approvals
        self._results = open_results(redis, namespace, seconds=_HOUR)
        self._approved_results = open_results(redis, namespace, seconds=24 * _HOUR)

    def implied_body(self, request: Request) -> None:
        return None

    async def answer(self, exchange: Exchange) -> None:
        value = await off_loop_if_large(exchange.body, lambda: load_json(exchange.body, self._copilot.limits))
        body = as_object(value)
        if "op" not in body or "messages" in body:
            await self._answer_turn(exchange, value)
        elif body["op"] == "rate":
            asked = parse_rating(body)
            exchange.trace.operation("rate", asked.id)
            exchange.trace.rated(asked.rating, asked.metadata, is_from_the_page=True)
            await exchange.stream.respond(None)
        else:
            raise Failure.invalid(Issue("op", "This server keeps no chats. Give create_pilot_handler its `chats`."))

    async def _answer_turn(self, exchange: Exchange, value: object) -> None:
        trace, stream, account = exchange.trace, exchange.stream, exchange.account
        compute, owner = partial(off_loop_if_large, exchange.body), owner_of(exchange.user, exchange.deps)
        approved = ApprovedCalls(self._approvals, self._approved_results, self._copilot.timings, owner=owner)
        posted, summary, crowded = await compute(lambda: self._parse(value, len(exchange.body)))
        page, news = await approved.recall(posted)
        review, given = await compute(lambda: self._prepare(page, summary, crowded=crowded))
        trace.received(page, given.skills.names if given.skills else ())
        given = replace(given, provider_options=await self._copilot.provider_options(given.model))
        await account.start_run(page.chat_id, given.model.model)
        changes, deps = changes_in(review.to_run), exchange.deps
        await check_edits(self._copilot, changes, given.messages, model=given.model, deps=deps, chat_id=page.chat_id)

        finished = FinishedCalls(self._results, page, owner=owner)
        run = Run(
            self._copilot,
            given,
            deps=deps,
            around_tool=partial(approved.run_once, review, finished),
            capabilities=trace.capabilities,
            meter=account.meter,
        )
        reply = Reply(page, given, trace, self._approvals.issue, opening=opening_frames(page, review, given, trace))

        async def frames_of(event: RunEvent) -> list[Frame]:
            frames = await reply.frames(event)
            await approved.keep(frames)
            return frames

        async def write_reply() -> None:
            await stream.send(reply.tell(news))
            async with aclosing(run.events()) as events:
                async for event in events:
                    trace.record(event)
                    if isinstance(event, Ending):
                        for call in () if isinstance(event, Paused) else approved.running:
                            await stream.send(await frames_of(_interrupted(call)))
                        await account.close()
                        await account.report()
                        if not (isinstance(event, Failed) or stream.page_left):
                            await finished.forget()
                    if isinstance(event, Failed) and not stream.has_started:
                        await stream.refuse(event.failure)
                    else:
                        await stream.send(await frames_of(event), last=isinstance(event, Ending))

        await stream.serve(asyncio.create_task(write_reply()), on_leave=run.stop)
        if stream.page_left:
            trace.stopped()

    def _parse(self, value: Any, body_bytes: int) -> tuple[PageRequest, Summary | None, bool]:
        copilot = self._copilot
        value, summary = since_the_summary(value, needs_content=True)
        page = parse_request(value, copilot.limits)
        return page, summary, is_crowded(value["messages"], copilot.limits, body_bytes=body_bytes)

    def _prepare(self, page: PageRequest, summary: Summary | None, *, crowded: bool) -> tuple[Review, RunInput]:
        copilot = self._copilot
        model = copilot.models.pick(page.model)
        review = Review.of(page.latest_calls, self._approvals.verify)
        options = RepairOptions(model.first, page.tools, copilot.skills().read if copilot.skills else None)
        history = repair(page.messages, options, review, summary)
        given = RunInput(
            messages=history.messages,
            model=model,
            steps_left_in_turn=copilot.limits.steps_per_turn - sum(each.step_count for each in page.turn_so_far),
            turns=history.turns,
            summary=summary,
            is_held_by_the_page=True,
            is_crowded=crowded,
            approved=frozenset(review.approved),
            edits=edits_in(review.to_run),
            browser_tools=page.tools,
            state=PageState.of(page.state, history.marks),
            instructions=page.instructions,
            skills=copilot.select_skills(
                [message.text for message in page.messages if message.role == "user"], summary
            ),
            chat_id=page.chat_id,
        )
        return review, given


def _interrupted(call: Call) -> FunctionToolResultEvent:
    return FunctionToolResultEvent(ToolReturnPart(call.name, Outcome.INTERRUPTED.sentence, call.id, outcome="failed"))
