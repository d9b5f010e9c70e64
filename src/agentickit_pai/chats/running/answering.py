"""Answers a posted turn. What is new in it is stored, and only then does a run start."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, Awaitable, Callable, Container
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import anyio

from ...errors import Failure, Issue
from ...models import NamedModel
from ...run import Copilot, RunInput, check_edits
from ...tracing import RequestTrace
from ...usage import Account
from ...wire import Frame, PageRequest, build_run_input, changes_in
from ...wire.frames import PREVIOUS_PART
from ...wire.messages import Message, read_message
from ...wire.operations import PostedTurn
from ..calls import approved_calls, expire_approvals, store_arguments
from ..chat import Chat
from ..entries import SENDER, RunStart
from ..history import history_of, since_the_summary
from ..intake import NewRun, take_in
from ..keys import ChatKey
from ..late_results import add_late_results, forget_added, keep_late_answers
from ..store import ChatStore
from ..turn import Turn
from .following import Follower
from .live_run import LiveRun
from .runs import Runs
from .stored_run import StoredRun


@dataclass(frozen=True)
class _Start:
    chat: Chat
    page: PageRequest
    run_input: RunInput
    answered: tuple[str, ...]


Compute = Callable[[Callable[[], _Start | Turn]], Awaitable[_Start | Turn]]
"""Calls a function that may take long, on a thread or not."""


@dataclass(frozen=True)
class Turns:
    copilot: Copilot
    store: ChatStore
    runs: Runs

    @asynccontextmanager
    async def answering(
        self, key: ChatKey, posted: PostedTurn, *, deps: Any, trace: RequestTrace, account: Account, compute: Compute
    ) -> AsyncGenerator[Follower]:
        """Gives the reply's follower. The block does not end before a run that this request started has ended."""
        model = self.copilot.models.pick(posted.page.model)

        async def accept(chat: Chat) -> _Start | Turn:
            await keep_late_answers(self.store, chat, posted.reply, posted.tab)
            intake = await compute(lambda: self._take_in(chat, posted, model))
            if isinstance(intake, _Start):
                await _admit(account, posted, model)
                await self.check_edits(chat, intake.answered, model, deps)
                # The result of a tool that has run is kept, though it takes the chat over its limit.
                if posted.user_message:
                    await self.check_room(chat)
                await self._save_start(chat)
            elif chat.has_changed:
                await self.store.save(chat)
            elif intake.ending is None:
                # If its worker has just died, this request is to go on with the run, and not only to watch it fail.
                await self.runs.wait_for_lease_renewal(chat)
            return intake

        with self.runs.receiving_turn(key):
            provider_options = await self.copilot.provider_options(model)
            intake = await self.runs.change(key, accept)
        follower = partial(Follower, self.runs, key, claim=None if posted.tab else SENDER, shown=posted.shown)
        if isinstance(intake, Turn):
            await account.close()
            trace.operation("repeat", key.chat_id)
            yield follower(intake)
            return

        chat, page = intake.chat, intake.page
        run_input = replace(intake.run_input, provider_options=provider_options)
        turn = chat.turns[-1]
        live = self.runs.live[turn.run_id]
        async with AsyncExitStack() as afterwards:
            afterwards.callback(release := partial(self.runs.release, turn.run_id))
            trace.received(page, run_input.skills.names if run_input.skills else ())
            run = StoredRun(
                self.copilot,
                chat,
                self.store,
                live,
                page=page,
                run_input=run_input,
                deps=deps,
                trace=trace,
                account=account,
                tab=posted.tab,
            )
            running = asyncio.create_task(run.run(release))
            running.add_done_callback(lambda _: release())
            afterwards.push_async_callback(_stop_and_wait, live, running)
            yield follower(turn, started_the_run=True, opening=_previous_message(chat) if posted.tab else ())
            live.has_sender = False
            await asyncio.shield(running)

    async def check_room(self, chat: Chat) -> None:
        limits = self.copilot.limits
        if chat.size > limits.chat_bytes:
            message = f"This chat would be over {limits.chat_bytes:,} bytes. Attach smaller files, or start a new chat."
            raise Failure.invalid(Issue("", message), status=413)
        most = limits.chats_per_user
        if chat.record is None and await self.store.has_at_least(chat.key.scope, most):
            message = f"You have {most:,} chats, which is the limit. Delete some."
            raise Failure.invalid(Issue("", message), status=409, code="too_many_chats")

    async def check_edits(self, chat: Chat, answered: Container[str], model: NamedModel, deps: Any) -> None:
        """Checks the edits in the approvals of these calls, which the chat has taken and not yet saved."""
        if changes := changes_in(call for call in approved_calls(chat.turns[-1]).values() if call.id in answered):
            history = history_of(*since_the_summary(chat), model.model)
            await check_edits(self.copilot, changes, history.messages, model=model, deps=deps, chat_id=chat.key.chat_id)

    def _take_in(self, chat: Chat, posted: PostedTurn, model: NamedModel) -> _Start | Turn:
        intake = take_in(chat, posted)
        if isinstance(intake, Turn):
            return intake
        copilot, turn, page = self.copilot, chat.turns[-1], posted.page
        expire_approvals(chat, seconds=copilot.limits.approval_seconds)
        store_arguments(chat, page.tools)
        turns, summary = since_the_summary(chat)
        page = replace(page, messages=_newest_messages(turn, intake), chat_id=posted.id)
        run_input = build_run_input(
            copilot,
            page,
            history_of(turns, summary, model.model),
            model=model,
            user_texts=[each.asked.text for each in turns],
            steps_taken=turn.step_count,
            approved=approved_calls(turn).values(),
        )
        turn.reply["id"] = turn.reply_id or secrets.token_hex(8)
        answered = tuple(answer.id for answer in intake.answers)
        chat.add(RunStart(turn.reply["id"], run_input.state.changes, answered, intake.replaced_id))
        return _Start(chat, page, run_input, answered)

    async def _save_start(self, chat: Chat) -> None:
        turn, late = chat.turns[-1], add_late_results(chat)
        # The run is registered first, so that a request that finds it in the store also finds it here.
        self.runs.register(turn.run_id)
        try:
            await self.store.save(chat)
        except BaseException:
            self.runs.release(turn.run_id)
            raise
        await forget_added(self.store, chat, late)


async def _admit(account: Account, posted: PostedTurn, model: NamedModel) -> None:
    """A message that is refused is not stored. Answers are, since their tools have run, and the run then stops."""
    await account.start_run(posted.id, model.model)
    if posted.user_message:
        await account.check()


async def _stop_and_wait(live: LiveRun, running: asyncio.Task[None]) -> None:
    """The run is still going only if the server has cancelled the request, and then its `deps` are about to close."""
    live.stop_asked.set()
    with anyio.CancelScope(shield=True):
        await asyncio.wait((running,))


def _previous_message(chat: Chat) -> list[Frame]:
    """Names the message before this turn, so that a page can tell that another device has changed the chat."""
    before = [turn.reply_id if turn.has_reply else turn.asked.id for turn in chat.turns[-2:-1]]
    return [{"type": PREVIOUS_PART, "transient": True, "data": {"id": message_id}} for message_id in before]


def _newest_messages(turn: Turn, run: NewRun) -> tuple[Message, ...]:
    """Returns what a page that holds its own chat would have posted last, but with each call as it is stored."""
    asked = read_message(turn.asked.shown or {"role": "user", "parts": []})
    if not turn.starts:
        return (asked,)
    stored = {call.id: call for call in read_message(turn.reply).latest_calls}
    answers = {
        answer.id: replace(
            stored[answer.id],
            state=answer.state,
            output=answer.output,
            error=answer.error,
            result_metadata=answer.result_metadata,
        )
        for answer in run.answers
    }
    return asked, Message("assistant", tuple((answers | approved_calls(turn)).values()), turn.reply.get("metadata"))
