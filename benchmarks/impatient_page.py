"""A page on a stored chat, whose user reloads, posts twice and presses Stop at random. It keeps a tally of faults."""

import asyncio
import copy
import json
import secrets
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

import httpx2

from agentickit_pai.calls import Outcome
from agentickit_pai.wire import MessageWriter

from .bodies import Json, tools
from .servers.provider import words_of_step

TOOLS = ("mail", "tool_0", "pay")
"""A server tool, a browser tool, and a server tool that needs approval."""

_WHOLE_REPLY = [word for step in range(len(TOOLS) + 1) for word in words_of_step(step)]
_RETRY_SECONDS = 0.5


@dataclass
class Tally:
    acts: Counter[str] = field(default_factory=Counter[str])
    wrong_words: int = 0
    browser_runs: Counter[str] = field(default_factory=Counter[str])

    def compare(self, words: list[str], expected: list[str]) -> None:
        got, wanted = Counter(words), Counter(expected)
        self.wrong_words += (got - wanted).total() + (wanted - got).total() or words != expected


class ImpatientPage:
    def __init__(self, client: httpx2.AsyncClient, name: str, tally: Tally) -> None:
        self.acknowledged: set[str] = set()
        self._client, self._name, self._tally = client, name, tally
        self._random = Random(name)

    async def take_turn(self, number: int) -> None:
        turn = f"{self._name}-{number}"
        asked = {"id": turn, "role": "user", "parts": [{"type": "text", "text": f"tell {turn} {' '.join(TOOLS)}"}]}
        posting: Json | None = asked
        is_stopped = False
        while True:
            act = self._random.choices(["none", "reload", "repeated post", "Stop"], [60, 24, 12, 4])[0]
            is_stopped |= act == "Stop"
            finished = await self._exchange(posting, act)
            chat = await self.get()
            if not any(message["id"] == turn for message in chat["messages"]):
                if turn in self.acknowledged:
                    return
                posting = asked
            elif chat["running"]:
                posting = None
            elif "error" in chat:
                self._tally.acts["retry of a failed run"] += 1
                posting = asked
            else:
                stored = _words(chat["messages"][-1])
                if finished is not None and not is_stopped:
                    self._tally.compare(finished, stored)
                if not (posting := await self._answered(turn, chat)):
                    self._tally.compare(stored, _WHOLE_REPLY[: len(stored)] if is_stopped else _WHOLE_REPLY)
                    return

    async def get(self) -> Json:
        response = await self._operate("get")
        return response.json() if response.status_code == 200 else {"messages": [], "running": False}

    async def _exchange(self, posting: Json | None, act: str) -> list[str] | None:
        """Posts a message, or follows. Returns the reply's words, if its stream was read to the finish."""
        self._tally.acts[act] += 1
        moment = self._random.uniform(0, 0.5)

        async def meanwhile() -> None:
            if act in ("repeated post", "Stop"):
                await asyncio.sleep(moment / 2)
                await (self._operate("stop") if act == "Stop" else self._stream(posting))

        finished, _ = await asyncio.gather(self._stream(posting, moment if act == "reload" else None), meanwhile())
        return finished

    async def _stream(self, posting: Json | None, seconds: float | None = None) -> list[str] | None:
        body = {"messages": [posting], "trigger": "submit-message", "tools": tools(1)} if posting else {"op": "follow"}
        reply: Json = copy.deepcopy(posting) if posting and posting["role"] == "assistant" else {"parts": []}
        writer, last = MessageWriter(reply), Json()
        with suppress(httpx2.TransportError, TimeoutError):
            async with (
                asyncio.timeout(seconds),
                self._client.stream("POST", "/", json=self._body(body), headers={"x-chat": self._name}) as response,
            ):
                if response.status_code == 200 and posting and posting["role"] == "user":
                    self.acknowledged.add(posting["id"])
                async for line in response.aiter_lines():
                    if line.startswith("data: {"):
                        writer.add(last := json.loads(line[6:]))
        # However a stream ends, what it has shown must be the reply's beginning.
        words = _words(reply)
        self._tally.compare(words, _WHOLE_REPLY[: len(words)])
        return words if last.get("type") == "finish" else None

    async def _answered(self, turn: str, chat: Json) -> Json | None:
        reply = chat["messages"][-1]
        call = reply["parts"][-1]
        if call.get("state") == "approval-requested":
            call |= {"state": "approval-responded", "approval": {**call["approval"], "approved": True}}
        elif call.get("state") == "input-available":
            # As if a duplicate of the tab wanted it too.
            named = {"messageId": reply["id"], "toolCallId": call["toolCallId"]}
            claims = [self._operate("claim", **named, token=secrets.token_hex(8)) for _ in range(2)]
            runs = sum(response.status_code == 204 for response in await asyncio.gather(*claims))
            self._tally.browser_runs[turn] += runs
            lost = {"state": "output-error", "errorText": Outcome.INTERRUPTED.sentence}
            call |= {"state": "output-available", "output": "Done."} if runs else lost
        else:
            return None
        return reply

    async def _operate(self, op: str, **fields: object) -> httpx2.Response:
        while True:
            with suppress(httpx2.TransportError):
                body = self._body({"op": op, **fields})
                response = await self._client.post("/", json=body, headers={"x-chat": self._name})
                if response.status_code not in (502, 503):
                    if response.status_code not in (200, 204, 404, 409):
                        raise SystemExit(f"{op} was answered with {response.status_code}: {response.text}")
                    return response
            await asyncio.sleep(_RETRY_SECONDS)

    def _body(self, fields: Json) -> Json:
        return {"id": self._name, "tab": self._name, **fields}


def _words(message: Json) -> list[str]:
    if message.get("role") == "user":
        return []
    return [word for part in message["parts"] if part["type"] == "text" for word in part["text"].split()]
