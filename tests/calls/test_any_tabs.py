"""Two tabs, restarts and late results, in either kind of chat. What is said of each call is held to what really ran."""

import asyncio
import copy
import json
import threading
from collections import Counter
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic_ai import Agent, RunContext, ToolReturnPart
from pydantic_ai.conversation_store import InMemoryConversationStore
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from agentickit_pai import create_pilot_handler
from agentickit_pai.calls import Outcome, State
from agentickit_pai.runtime.timings import Timings
from agentickit_pai.wire import MessageWriter
from agentickit_pai.wire.messages import read_call
from tests.chats.visitor import calls_in
from tests.support.wire import frames_in

TOOLS = ["refund", "refund", "book", "send_mail", "add_todo"]
SCRIPTS = st.lists(st.lists(st.sampled_from([*TOOLS, "fail"]), min_size=1, max_size=2), min_size=6, max_size=10)
ACTS = ["say", "approve", "approve", "approve", "decline", "retry", "stop", "reload", "reload", "restart", "finish"]
FAULTS = [None, None, "lose the reply", "slow", "slow", "both tabs"]
PLAYS = st.lists(st.tuples(st.integers(0, 1), st.sampled_from(ACTS), st.sampled_from(FAULTS)), min_size=6, max_size=14)

INTERRUPTED = {"state": "output-error", "errorText": Outcome.INTERRUPTED.sentence}
CANCELLED = {"state": "output-available", "output": {"ok": False, "reason": Outcome.CANCELLED.sentence}}
DONE = {"state": "output-available", "output": "Done."}


class World:
    def __init__(self, script, *, is_stored):
        self.script, self.ids, self.is_stored = list(script), count(), is_stored
        self.store = InMemoryConversationStore() if is_stored else None
        self.ran, self.finished, self.approved = Counter(), set(), set()
        self.statements = []
        """It has a call's id, the state that it was said to be in, and where that was said."""
        self.forgotten, self.asked = set(), set()
        self.requests = set()
        self.is_free = threading.Event()
        self.is_free.set()
        self.tabs = [Tab(self, "a"), Tab(self, "b")]
        self.restart()

    def restart(self):
        agent = Agent(FunctionModel(stream_function=self.model))
        agent.tool(self.work, name="send_mail")
        agent.tool(self.work, name="refund", requires_approval=True)
        agent.tool(self.work_on_a_thread, name="book")
        timings = Timings(store_poll=0.001, lease_check=0.002, repeated_approval=0.01)
        options = {"chats": self.store, "user": lambda _: "ada", "load_pilot_protocol": False, "max_steps": 3}
        self.app = create_pilot_handler(agent=agent, _timings=timings, **options)
        self.forgotten |= set() if self.is_stored else self.asked

    async def work(self, ctx: RunContext):
        self.ran[ctx.tool_call_id] += 1
        for _ in range(1 if self.is_free.is_set() else 5):
            await asyncio.sleep(0.002)
        self.finished.add(ctx.tool_call_id)
        return "Done."

    def work_on_a_thread(self, ctx: RunContext):
        self.ran[ctx.tool_call_id] += 1
        self.is_free.wait(20)
        self.finished.add(ctx.tool_call_id)
        return "Done."

    async def model(self, messages, info):
        for part in (part for message in messages for part in message.parts if isinstance(part, ToolReturnPart)):
            self.statements.append((part.tool_call_id, state_in(str(part.content)), "the model"))
        for index, piece in enumerate(self.script.pop(0) if self.script else ["text"]):
            if piece == "fail":
                raise RuntimeError("The script fails here.")
            yield (
                "Words." if piece == "text" else {index: DeltaToolCall(piece, "{}", tool_call_id=f"c{next(self.ids)}")}
            )

    async def post(self, body, *, until=lambda: False):
        """Gives the status and the text once the response is whole, or leaves as soon as `until` is true."""
        inbox, sent = asyncio.Queue(), []
        inbox.put_nowait({"type": "http.request", "body": json.dumps({"id": "chat", **body}).encode()})

        async def send(message):
            sent.append(message)

        scope = {"type": "http", "method": "POST", "headers": [(b"content-type", b"application/json")]}
        self.requests.add(asyncio.create_task(self.app(scope, inbox.get, send)))
        while not (until() or (len(sent) > 1 and not sent[-1].get("more_body"))):  # noqa: ASYNC110
            await asyncio.sleep(0.0005)
        inbox.put_nowait({"type": "http.disconnect"})
        return sent[0]["status"] if sent else 499, b"".join(each.get("body", b"") for each in sent[1:]).decode()

    async def finish(self):
        self.is_free.set()
        for tab in self.tabs:
            await tab.finish_handlers()
        await asyncio.gather(*self.requests)

    async def play(self, index, act, fault):
        if act == "restart":
            self.restart()
        elif act == "finish":
            await self.finish()
        else:
            tabs = self.tabs if fault == "both tabs" else [self.tabs[index]]
            await asyncio.gather(*(getattr(tab, act)(fault) for tab in tabs))

    def note_cards(self, messages, where):
        for call in (read_call(part) for message in messages for part in calls_in(message)):
            self.asked |= {call.id} if call.approval else set()
            if call.outcome:
                self.statements.append((call.id, call.outcome.state, where))

    def check(self):
        assert set(self.ran.values()) <= {1}
        assert self.asked & set(self.ran) <= self.approved
        for call_id, state, where in self.statements:
            # A refusal stands by itself where a restart has taken all proof of an earlier approval.
            if state in (State.NOT_RUN, State.DECLINED) and call_id not in self.forgotten:
                assert call_id not in self.ran, f"{where} says {state} of {call_id}"
            assert state is not State.DONE or call_id in self.finished, f"{where} says done of {call_id}"

    async def check_that_no_result_is_lost(self):
        await self.tabs[0].reload(None)
        states = {
            call.id: call.outcome for message in self.tabs[0].messages for call in map(read_call, calls_in(message))
        }
        assert {states[call_id] for call_id in self.finished} <= {Outcome.DONE}

        self.script, self.statements = [], []
        await self.tabs[0].say(None)
        assert {
            call_id for call_id, state, where in self.statements if state is State.DONE and where == "the model"
        } == self.finished


def state_in(told):
    if "may have taken effect" in told:
        return State.UNKNOWN
    return State.DONE if told == "Done." else State.NOT_RUN


class Tab:
    """It keeps a copy of the chat, and knows only what it has done and read itself."""

    def __init__(self, world, name):
        self.world, self.name = world, name
        self.messages, self.handlers, self.started = [], [], set()

    async def say(self, fault):
        self.close_calls()
        number = next(self.world.ids)
        self.messages.append({"id": f"m{number}", "role": "user", "parts": [{"type": "text", "text": f"Say {number}"}]})
        await self.retry(fault)

    async def approve(self, fault, approved=True):
        for call in self.waiting():
            if call["state"] == "approval-requested":
                call.update(state="approval-responded", approval={**call["approval"], "approved": approved})
                self.world.approved |= {call["toolCallId"]} if approved else set()
            elif not await self.run_in_the_browser(call, is_slow=fault == "slow"):
                return
        await self.retry(fault)

    async def decline(self, fault):
        await self.approve(fault, approved=False)

    async def retry(self, fault):
        if not self.messages or self.waiting():
            return
        world, ran = self.world, self.world.ran.total()
        if fault == "slow":
            world.is_free.clear()
        body = {"messages": self.messages[-2:] if world.is_stored else self.messages, "tools": {"add_todo": {}}}

        def is_held_up():
            return not world.is_free.is_set() and (world.ran.total() > ran or bool(set(world.ran) - world.finished))

        status, text = await world.post({**body, "trigger": "submit-message", "tab": self.name}, until=is_held_up)
        if status == 200 and fault != "lose the reply":
            self.read(frames_in(text.splitlines()))

    async def stop(self, _):
        self.close_calls()
        if self.world.is_stored and self.messages:
            await self.world.post({"op": "stop", "messages": self.messages[-1:], "tab": self.name})

    async def reload(self, _):
        if self.world.is_stored:
            status, text = await self.world.post({"op": "get", "tab": self.name})
            self.messages = json.loads(text)["messages"] if status == 200 else []
            self.world.note_cards(self.messages, "the store")
        else:
            # The app saves whichever tab has come furthest.
            self.messages = copy.deepcopy(
                max((tab.messages for tab in self.world.tabs), key=lambda each: len(str(each)))
            )

    def read(self, frames):
        if self.messages[-1]["role"] == "user":
            self.messages.append({"id": f"r{next(self.world.ids)}", "role": "assistant", "parts": []})
        MessageWriter(self.messages[-1]).add_all(frames)
        late = {frame["data"]["toolCallId"]: frame["data"] for frame in frames if frame["type"] == "data-pilot-result"}
        calls = [call for message in self.messages for call in calls_in(message)]
        for call in calls:
            call |= {"resultProviderMetadata": None, **late[call["toolCallId"]]} if call["toolCallId"] in late else {}
        told = {frame.get("toolCallId") for frame in frames} | late.keys()
        self.world.note_cards([{"parts": [call for call in calls if call["toolCallId"] in told]}], "a frame")

    async def run_in_the_browser(self, call, *, is_slow):
        world, call_id = self.world, call["toolCallId"]
        if world.is_stored:
            claim = {"op": "claim", "messageId": self.messages[-1]["id"], "toolCallId": call_id, "tab": self.name}
            if (await world.post({**claim, "token": str(next(world.ids))}))[0] != 204:
                return False
        elif call_id in world.ran or any(call_id == said for said, *_ in world.statements):
            # The tabs of a browser tell each other of the calls that they have started or closed.
            call |= INTERRUPTED
            return True
        world.ran[call_id] += 1
        self.started.add(call_id)
        if is_slow and world.is_stored:
            self.handlers.append((self.messages[-1]["id"], dict(call)))
            return False
        world.finished.add(call_id)
        call |= DONE
        if world.is_stored:
            await world.post({"op": "results", "messages": self.messages[-1:], "tab": self.name})
        return True

    async def finish_handlers(self):
        while self.handlers:
            reply_id, call = self.handlers.pop()
            self.world.finished.add(call["toolCallId"])
            reply = {"id": reply_id, "role": "assistant", "parts": [call | DONE]}
            assert (await self.world.post({"op": "results", "messages": [reply], "tab": self.name}))[0] == 204

    def waiting(self):
        return (
            [call for call in calls_in(self.messages[-1]) if read_call(call).waits_for_the_page]
            if self.messages
            else []
        )

    def close_calls(self):
        for call in calls_in(self.messages[-1]) if self.messages else ():
            read = read_call(call)
            if read.state == "approval-requested":
                refusal = {**call["approval"], "approved": False, "reason": Outcome.CANCELLED.sentence}
                call.update(state="output-denied", approval=refusal)
            elif read.waits_for_the_page and self.world.is_stored and read.id not in self.started:
                # It does not know whether another tab has started the call.
                call |= CANCELLED
            elif read.outcome is None:
                call |= INTERRUPTED


async def play(script, acts, *, is_stored):
    world = World(script, is_stored=is_stored)
    try:
        for act in [(0, "say", None), (1, "reload", None), *acts]:
            await world.play(*act)
    finally:
        await world.finish()
    world.check()
    if is_stored:
        await world.check_that_no_result_is_lost()
    return world


@pytest.mark.parametrize("is_stored", [False, True], ids=["page", "server"])
@settings(max_examples=60)
@given(SCRIPTS, PLAYS)
def test_nothing_untrue_is_said_of_a_call(is_stored, script, acts):
    asyncio.run(play(script, acts, is_stored=is_stored))


@pytest.mark.parametrize("is_stored", [False, True], ids=["page", "server"])
@pytest.mark.parametrize("restarts", [[], [(0, "restart", None)]], ids=["", "restart"])
@pytest.mark.parametrize("second", ["approve", "decline", "stop", "say"])
@pytest.mark.parametrize("first", ["slow", "lose the reply"])
@pytest.mark.parametrize("tool", ["refund", "add_todo"])
def test_each_act_of_a_second_tab_after_the_first_has_confirmed(tool, first, second, restarts, is_stored):
    """Random acts seldom meet in the one order that matters, so these are all tried."""
    acts = [(0, "approve", first), *restarts, (1, second, None), (0, "retry", None)]

    world = asyncio.run(play([[tool]], acts, is_stored=is_stored))

    assert world.ran.total() == 1
