import asyncio
import base64
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

import pytest
from fastapi import FastAPI, Request
from pydantic import AfterValidator, BaseModel
from pydantic_ai import Agent, RunContext
from starlette.exceptions import HTTPException
from starlette.responses import Response

from agentickit_pai.testing import AsyncPage, Page, PageError
from tests.support.providers import Answer, Call


@pytest.fixture
def page(handler):
    return Page(handler())


def shown(provider, name):
    return next(tool["function"] for tool in provider.last["tools"] if tool["function"]["name"] == name)


def test_an_action_runs_and_the_model_sees_its_effect(page, provider):
    provider.will(Answer("On it.", Call("add_todo", {"text": "Milk"})), "Added.")
    todos = []
    page.state("todos", todos, description="The list.")

    @page.action
    def add_todo(text: str):
        """Add a todo."""
        todos.append(text)

    reply = page.send("Add milk")

    assert todos == ["Milk"]
    assert reply.text == "On it.\n\nAdded."
    assert [(call.name, call.input, call.output) for call in reply.calls] == [
        ("add_todo", {"text": "Milk"}, {"ok": True})
    ]
    assert reply.waiting is None
    assert ': ["Milk"]' in provider.last["messages"][-1]["content"]


def test_type_hints_and_the_docstring_describe_an_action_and_type_its_arguments(page, provider):
    @dataclass
    class Place:
        city: str

    booked = []

    @page.action
    async def book(day: date, place: Place, seats: int = 1):
        """Book a table.

        Args:
            day: When to come.
        """
        booked.append((day, place, seats))
        return {"until": day, "price": 10.0}

    provider.will(Call("book", {"day": "2030-01-02", "place": {"city": "Oslo"}}), "Booked.")
    reply = page.send("Book")

    assert booked == [(date(2030, 1, 2), Place("Oslo"), 1)]
    assert repr(reply.calls[0].output) == "{'until': '2030-01-02', 'price': 10}"
    assert shown(provider, "book")["description"] == "Book a table."
    assert shown(provider, "book")["parameters"]["properties"] == {
        "day": {"type": "string", "format": "date", "description": "When to come."},
        "place": {
            "type": "object",
            "properties": {"city": {"type": "string"}},
            "required": ["city"],
            "additionalProperties": False,
        },
        "seats": {"type": "integer", "default": 1},
    }


def test_a_json_schema_can_stand_in_for_type_hints(page, provider):
    schema = {"type": "object", "properties": {"n": {"type": "number"}}, "required": ["n"]}
    page.action(lambda n: n * 2, name="double", description="Double it.", parameters=schema)
    page.action(str.upper, name="shout", description="Shout it.", parameters={"type": "string"})
    provider.will(Answer(Call("double", {"n": 4}), Call("shout", {"value": "hi"})), "Done.")

    assert [call.output for call in page.send("Go").calls] == [8, "HI"]


def test_a_recursive_type_is_a_schema_too(page, provider):
    class Node(BaseModel):
        children: list["Node"] = []

    tree = page.state("tree", Node(), description="The outline.", writable=True)
    provider.will(Call("update_tree", {"children": [{"children": []}]}), "Done.")
    page.send("Add a child")
    page.approve()

    assert tree.value == Node(children=[Node()])


def test_a_state_update_waits_for_the_user(page, provider):
    theme = page.state("theme", "light", description="Colours.", writable=True, schema=Literal["light", "dark"])
    provider.will(Call("update_theme", {"value": "dark"}), "It is dark.")

    reply = page.send("Go dark")
    assert (reply.waiting.name, reply.waiting.input, theme.value) == ("update_theme", "dark", "light")

    reply = page.approve()
    assert (reply.waiting, reply.text, theme.value) == (None, "It is dark.", "dark")


def test_a_form_is_filled_in_and_only_a_valid_one_is_submitted(page, provider):
    class Booking(BaseModel):
        day: date
        seats: int = 2
        name: str

    sent = []
    form = page.form("booking", Booking, values={"name": "Ada"}, on_submit=sent.append, confirm_submit=False)
    fill = Call("set_booking_field", {"field": "day", "value": "2030-01-02"})
    provider.will(Call("submit_booking"), fill, Call("submit_booking"), Call("reset_booking"), "Booked.")
    reply = page.send("Book")

    assert [call.output for call in reply.calls[:3]] == [
        {"success": False, "message": "day: Input should be a valid date or datetime, input is too short"},
        {"ok": True, "field": "day"},
        {"success": True},
    ]
    assert sent == form.submitted == [Booking(day=date(2030, 1, 2), seats=2, name="Ada")]
    assert form.values["day"] == "2030-01-02"
    page.approve()
    assert form.values == {"day": "", "seats": 2, "name": "Ada"}


def test_a_submit_handler_that_raises_is_no_success(page, provider):
    form = page.form("call", Call, values={"name": "a"}, on_submit=lambda call: 1 / 0)
    provider.will(Call("submit_call"), "Sorry.")
    page.send("Submit")

    assert page.approve().calls[0].output == {"success": False, "message": "division by zero"}
    assert form.submitted == []


def test_calls_of_one_step_are_asked_about_one_by_one(page, provider):
    deleted = []
    page.action(lambda id_: deleted.append(id_), name="delete", description="Delete.", mutating=True)
    provider.will(Answer(Call("delete", {"id_": 1}), Call("delete", {"id_": 2})), "One is gone.")

    assert page.send("Delete both").waiting.input == {"id_": 1}
    assert page.decline().waiting.input == {"id_": 2}
    assert len(provider.received) == 1
    reply = page.approve()

    assert deleted == [2]
    assert [call.output for call in reply.calls] == [{"ok": False, "reason": "User declined."}, {"ok": True}]


def test_the_user_answers_an_action_that_renders_and_waits(page, provider):
    @page.action(render_and_wait=True)
    def pick_colour(among: list[str]):
        """Ask for a colour."""
        raise AssertionError("The user answers, not the function.")

    provider.will(Call("pick_colour", {"among": ["red"]}), Call("pick_colour", {"among": []}), "Fine.")
    page.send("Paint it")
    with pytest.raises(AssertionError, match=r'"pick_colour" is waiting for respond\(result\)'):
        page.approve()
    page.respond({"colour": "red"})

    assert [call.output for call in page.decline().calls] == [
        {"colour": "red"},
        {"ok": False, "reason": "User cancelled."},
    ]


@pytest.fixture
def refunds():
    return []


@pytest.fixture
def shop(handler, refunds):
    agent = Agent()
    agent.tool_plain(lambda order: refunds.append(order) or "Refunded.", name="refund", requires_approval=True)
    return Page(handler(agent=agent))


def test_a_server_tool_is_approved_in_the_same_way(shop, provider, refunds):
    provider.will(Call("refund", {"order": 7}), "Done.")

    assert shop.send("Refund 7").waiting.name == "refund"
    assert refunds == []
    assert shop.approve().calls[0].output == "Refunded."
    assert refunds == [7]


def test_a_declined_server_tool_does_not_run(shop, provider, refunds):
    provider.will(Call("refund", {"order": 7}), "All right.")
    shop.send("Refund 7")

    assert shop.decline().calls[0].output == {"ok": False, "reason": "User declined."}
    assert refunds == []


def test_a_message_with_a_file_cancels_the_calls_that_were_waiting(shop, provider, refunds, tmp_path):
    shop.action(lambda: refunds.append("cleared"), name="clear", description="Clear.", mutating=True)
    provider.will(Answer(Call("clear"), Call("refund", {"order": 7})), "Never mind, then.")
    shop.send("Clear and refund")
    (tmp_path / "note.txt").write_text("Not yet.")
    shop.send("No, wait", files=[tmp_path / "note.txt"])

    results = [message["content"] for message in provider.last["messages"] if message["role"] == "tool"]
    assert ["User cancelled." in result for result in results] == [True, True]
    assert refunds == []
    with pytest.raises(AssertionError, match=r"nothing to approve.*Never mind, then"):
        shop.approve()


def test_an_action_that_was_removed_meanwhile_does_not_run(page, provider):
    page.action(lambda: pytest.fail("It ran."), name="clear", description="Clear.", mutating=True)
    page.instructions("You are on the list page.")
    provider.will(Call("clear"), "It has gone.")
    page.send("Clear")
    page.remove("clear")
    page.remove("You are on the list page.")

    assert page.approve().calls[0].output == {"ok": False, "reason": "Action unmounted."}
    assert ["list page" in str(asked.body) for asked in provider.received] == [True, False]


def test_the_model_hears_of_an_action_that_raised_or_refused_its_arguments(page, provider):
    def even(number):
        if number % 2:
            raise ValueError("Must be even.")
        return number

    @page.action
    def share(sweets: Annotated[int, AfterValidator(even)]):
        """Share."""
        raise LookupError("Nobody is here.")

    provider.will(Answer(Call("share", {"sweets": 1}), Call("share", {"sweets": 2})), "Sorry.")

    assert [call.error for call in page.send("Share").calls] == [
        "Invalid arguments. sweets: Must be even.",
        "Nobody is here.",
    ]


def test_an_assertion_inside_an_action_fails_the_test(page, provider):
    @page.action
    def add_todo(text: str):
        """Add a todo."""
        assert text == "Milk"

    provider.will(Call("add_todo", {"text": "Beer"}))
    with pytest.raises(AssertionError, match="Beer"):
        page.send("Add milk")


def test_an_action_that_exits_does_not_hang_the_test(page, provider):
    page.action(lambda: sys.exit(3), name="quit", description="Quit.")
    provider.will(Call("quit"), "Still here.")
    with pytest.raises(SystemExit):
        page.send("Quit")

    assert page.send("Hello?").text == "Still here."


def test_a_file_is_attached(page, provider, tmp_path):
    (tmp_path / "dot.png").write_bytes(picture := b"\x89PNG\r\n\x1a\n")
    provider.will("A dot.")
    page.send("What is it?", files=[tmp_path / "dot.png"])

    assert f"data:image/png;base64,{base64.b64encode(picture).decode()}" in str(provider.last)


def test_a_saved_chat_goes_on(page, handler, provider):
    provider.will("Hello, Ada.", "Ada.")
    page.send("I am Ada")
    later = Page(handler())
    later.messages.extend(page.messages)
    later.send("Who am I?")

    assert [message["content"] for message in provider.last["messages"]] == ["I am Ada", "Hello, Ada.", "Who am I?"]


def test_a_refusal_is_an_error_with_its_status_and_message(handler, provider):
    def user(request):
        if request.headers.get("authorization") != "Bearer ada":
            raise HTTPException(401, "Sign in first.")

    pilot = handler(deps=user)
    provider.will("Hello.")
    with pytest.raises(PageError, match="Sign in first") as refusal:
        Page(pilot).send("Hi")

    assert refusal.value.status == 401
    assert Page(pilot, headers={"authorization": "Bearer ada"}).send("Hi").text == "Hello."


def test_a_page_asks_for_its_model(handler, provider):
    provider.will("Hello.")
    Page(handler(allowed_models=["openai/other"]), model="openai/other").send("Hi")

    assert provider.last["model"] == "other"


def test_a_reply_that_fails_midway_is_an_error_and_the_chat_goes_on(page, provider):
    provider.will(Answer("Half", " more", break_at=2), "Whole.")
    with pytest.raises(PageError, match="provider") as failure:
        page.send("Hi")

    assert failure.value.status == 200
    assert page.messages[-1]["parts"][-1]["text"] == "Half"
    assert page.send("Again").text == "Whole."


def test_a_stream_that_stops_short_is_an_error():
    app = Response('data: {"type":"start"}\n\n', media_type="text/event-stream")
    with pytest.raises(PageError, match="before the reply was complete"):
        Page(app).send("Hi")


@pytest.fixture
def app(handler):
    @asynccontextmanager
    async def lifespan(app):
        yield {"shop": "Corner shop"}
        app.state.is_closed = True

    agent = Agent()

    @agent.instructions
    def where(ctx: RunContext[str]):
        return ctx.deps

    app, pilot = FastAPI(lifespan=lifespan), handler(agent=agent)

    @app.post("/copilot/")
    async def copilot(request: Request):
        response = await pilot.respond(request, deps=f"{request.state.shop}, {request.cookies.get('visit', 'new')}")
        response.set_cookie("visit", "again")
        return response

    return app


def test_a_whole_app_has_its_lifespan_redirects_and_cookies(app, provider):
    provider.will("Welcome.", "Welcome back.")
    with Page(app, "/copilot") as page:
        page.send("Hi")
        page.send("Hi")

    prompts = [asked.body["messages"][0]["content"] for asked in provider.received]
    assert prompts == ["Corner shop, new", "Corner shop, again"]
    assert app.state.is_closed


def test_an_app_that_cannot_start_raises_its_own_error():
    @asynccontextmanager
    async def lifespan(app):
        raise OSError("No database.")
        yield

    with pytest.raises(OSError, match="No database"), Page(FastAPI(lifespan=lifespan)):
        pass


def test_an_async_test_runs_the_app_in_its_own_loop(app, provider):
    provider.will(Answer(Call("where"), Call("ask"), Call("where")), "Done.")

    async def story():
        loop = asyncio.get_running_loop()
        async with AsyncPage(app, "/copilot/") as page:

            @page.action(mutating=True)
            async def where():
                """Say where."""
                return asyncio.get_running_loop() is loop

            page.action(lambda: None, name="ask", description="Ask.", render_and_wait=True)
            await page.send("Go")
            await page.approve()
            await page.respond("yes")
            reply = await page.decline()
        await asyncio.to_thread(provider.hang_up)
        return reply

    assert [call.output for call in asyncio.run(story()).calls[:2]] == [True, "yes"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda page: Page("http://localhost:8000"), "needs your handler or ASGI app"),
        (lambda page: Page(FastAPI()).send("Hi"), "POST /api/pilot answered 404.*another path"),
        (lambda page: page.send("  "), "no empty message"),
        (lambda page: page.action(lambda: None, name="go"), '"go" has no description'),
        (lambda page: page.action("go"), r"page.action\(name='go'\)"),
        (lambda page: page.form("contact", str), "needs a class with fields"),
        (lambda page: page.form("call", Call, values={"nme": ""}), 'no field "nme". Its fields: name'),
        (lambda page: page.remove("todos"), "Nothing on the page is called 'todos'"),
        (lambda page: page.decline(), "nothing to decline"),
    ],
)
def test_a_mistake_in_a_test_is_named(page, mistake, message):
    with pytest.raises((TypeError, ValueError, AssertionError, PageError), match=message):
        mistake(page)
