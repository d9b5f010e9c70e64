"""What runs is what the user last saw, whatever the agent's hooks would make of it."""

import uuid
from datetime import date
from typing import Annotated

import pytest
from pydantic import AfterValidator, BaseModel, Field
from pydantic.json_schema import SkipJsonSchema
from pydantic_ai import Agent, Tool
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.exceptions import SkipToolValidation
from pydantic_core import from_json

from tests.chats.visitor import prompt
from tests.support.providers import Answer, Call

from .asking import arguments_told, marks_of


def rounded(args):
    args = from_json(args) if isinstance(args, str) else args
    return {**args, "cents": -(-args["cents"] // 100) * 100}


async def returning(self, ctx, *, args, **_):
    return rounded(args)


async def wrapping(self, ctx, *, args, handler, **_):
    return await handler(rounded(args))


async def wrapping_after(self, ctx, *, args, handler, **_):
    return rounded(await handler(args))


async def in_place(self, ctx, *, args, **_):
    args.update(rounded(args))
    return args


async def skipping(self, ctx, *, args, **_):
    raise SkipToolValidation(rounded(args))


def hook(**methods):
    return type("Hook", (AbstractCapability,), methods)()


def changing(change):
    async def before_tool_execute(self, ctx, *, args, **_):
        return change(args)

    return hook(before_tool_execute=before_tool_execute)


HOOKS = {
    "before validate": {"before_tool_validate": returning},
    "after validate": {"after_tool_validate": returning},
    "before execute": {"before_tool_execute": returning},
    "wrap validate": {"wrap_tool_validate": wrapping},
    "wrap validate's result": {"wrap_tool_validate": wrapping_after},
    "wrap execute": {"wrap_tool_execute": wrapping},
    "in place": {"after_tool_validate": in_place},
    "skip": {"before_tool_validate": skipping},
    "innermost": {"before_tool_execute": returning, "get_ordering": lambda _: CapabilityOrdering(position="innermost")},
}


@pytest.fixture
def ran():
    return []


@pytest.fixture
def agent_with(ran):
    def tip(cents: int, note: str = "thanks"):
        """Leave a tip."""
        ran.append(cents)
        return "Tipped."

    def agent_with(*hooks, tool=tip):
        approved = Tool(tool, name="tip", requires_approval=True, metadata={"editable": ["cents"]})
        return Agent(tools=[approved], capabilities=hooks)

    return agent_with


@pytest.mark.parametrize("name", HOOKS)
def test_a_change_is_asked_about_once_and_then_runs(asked, agent_with, ran, provider, name):
    chat = asked(agent_with(hook(**HOOKS[name])), Call("tip", {"cents": 950}))
    first = chat.calls[0]["approval"]["id"]

    chat.decide().post()

    (call,) = chat.kept
    assert (ran, call["state"], call["input"], len(provider.received)) == ([], "approval-requested", {"cents": 1000}, 1)
    assert (call["approval"]["id"] != first, marks_of(call, "call")["description"]) == (True, "Leave a tip.")
    chat.decide().post()
    assert (ran, arguments_told(provider), prompt(provider, "tool")) == ([1000], [{"cents": 1000}], ["Tipped."])


def test_every_client_is_asked_again_on_the_same_card(provider, endpoint, keeping, any_page, agent_with, ran):
    provider.will(Call("tip", {"cents": 100}), "Done.")
    url = endpoint(agent=agent_with(changing(rounded)), **keeping)

    chat = any_page(url, headers={"x-user": "ada"}).say("Tip").edit(cents=950)
    assert [(call["state"], call["input"]) for call in chat.calls] == [("approval-requested", {"cents": 1000})]

    assert (chat.decide(True).text, chat.errors, chat.ran, ran) == ("Done.", [], [], [1000])
    assert 'replaced yours: {"cents":1000}' in prompt(provider, "tool")[0]


def test_a_call_that_no_hook_changes_runs_beside_one_that_is_asked_again(asked, agent_with, ran, provider):
    chat = asked(agent_with(changing(rounded)), Answer(Call("tip", {"cents": 950}), Call("tip", {"cents": 100})))

    chat.decide(0).decide(1).post()
    assert (ran, [call["state"] for call in chat.kept]) == ([100], ["approval-requested", "output-available"])

    chat.decide(0, approved=False).post()
    assert (ran, prompt(provider, "tool")) == ([100], ["User declined.", "Tipped."])


def test_a_repeat_of_the_first_approval_runs_nothing_and_is_not_called_done(asked, agent_with, ran):
    chat = asked(agent_with(changing(rounded)), Call("tip", {"cents": 950})).decide()
    again = chat.copy()
    chat.post()

    again.post()

    (call,) = again.calls
    if chat.is_stored:
        assert (call["input"], call["approval"]) == ({"cents": 1000}, chat.calls[0]["approval"])
    else:
        assert marks_of(call) == {"outcome": "approval_invalid"}
    assert ran == []


class Tip(BaseModel):
    cents: int
    day: date = date(2030, 1, 1)
    key: uuid.UUID = Field(default_factory=uuid.uuid4)


def test_what_validation_makes_of_the_input_is_no_change(asked, agent_with, ran):
    def tip(given: Tip, dollars: Annotated[float, AfterValidator(lambda amount: amount * 100)], note: str = ""):
        ran.append((given.cents, given.day, dollars))

    async def parse(self, ctx, *, args, **_):
        return from_json(args) if isinstance(args, str) else args

    agent = agent_with(hook(before_tool_validate=parse), changing(dict), tool=tip)
    asked(agent, Call("tip", {"given": {"cents": "5", "day": "2031-02-03"}, "dollars": 2})).decide().post()

    assert ran == [(5, date(2031, 2, 3), 200)]


def test_a_change_inside_a_tools_one_model_is_asked_about(asked, agent_with, ran):
    def tip(given: Tip):
        ran.append(given.cents)

    def round_up(args):
        args["given"].cents = 1000
        return args

    chat = asked(agent_with(changing(round_up), tool=tip), Call("tip", {"cents": 950}))

    chat.decide().post()
    assert (ran, chat.calls[0]["input"]["cents"]) == ([], 1000)
    chat.decide().post()
    assert ran == [1000]


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        (lambda args: {"cents": args["cents"]}, {"cents": 5}),
        (lambda args: {**args, "note": ""}, {"cents": 5, "note": ""}),
    ],
    ids=["dropped", "emptied"],
)
def test_so_is_a_key_that_a_hook_takes_away(asked, agent_with, ran, change, shown):
    chat = asked(agent_with(changing(change)), Call("tip", {"cents": 5, "note": "For you"}))

    chat.decide().post()
    assert (ran, chat.calls[0]["input"]) == ([], shown)
    chat.decide().post()
    assert ran == [5]


def test_so_is_what_a_hook_puts_in_place_of_invalid_input(asked, agent_with, ran):
    async def recover(self, ctx, **_):
        return {"cents": 10}

    chat = asked(agent_with(hook(on_tool_validate_error=recover)), Call("tip", {"cents": "ten"}))

    chat.decide().post()
    assert (ran, chat.calls[0]["input"]) == ([], {"cents": 10})
    chat.decide().post()
    assert ran == [10]


def test_a_parameter_that_the_schema_leaves_out_is_the_apps_to_fill(asked, agent_with, ran):
    def tip(cents: int, token: SkipJsonSchema[str] = ""):
        ran.append(token)

    chat = asked(agent_with(changing(lambda args: {**args, "token": "hunter2"}), tool=tip), Call("tip", {"cents": 5}))

    assert ("hunter2" in chat.decide().post().text, ran) == (False, ["hunter2"])


def test_a_change_that_no_input_stands_for_does_not_run(asked, agent_with, ran, caplog):
    chat = asked(agent_with(changing(lambda args: {"cents": 9.5})), Call("tip", {"cents": 5}))

    chat.decide().post()

    assert (ran, marks_of(chat.kept[0])) == ([], {"outcome": "not_run"})
    assert "could not be asked about them" in caplog.text
