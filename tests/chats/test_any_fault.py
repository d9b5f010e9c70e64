"""Whatever is repeated, dropped or killed: nothing is lost, nothing runs twice, and no card is untrue."""

import asyncio
import json
from collections import Counter
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic_ai import Agent, RunContext, ToolCallPart, ToolReturnPart, UserPromptPart
from pydantic_ai.conversation_store import InMemoryConversationStore
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from agentickit_pai import create_pilot_handler
from agentickit_pai.runtime.timings import Timings
from agentickit_pai.wire import MessageWriter
from tests.tracing.chat import post

from .visitor import calls_in, text_in

STEPS = st.lists(st.sampled_from(["send_mail", "refund", "add_todo", "text", "fail"]), min_size=1, max_size=3)
ACTS = st.tuples(
    st.sampled_from(["say", "say", "approve", "approve", "decline", "repeat", "repeat", "edit", "regenerate", "stop"]),
    st.integers(0, 9),
    st.sampled_from([None, "leave", "follow", "stop", "twice", "die before", "die after", "lose a reply"]),
)

FRAMES = ["start", "start-step", "text-start", "text-delta", "text-end", "tool-input-start", "tool-input-available"]
FRAMES += ["tool-output", "tool-approval-request", "finish-step"]


class DyingStore(InMemoryConversationStore):
    """Its worker dies at a write, before or after that write is made, and can then write nothing more.

    If it `recovers`, only the answer to that one write is lost.
    """

    writes_left = float("inf")
    makes_the_last = False
    recovers = False

    async def write_record(self, record, **options):
        self.writes_left -= 1
        await asyncio.sleep(0)
        if self.writes_left >= 0 or (self.writes_left == -1 and self.makes_the_last):
            await super().write_record(record, **options)
        if self.writes_left < 0:
            self.writes_left = float("inf") if self.recovers else self.writes_left
            raise ConnectionError


class World:
    def __init__(self, script):
        self.script, self.ids = script, count()
        self.store = DyingStore()
        self.started, self.approved = Counter(), set()
        self.bodies, self.must_be_stored, self.broken_histories = [], set(), []
        agent = Agent(FunctionModel(stream_function=self.model))
        agent.tool(self.work, name="send_mail")
        agent.tool(self.work, name="refund", requires_approval=True)
        # With no lease, a run that this process does not have is dead at once.
        self.timings = Timings(lease=0, store_outage=0, late_result=0, store_poll=0)
        self.app = create_pilot_handler(
            agent=agent, _timings=self.timings, chats=self.store, user=lambda _: "ada", load_pilot_protocol=False
        )

    async def work(self, ctx: RunContext):
        self.started[ctx.tool_call_id] += 1
        self.must_be_stored.add(ctx.tool_call_id)
        await asyncio.sleep(0.001)
        return "Done."

    async def model(self, messages, info):
        parts = [part for message in messages for part in message.parts]
        self.must_be_stored |= {part.content for part in parts if isinstance(part, UserPromptPart)}
        calls = [part.tool_call_id for part in parts if isinstance(part, ToolCallPart)]
        results = [part for part in parts if isinstance(part, ToolReturnPart)]
        if sorted(calls) != sorted(part.tool_call_id for part in results) or any(
            part.outcome == "interrupted" for part in results
        ):
            self.broken_histories.append(messages)
        for index, piece in enumerate(self.script.pop(0) if self.script else ["text"]):
            await asyncio.sleep(0)
            if piece == "fail":
                raise RuntimeError("The script fails here.")
            yield (
                "Words. " if piece == "text" else {index: DeltaToolCall(piece, "{}", tool_call_id=f"c{next(self.ids)}")}
            )

    async def op(self, op):
        return await post(self.app, {"op": op, "id": "chat"})

    async def chat(self):
        reply = await self.op("get")
        return json.loads(reply.text) if reply.status == 200 else {"messages": [], "running": False}

    async def body_for(self, act, number):
        messages = (await self.chat())["messages"]
        turn = {"id": "chat", "trigger": "submit-message", "tools": {"add_todo": {}}}
        text = [{"type": "text", "text": f"Message {next(self.ids)}"}]
        asked = [message for message in messages if message["role"] == "user"]
        if act == "say" or not asked:
            return {**turn, "messages": [{"id": f"m{next(self.ids)}", "role": "user", "parts": text}]}
        if act == "stop":
            return {"op": "stop", "id": "chat"}
        if act == "repeat":
            return self.bodies[-1 - number // 3 % len(self.bodies)]
        if act == "edit":
            return {**turn, "messages": [{**asked[number % len(asked)], "parts": text}]}
        if act == "regenerate":
            return {**turn, "messages": asked[-1:], "trigger": "regenerate-message", "messageId": messages[-1]["id"]}
        for call in calls_in(messages[-1]):
            if call["state"] == "approval-requested":
                call.update(state="approval-responded", approval={**call["approval"], "approved": act == "approve"})
                self.approved |= {call["toolCallId"]} if act == "approve" else set()
            elif call["state"] == "input-available":
                call.update(state="output-available", output="Added.")
        return {**turn, "messages": messages[-1:]}

    async def act(self, act, number, fault):
        self.bodies.append(body := await self.body_for(act, number))
        if fault in ("die before", "die after", "lose a reply"):
            self.store.writes_left, self.store.makes_the_last = number % 4, fault != "die before"
        self.store.recovers = fault == "lose a reply"
        self.timings.store_outage = 60 if self.store.recovers else 0

        async def meanwhile():
            for _ in range(number * number * 4):
                await asyncio.sleep(0)
            if fault == "follow":
                return await asyncio.gather(self.op("follow"), self.op("follow"))
            if fault in ("stop", "twice"):
                assert (await (self.op("stop") if fault == "stop" else post(self.app, body))).status != 503
            return []

        leave_at = FRAMES[number] if fault == "leave" or (fault == "follow" and number % 2) else None
        reply, followed = await asyncio.gather(post(self.app, body, leave_at=leave_at), meanwhile())
        await self.check_followers(reply, [each for each in followed if each.status == 200])
        self.store.writes_left = float("inf")
        if reply.status == 200 and body["messages"][-1]["role"] == "user":
            self.must_be_stored.add(text_in(body["messages"][-1]))

    async def check_followers(self, posted, followed):
        runnable = Counter(
            frame["toolCallId"]
            for reply in (posted, *followed)
            for frame in reply.frames
            if frame["type"] == "tool-input-available" and not frame.get("providerExecuted")
        )
        assert set(runnable.values()) <= {1}
        chat = await self.chat()
        for reply in followed:
            copy = {"parts": []}
            MessageWriter(copy).add_all(reply.frames)
            stored = [message for message in chat["messages"] if message["id"] == copy.get("id")]
            assert [text_in(copy)] == list(map(text_in, stored)) or not (stored or copy["parts"])

    async def check(self):
        chat = await self.chat()
        assert (chat["running"], self.broken_histories) == (False, [])
        assert set(self.started.values()) <= {1}
        stored = str([entry.message.parts for entry in self.store._entries.values()])
        assert [text for text in self.must_be_stored if f"'{text}'" not in stored] == []
        for message in chat["messages"]:
            for call in calls_in(message):
                self.check_card(call, can_wait=message is chat["messages"][-1])
        if len(chat["messages"]) > 1 and "error" not in chat and chat["messages"][-1]["role"] == "assistant":
            await self.check_replay(*chat["messages"][-2:])

    def check_card(self, call, *, can_wait):
        has_run = call["toolCallId"] in self.started
        assert can_wait or call["state"].startswith("output-")
        assert not has_run or call.get("output") == "Done." or "may have taken effect" in call.get("errorText", "")
        assert has_run or call.get("output") != "Done."
        assert not (has_run and call["type"] == "tool-refund") or call["toolCallId"] in self.approved

    async def check_replay(self, asked, reply):
        replayed = {"parts": []}
        MessageWriter(replayed).add_all((await post(self.app, {"id": "chat", "messages": [asked]})).frames)

        def essence(message):
            fields = ("type", "text", "toolCallId", "state", "output", "errorText")
            return message["id"], [[part.get(name) for name in fields] for part in message["parts"]]

        assert essence(replayed) == essence(reply)


async def play(script, acts):
    world = World(list(script))
    for act in acts:
        await world.act(*act)
        await world.check()
    return world


@settings(max_examples=100)
@given(st.lists(STEPS, min_size=4, max_size=10), st.lists(ACTS, min_size=3, max_size=8))
def test_any_fault(script, acts):
    asyncio.run(play(script, acts))


@pytest.mark.parametrize("write", range(4))
@pytest.mark.parametrize("fault", ["die before", "die after", "lose a reply"])
@pytest.mark.parametrize("dying_act", ["say", "approve"])
def test_a_death_at_each_write_of_a_turn_and_then_a_retry(dying_act, fault, write):
    """Random acts seldom meet the one write that matters, so these are all tried."""
    retry = ("repeat", 0, None)
    acts = [(act, write, fault if act == dying_act else None) for act in ("say", "approve")]

    world = asyncio.run(play([["send_mail"], ["refund"], ["text"]], [acts[0], retry, acts[1], retry]))

    chat = asyncio.run(world.chat())
    assert world.started
    assert ("error" in chat, text_in(chat["messages"][-1])) == (False, "Words. ")


@pytest.mark.parametrize("moment", range(10))
@pytest.mark.parametrize("fault", ["leave", "follow", "stop", "twice"])
def test_a_fault_at_each_moment_of_a_turn(fault, moment):
    script = [["text", "send_mail"], ["text", "add_todo", "refund"], ["text"]]

    world = asyncio.run(play(script, [("say", moment, fault), ("approve", moment, fault)]))

    assert fault == "stop" or len(world.started) == 2
