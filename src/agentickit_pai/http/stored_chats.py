"""Answering a page whose chats the server keeps. Leaving ends its stream, and not its run."""

import asyncio
import json
import secrets
from contextlib import aclosing
from functools import partial

from starlette.requests import Request

from ..chats import ChatKey, Chats, Claim, Follower
from ..errors import Failure, Issue
from ..json_values import Json, as_object
from ..limits import Limits
from ..wire import load_json
from ..wire import operations as asked
from ..wire.frames import is_last
from .body import off_loop_if_large
from .exchange import Exchange


class StoredChats:
    methods = ("GET", "POST")

    def __init__(self, chats: Chats, limits: Limits) -> None:
        self.chats = chats
        self._limits = limits

    def implied_body(self, request: Request) -> bytes | None:
        """The AI SDK's `resumeStream` can only GET."""
        chat_id = request.query_params.get("chat") if request.method == "GET" else None
        return None if chat_id is None else json.dumps({"op": "follow", "id": chat_id}).encode()

    async def answer(self, exchange: Exchange) -> None:
        scope, stream = self.chats.scope_of(exchange.user), exchange.stream
        owner = exchange.name_owner(scope)
        exchange.trace.chat_of(scope, is_stored=True)
        compute = partial(off_loop_if_large, exchange.body)
        value = await compute(lambda: load_json(exchange.body, self._limits))
        body = as_object(value)
        # A tab that was opened for one user must not write into the chats of the next.
        if body.get("owner") not in (None, owner):
            raise Failure.invalid(Issue("owner", "Another user has signed in. Reload the page."), status=409)

        if body.get("op") == "owner":
            await exchange.answer_owner()
            return
        if body.get("op") is None:
            posted = await compute(lambda: asked.parse_turn(value, self._limits))
            key = self.chats.key_of(exchange.user, posted.id)
            answering = self.chats.turns.answering(
                key, posted, deps=exchange.deps, trace=exchange.trace, account=exchange.account, compute=compute
            )
            async with answering as follower:
                if posted.tab:
                    # It need not post again from now on, which would go on with a run that had failed meanwhile.
                    await stream.open()
                await _send_reply(follower, exchange, posted.tab)
            return

        operation = await compute(lambda: asked.parse_operation(body))
        if isinstance(operation, asked.ListChats):
            exchange.trace.operation(body["op"], None)
            await stream.respond(await self.chats.list(exchange.user, limit=operation.limit, cursor=operation.cursor))
            return
        exchange.trace.operation(body["op"], operation.id)
        await self.chats.runs.wait_for_arriving_turn(key := self.chats.key_of(exchange.user, operation.id))
        if isinstance(operation, asked.FollowRun):
            await self._follow(key, operation.tab, exchange)
        else:
            await stream.respond(await self._perform(key, operation, exchange))

    async def _follow(self, key: ChatKey, tab: str | None, exchange: Exchange) -> None:
        if turn := await self.chats.runs.read(key, lambda chat: chat.turns[-1] if chat.is_running else None):
            claim = None if tab else Claim(token=secrets.token_hex(8))
            await exchange.stream.open()
            await _send_reply(Follower(self.chats.runs, key, turn, claim), exchange, tab)
        else:
            await exchange.stream.respond(None)

    async def _perform(self, key: ChatKey, operation: asked.PlainOperation, exchange: Exchange) -> Json | None:
        match operation:
            case asked.GetChat():
                return await self.chats.get(key, limit=operation.limit, cursor=operation.cursor, tab=operation.tab)
            case asked.GetFile():
                return await self.chats.file(key, operation.url)
            case asked.SwitchBranch():
                return await self.chats.branch(
                    key, operation.message_id, operation.index, limit=operation.limit, tab=operation.tab
                )
            case asked.RenameChat():
                return await self.chats.rename(key, operation.title)
            case asked.RateReply():
                return await self.chats.rate(key, operation.rating, exchange.trace)
            case asked.StopRun():
                return await self.chats.stop(key, operation.message_id, operation.reply, operation.tab)
            case asked.DeleteChat():
                return await self.chats.delete(key)
            case _:
                return await self._perform_on_calls(key, operation, exchange)

    async def _perform_on_calls(self, key: ChatKey, operation: asked.CallOperation, exchange: Exchange) -> None:
        match operation:
            case asked.ClaimCall():
                claim = Claim(operation.tab, operation.token)
                return await self.chats.claim(
                    key, operation.message_id, operation.call_id, claim, is_answered=operation.answered
                )
            case asked.AskAboutCall():
                return await self.chats.ask(key, operation.message_id, operation.call_id)
            case asked.KeepResults():
                return await self.chats.keep_results(key, operation.reply, operation.tab, deps=exchange.deps)


async def _send_reply(follower: Follower, exchange: Exchange, tab: str | None) -> None:
    stream = exchange.stream

    async def write() -> None:
        try:
            async with aclosing(follower.frames()) as reply:
                async for frames in reply:
                    if isinstance(frames, Failure):
                        await stream.refuse(frames)
                    else:
                        await stream.send(frames, last=is_last(frames[-1]))
        except Failure as failure:
            exchange.trace.failed(failure)
            await stream.refuse(failure)

    writing = asyncio.create_task(write())
    # Only a page that names its tab is known to follow the run again.
    await stream.serve(writing, on_leave=writing.cancel, returns=tab is not None)
