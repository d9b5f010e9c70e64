"""Conversations with real models, replayed from `cassettes/`. `scripts/record` records them again."""

from pathlib import Path
from typing import Literal

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent, ModelRetry

from agentickit_pai import create_pilot_handler
from agentickit_pai.testing import Page

CASSETTES = Path(__file__).parents[2] / "cassettes"

pytestmark = [
    # Some models take no temperature at all, and pydantic-ai warns as it leaves that out.
    pytest.mark.filterwarnings("ignore:Sampling parameters"),
    # The recordings are older than our wording, and their differences would bury the suite's summary.
    pytest.mark.filterwarnings("ignore:The cassette was recorded when"),
]


def recorded(test):
    """Runs the test once for each model that has a folder."""
    name = test.__name__.removeprefix("test_")
    folders = [
        pytest.param(path.parent, id=path.parent.name, marks=pytest.mark.pilot_vcr(path.parent / name))
        for path in sorted(CASSETTES.glob("*/model.txt"))
    ]
    return pytest.mark.parametrize("folder", folders)(test)


@pytest.fixture
def model(folder):
    return (folder / "model.txt").read_text().strip()


@pytest.fixture
def agent(model):
    # Later versions of Anthropic's API take no temperature.
    headers = {"anthropic-version": "2023-06-01"} if model.startswith("anthropic") else {}
    return Agent(model_settings={"temperature": 0, "extra_headers": headers})


@pytest.fixture
def page(model, agent):
    return Page(create_pilot_handler(model=model, agent=agent, load_pilot_protocol=False))


@recorded
def test_an_action_runs(page):
    todos = []
    page.state("todos", todos, description="The todo list.")

    @page.action
    def add_todo(text: str):
        """Add a todo."""
        todos.append(text)

    reply = page.send("Add a todo: buy milk")

    assert [todo.lower() for todo in todos] == ["buy milk"]
    assert reply.text


@recorded
def test_a_state_update_waits_for_approval(page):
    theme = page.state(
        "theme", "light", description="The colour theme.", writable=True, schema=Literal["light", "dark"]
    )

    assert page.send("Update the theme to dark").waiting.input == "dark"
    assert theme.value == "light"
    assert page.approve().text
    assert theme.value == "dark"


class Contact(BaseModel):
    email: str


@recorded
def test_a_form_is_filled_in_and_submitted(page):
    form = page.form("contact", Contact)

    page.send("Set the contact field email to ada@example.com")
    assert form.values == {"email": "ada@example.com"}
    assert page.send("Call the submit_contact function.").waiting.name == "submit_contact"
    page.approve()
    assert form.submitted == [Contact(email="ada@example.com")]


@recorded
def test_a_declined_action_does_not_run(page):
    deleted = []

    @page.action(mutating=True)
    def delete_todo(text: str):
        """Delete a todo."""
        deleted.append(text)

    assert page.send("Delete the todo: buy milk").waiting.name == "delete_todo"
    reply = page.decline()

    assert deleted == []
    assert reply.calls[-1].output == {"ok": False, "reason": "User declined."}
    assert reply.text


@recorded
def test_a_mistake_goes_back_to_the_model(agent, page):
    @agent.tool_plain
    def shipping_cost(country: str):
        """Get the cost of shipping to a country."""
        if len(country) != 2:
            raise ModelRetry("The country must be a two-letter code, such as DE.")
        return "12 euros"

    reply = page.send("What is the shipping cost to Germany?")

    assert "two-letter code" in reply.calls[0].error
    assert reply.text


@recorded
def test_a_server_tool_answers(agent, page):
    @agent.tool_plain
    def order_status(order: int):
        """Get the status of an order."""
        return "shipped"

    reply = page.send("What is the status of order 7?")

    assert [(call.name, call.input, call.output) for call in reply.calls] == [("order_status", {"order": 7}, "shipped")]
    assert "shipped" in reply.text.lower()
