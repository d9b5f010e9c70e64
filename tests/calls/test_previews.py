"""A server tool's question shows what the call would do, and only that runs."""

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent, ApprovalRequired, RunContext, Tool, ToolFailed
from starlette.exceptions import HTTPException

from tests.chats.visitor import prompt
from tests.support.providers import Call

from .asking import marks_of, only_page_held

CANCEL = Call("cancel", {"number": 7})


class Orders:
    def __init__(self):
        self.totals, self.cancelled = {7: "40 euros", 8: "5 euros"}, []

    def cancel(self, ctx: RunContext, number: int):
        self.cancelled.append(number)
        return "Cancelled."

    def cancel_if_approved(self, ctx: RunContext, number: int):
        ask(ctx)
        return self.cancel(ctx, number)

    def preview(self, ctx, number):
        return {"customer": ctx.deps, "total": self.totals[number]}

    def agent(self, function=None, preview=None, **options):
        metadata = {"preview": preview or self.preview, "editable": ["number"]}
        options = options if function or options else {"requires_approval": True}
        return Agent(tools=[Tool(function or self.cancel, name="cancel", metadata=metadata, **options)])


def ask(ctx, **_):
    if not ctx.tool_call_approved:
        raise ApprovalRequired


@pytest.fixture
def orders():
    return Orders()


@pytest.mark.parametrize("asker", ["option", "tool", "validator"])
def test_it_is_shown_and_asks_again_when_it_has_changed(asked, orders, provider, asker):
    options = {"tool": {"function": orders.cancel_if_approved}, "validator": {"args_validator": ask}}.get(asker, {})
    chat = asked(orders.agent(**options), CANCEL)
    assert marks_of(chat.kept[0], "call")["preview"] == {"customer": "ada", "total": "40 euros"}
    first = chat.copy().decide()

    orders.totals[7] = "900 euros"
    chat.decide().post()

    marks = marks_of(chat.kept[0], "call")
    assert (orders.cancelled, marks["preview"]["total"], marks["changed"]) == ([], "900 euros", True)
    chat.decide().post()
    assert (orders.cancelled, "euros" in str(provider.last)) == ([7], False)
    orders.totals[7] = "40 euros"
    first.post()
    assert orders.cancelled == [7]


def test_an_edit_that_changes_it_is_shown_before_it_runs(asked, orders):
    async def preview(ctx, number):
        return orders.totals[number]

    chat = asked(orders.agent(preview=preview), CANCEL)

    chat.decide(input={"number": 8}).post()
    assert (orders.cancelled, marks_of(chat.calls[0], "call")["preview"]) == ([], "5 euros")
    chat.decide().post()
    assert (orders.cancelled, marks_of(chat.kept[0])) == ([8], {"edits": {"number": 8}})


@pytest.mark.parametrize("preview", [0, False, []])
def test_an_empty_one_is_shown_too(asked, orders, preview):
    chat = asked(orders.agent(preview=lambda ctx, number: preview), CANCEL)

    assert marks_of(chat.kept[0], "call")["preview"] == preview
    chat.decide().post()
    assert orders.cancelled == [7]


def test_a_change_in_the_part_that_was_cut_asks_again(asked, orders):
    titles = ["A title."] * 10_000
    chat = asked(orders.agent(preview=lambda ctx, number: titles), CANCEL)
    titles[-1] = "Changed."

    chat.decide().post()

    assert (orders.cancelled, len(marks_of(chat.calls[0], "call")["preview"]) // 1_000) == ([], 64)


def test_a_row_that_has_lost_its_values_is_no_preview_and_no_result(asked, orders, provider, caplog):
    class Order(BaseModel):
        total: int

    row = Order(total=40)
    # This is what SQLAlchemy does to a SQLModel row when its session commits.
    del row.__dict__["total"]

    chat = asked(orders.agent(preview=lambda ctx, number: [row]), CANCEL)
    assert marks_of(chat.calls[0]) == {"outcome": "crashed"}
    provider.answers.clear()
    chat = asked(Agent(tools=[Tool(lambda: [row], name="look")]), Call("look"))
    assert ("cannot be shown" in chat.calls[0]["output"], caplog.text.count("TypeError: This Order has lost")) == (
        True,
        2,
    )


@only_page_held
def test_a_page_cannot_say_that_it_showed_another(asked, orders):
    chat = asked(orders.agent(), CANCEL)
    orders.totals[7] = marks_of(chat.calls[0], "call")["preview"]["total"] = "900 euros"

    chat.decide().post()

    assert (orders.cancelled, chat.calls[0]["state"]) == ([], "approval-requested")


@pytest.mark.parametrize(
    ("error", "marks"),
    [
        (ToolFailed("No such order."), {"outcome": "failed", "reason": "No such order."}),
        (HTTPException(404, "No such order."), {"outcome": "failed", "reason": "No such order."}),
        (KeyError("hunter2"), {"outcome": "crashed"}),
    ],
)
@pytest.mark.parametrize("good_calls", [0, 1], ids=["at first", "on approval"])
def test_one_that_raises_fails_the_call_unasked(asked, orders, provider, error, marks, good_calls):
    previews = ["Fine."] * good_calls

    def preview(ctx, number):
        if not previews:
            raise error
        return previews.pop()

    chat = asked(orders.agent(preview=preview), CANCEL)
    if good_calls:
        chat.decide().post()

    (call,) = chat.kept
    assert (orders.cancelled, call["state"], marks_of(call)) == ([], "output-error", marks)
    assert "hunter2" not in str([call, prompt(provider)])
