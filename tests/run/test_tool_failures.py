"""Whatever a server tool raises or returns, only its call fails."""

import asyncio
import os
import sys

import pytest
from pydantic_ai import Agent, ModelRetry, RunContext, Tool, ToolFailed, ToolReturn
from pydantic_ai.models.test import TestModel

from agentickit_pai import Progress
from tests.support.providers import Call
from tests.support.wire import text_of

from .random_schemas import nested

FILE_NAME = os.fsdecode(b"caf\xe9.txt")
DONE = "The tool finished"
CRASHED = "The tool failed on the server."


class Panic(BaseException):
    pass


def raising(error):
    def tool():
        raise error

    return tool


def returning(value):
    return lambda: value


async def awaits_a_cancelled_task():
    task = asyncio.create_task(asyncio.sleep(5))
    task.cancel()
    await task


async def exits():
    sys.exit(2)


async def runs_an_agent_that_gives_up():
    await Agent(TestModel(), tools=[Tool(raising(ModelRetry("No.")), name="inner")]).run("Go")


async def reports_a_file_name(ctx: RunContext):
    await ctx.emit(Progress(message=FILE_NAME))
    return "Read."


async def reports_an_object(ctx: RunContext):
    await ctx.emit(Progress(message=object()))
    return "Read."


def enqueues_a_file_name(ctx: RunContext):
    ctx.enqueue(FILE_NAME)
    return "Read."


def circular():
    rows = []
    rows.append(rows)
    return rows


CASES = {
    "cancelled task": (awaits_a_cancelled_task, CRASHED),
    "cancelled, in a thread": (raising(asyncio.CancelledError()), CRASHED),
    "exit": (exits, CRASHED),
    "exit, in a thread": (raising(SystemExit(2)), CRASHED),
    "stop iteration": (raising(StopIteration()), CRASHED),
    "panic": (raising(Panic()), CRASHED),
    "group": (raising(BaseExceptionGroup("", [asyncio.CancelledError(), ValueError()])), CRASHED),
    "another agent's retries": (runs_an_agent_that_gives_up, CRASHED),
    "file name in a crash": (raising(OSError(FILE_NAME)), CRASHED),
    "file name in a failure": (raising(ToolFailed(FILE_NAME)), "caf\ufffd.txt"),
    "file name in a retry": (raising(ModelRetry(FILE_NAME)), "caf\ufffd.txt"),
    "file name": (returning(FILE_NAME), "caf\ufffd.txt"),
    "file names": (returning({FILE_NAME: [FILE_NAME]}), '{"caf\ufffd.txt":["caf\ufffd.txt"]}'),
    "file name as content": (returning(ToolReturn("ok", content=[FILE_NAME])), "caf\ufffd.txt"),
    "file name in metadata": (returning(ToolReturn("ok", metadata=FILE_NAME)), "ok"),
    "file name in progress": (reports_a_file_name, "Read."),
    "file name enqueued": (enqueues_a_file_name, "Read."),
    "object in progress": (reports_an_object, "Read."),
    "object": (returning(object()), DONE),
    "object as content": (returning(ToolReturn("ok", content=[object()])), DONE),
    "number as content": (returning(ToolReturn("ok", content=5)), DONE),
    "ToolReturn in a list": (returning([ToolReturn("ok")]), DONE),
    "bytes": (returning({"data": b"\xff\x00"}), "_wA="),
    "not a number": (returning([float("nan")]), "["),
    "huge number": (returning(10**5000), DONE),
    "deep": (returning(nested(1, lambda inner: [inner], 130)), DONE),
    "nearly too deep": (returning(nested(1, lambda inner: [inner], 110)), "[1]"),
    "circular": (circular, "too large"),
    "generator": (lambda: (row for row in ["first"]), "first"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_turn_and_the_chat_go_on(case, provider, talk):
    function, told = CASES[case]
    provider.will(Call("look"), "Sorry.", "Yes.")
    chat = talk(agent=Agent(tools=[Tool(function, name="look")]))

    assert text_of(chat.say("Look")) == "Sorry."
    assert told in str(provider.last["messages"][2:])
    assert [part["state"].partition("-")[0] for part in chat.parts if "toolCallId" in part] == ["output"]
    assert text_of(chat.say("Still there?")) == "Yes."
