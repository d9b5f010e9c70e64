"""Carries live frames and Stop between workers, over Redis Streams. The store has all of it too, only later.

Every worker that has runs reads one stream of requests. A run's frames go into a stream of its own only once another
worker asks for them, so a run that nobody follows from elsewhere writes nothing.
"""

import asyncio
import json
from collections.abc import Mapping
from contextlib import aclosing
from typing import TYPE_CHECKING, Any, Literal

from ...runtime.redis_client import OptionalRedis, as_text
from ...wire import Frame
from .live_run import LiveRun

if TYPE_CHECKING:
    from redis.asyncio import Redis

_REQUESTS = "agentickit:runs:requests"
_KEPT_REQUESTS = 1_000
_EXPIRY_SECONDS = 60
_BLOCK_MS = 500
_RETRY_SECONDS = 0.5
# A fast model would otherwise cost one command for each token.
_PUBLISH_SECONDS = 0.04
_ENTRIES_PER_READ = 20


class Relay:
    def __init__(self, client: "Redis", runs: Mapping[str, LiveRun]) -> None:
        self._client = client
        self._redis = OptionalRedis("following or stopping a run from another worker is slow")
        self._runs = runs
        self._last_request = "0"
        self._listening: asyncio.Task[None] | None = None
        self._publishing: dict[str, asyncio.Task[None]] = {}

    def listen(self) -> None:
        """Answers other workers for as long as this one has runs."""
        if self._listening is None or self._listening.done():
            self._listening = asyncio.create_task(self._listen())

    async def ask(self, action: Literal["publish", "stop"], run_id: str) -> None:
        """A request can be missed, so whoever waits for its effect asks again."""
        pipeline = self._client.pipeline(transaction=False)
        pipeline.xadd(_REQUESTS, {"request": f"{action} {run_id}"}, maxlen=_KEPT_REQUESTS)
        pipeline.expire(_REQUESTS, _EXPIRY_SECONDS)
        await self._redis.attempt(pipeline.execute())

    async def read(self, run_id: str, count: int) -> list[Frame]:
        """Returns the run's frames after the first `count`, or nothing if none arrives within a moment."""
        if await self._redis.attempt(self._client.expire(_key(run_id), _EXPIRY_SECONDS)) is False:
            await self.ask("publish", run_id)
        frames: list[Frame] = []
        for _, value in await self._entries(_key(run_id), f"0-{count}", _ENTRIES_PER_READ):
            first, batch = json.loads(value)
            if first > count + len(frames):
                # Redis has come back with an older copy of the stream.
                await self.ask("publish", run_id)
                await asyncio.sleep(_RETRY_SECONDS)
                break
            frames += batch[count + len(frames) - first :]
        return frames

    async def _listen(self) -> None:
        while self._runs:
            for entry_id, request in await self._entries(_REQUESTS, self._last_request, _KEPT_REQUESTS):
                self._last_request = entry_id
                action, _, run_id = request.partition(" ")
                if live := self._runs.get(run_id):
                    self._answer(action, run_id, live)

    def _answer(self, action: str, run_id: str, live: LiveRun) -> None:
        if action == "stop":
            live.stop_asked.set()
            return
        if earlier := self._publishing.get(run_id):
            earlier.cancel()
        self._publishing = {key: task for key, task in self._publishing.items() if not task.done()}
        self._publishing[run_id] = asyncio.create_task(self._keep_publishing(run_id, live))

    async def _keep_publishing(self, run_id: str, live: LiveRun) -> None:
        while not await self._publish(_key(run_id), live) and not live.ended.is_set():  # noqa: ASYNC110
            await asyncio.sleep(_RETRY_SECONDS)

    async def _publish(self, key: str, live: LiveRun) -> bool:
        """Publishes from the first frame. Returns False if Redis failed or lost the stream.

        An entry's id counts the frames up to its end, so a follower keeps its place when the stream is written again.
        """
        count = 0
        async with aclosing(live.read()) as batches:
            async for batch in batches:
                pipeline = self._client.pipeline()
                if not count:
                    pipeline.delete(key)
                entry = json.dumps([count, batch])
                pipeline.xadd(key, {"frames": entry}, id=f"0-{count + len(batch)}", nomkstream=count > 0)
                pipeline.expire(key, _EXPIRY_SECONDS)
                replies = await self._redis.attempt(pipeline.execute())
                if not (replies and replies[-1]):
                    return False
                count += len(batch)
                await asyncio.sleep(_PUBLISH_SECONDS)
        return True

    async def _entries(self, key: str, after: str, most: int) -> list[tuple[str, str]]:
        """Returns the id and the one value of each entry."""
        reply: Any = await self._redis.attempt(self._client.xread({key: after}, most, _BLOCK_MS))
        if reply is None:
            await asyncio.sleep(_RETRY_SECONDS)
        return [(as_text(entry_id), as_text(*fields.values())) for entry_id, fields in _only_stream(reply)]


def _only_stream(reply: Any) -> Any:
    """The shape of XREAD's reply depends on the `protocol` and `legacy_responses` of an app's own client."""
    if not reply:
        return ()
    (entries,) = dict[Any, Any](reply).values()
    return entries[0] if type(entries[0]) is list else entries


def _key(run_id: str) -> str:
    return f"agentickit:run:{run_id}"
