"""Answering a page that holds its own chat. It posts all of it, and the run ends when it leaves."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from starlette.requests import Request

from ..calls import CallEnded
from ..errors import Failure, Issue
from ..json_values import as_object
from ..page_chats.journal import ApprovalJournal
from ..page_chats.records import open_records
from ..page_chats.repair import RepairOptions, repair
from ..run import Copilot, Run, RunInput, Summary, check_edits
from ..run.events import Ending, Failed, Paused, RunEvent
from ..users.ids import scope_of, user_text
from ..wire import PageRequest, Reply, build_run_input, changes_in, load_json, opening_frames, parse_request
from ..wire.messages import Call
from ..wire.operations import parse_rating, parse_withdrawal
from ..wire.results import in_order
from ..wire.summaries import is_crowded, since_the_summary
from .body import off_loop_if_large
from .exchange import Exchange

if TYPE_CHECKING:
    from redis.asyncio import Redis


class _Turn(NamedTuple):
    page: PageRequest
    summary: Summary | None
    is_crowded: bool


class PageChats:
    methods = ("POST",)

    def __init__(self, copilot: Copilot, redis: "Redis | None", namespace: str) -> None:
        self._copilot = copilot
        self._records = open_records(redis, approval_seconds=copilot.limits.approval_seconds)
        self._namespace = namespace

    def implied_body(self, request: Request) -> None:
        return None

    async def answer(self, exchange: Exchange) -> None:
        if exchange.user:
            exchange.name_owner(scope_of(self._namespace, exchange.user))
        exchange.trace.chat_of(owner := self._owner_of(exchange), is_stored=False)
        journal = ApprovalJournal(self._records, self._copilot.limits, self._copilot.timings, owner=owner)
        body = await off_loop_if_large(exchange.body, lambda: self._parse(exchange.body))
        if isinstance(body, _Turn):
            await self._answer_turn(exchange, body, journal)
        elif body["op"] == "owner":
            await exchange.answer_owner()
        elif body["op"] == "rate":
            asked = parse_rating(body)
            exchange.trace.operation("rate", asked.id)
            exchange.trace.rated(asked.rating, asked.metadata)
            await exchange.stream.respond(None)
        elif body["op"] == "withdraw":
            exchange.trace.operation("withdraw", None)
            await journal.withdraw(parse_withdrawal(body))
            await exchange.stream.respond(None)
        else:
            raise Failure.invalid(Issue("op", "This server keeps no chats. Give create_pilot_handler its `chats`."))

    async def _answer_turn(self, exchange: Exchange, turn: _Turn, journal: ApprovalJournal) -> None:
        copilot, trace, stream, account = self._copilot, exchange.trace, exchange.stream, exchange.account
        posted, summary, crowded = turn
        page, results = await journal.look_up(posted)
        approved = [call for call in in_order(page.latest_calls) if call.is_approved]
        run_input = await off_loop_if_large(exchange.body, lambda: self._prepare(page, approved, summary))
        trace.received(page, run_input.skills.names if run_input.skills else ())
        options = await copilot.provider_options(run_input.model)
        run_input = replace(run_input, provider_options=options, is_held_by_the_page=True, is_crowded=crowded)
        await account.start_run(page.chat_id, run_input.model.model)
        changes, deps = changes_in(approved), exchange.deps
        await check_edits(copilot, changes, run_input.messages, model=run_input.model, deps=deps, chat_id=page.chat_id)

        run = Run(copilot, run_input, journal, deps=deps, capabilities=trace.capabilities, meter=account.meter)
        reply = Reply(page, run_input, trace, opening=opening_frames(page, results, run_input, trace))

        async def write_reply() -> None:
            await stream.send(reply.recover(in_order(posted.latest_calls), results))
            async with aclosing(run.events()) as events:
                async for event in events:
                    await _pass_on(event, reply, journal, exchange)

        await stream.serve(asyncio.create_task(write_reply()), on_leave=run.stop)
        if stream.page_left:
            trace.stopped()

    def _owner_of(self, exchange: Exchange) -> str:
        """With no `user` function, plain `deps` still tell users apart."""
        return scope_of(self._namespace, exchange.user or user_text(exchange.deps) or "")

    def _parse(self, body: bytes) -> _Turn | Mapping[str, Any]:
        """Returns an operation as it came. A turn's JSON is not kept, since a run would hold it to its end."""
        limits = self._copilot.limits
        value: Any = load_json(body, limits)
        if "op" in as_object(value) and "messages" not in value:
            return value
        value, summary = since_the_summary(value, needs_content=True)
        page = parse_request(value, limits)
        return _Turn(page, summary, is_crowded(value["messages"], limits, body_bytes=len(body)))

    def _prepare(self, page: PageRequest, approved: Sequence[Call], summary: Summary | None) -> RunInput:
        copilot = self._copilot
        model = copilot.models.pick(page.model)
        options = RepairOptions(model.model, page.tools, copilot.skills().read if copilot.skills else None)
        return build_run_input(
            copilot,
            page,
            repair(page.messages, options, approved, summary),
            model=model,
            user_texts=[message.text for message in page.messages if message.role == "user"],
            steps_taken=sum(message.step_count for message in page.turn_so_far),
            approved=approved,
        )


async def _pass_on(event: RunEvent, reply: Reply, journal: ApprovalJournal, exchange: Exchange) -> None:
    stream, account = exchange.stream, exchange.account
    exchange.trace.record(event)
    if isinstance(event, CallEnded):
        result, frames = await reply.end_call(event)
        await journal.finish(event.call_id, result)
        await stream.send(frames)
        return
    if isinstance(event, Paused):
        await journal.hand_over()
    if isinstance(event, Ending):
        await account.close()
        await account.report()
    if isinstance(event, Failed) and not stream.has_started:
        await stream.refuse(event.failure)
    else:
        await stream.send(await reply.frames(event), last=isinstance(event, Ending))
