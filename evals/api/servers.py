"""The two copilots that are compared. They differ only in their tools."""

from collections.abc import Callable, Generator
from contextlib import contextmanager

from fastapi import FastAPI, HTTPException
from pydantic_ai import AbstractToolset, Agent, FunctionToolset, ModelRetry

from agentickit_pai import ApiToolset, create_pilot_handler
from agentickit_pai.testing import Page
from evals.api import contacts
from evals.api.contacts import Address, Contact, ContactCreate, ContactUpdate, Note, Stage
from evals.servers import LIMITS, SYSTEM


class ContactsPage(Page):
    """A page with no state of its own, so the model learns everything from the API."""

    def __init__(self, model: str, tools: Callable[[FastAPI], AbstractToolset[object]]) -> None:
        self.book = contacts.first_contacts()
        app = contacts.create_app(self.book)
        agent = Agent[object](toolsets=[tools(app)], model_settings={"temperature": 0})
        app.add_route("/api/pilot", create_pilot_handler(model=model, agent=agent, system=SYSTEM, limits=LIMITS))
        super().__init__(app)


def open_page(model: str) -> ContactsPage:
    return ContactsPage(model, lambda app: ApiToolset(app, include=["contacts"]))


def open_written(model: str) -> ContactsPage:
    return ContactsPage(model, lambda app: _written_tools(app.state.book))


def _written_tools(book: dict[int, Contact]) -> FunctionToolset[object]:
    tools = FunctionToolset[object]()

    @tools.tool_plain
    def list_contacts(company: str | None = None) -> list[Contact]:
        """List the contacts."""
        return contacts.list_contacts(book, company)

    @tools.tool_plain
    def read_contact(contact_id: int) -> Contact:
        """Get one contact."""
        with _telling_the_model():
            return contacts.read_contact(book, contact_id)

    @tools.tool_plain(requires_approval=True)
    def create_contact(contact: ContactCreate) -> Contact:
        """Add a contact."""
        with _telling_the_model():
            return contacts.create_contact(book, contact)

    @tools.tool_plain(requires_approval=True)
    def update_contact(
        contact_id: int,
        name: str | None = None,
        email: str | None = None,
        company: str | None = None,
        stage: Stage | None = None,
        address: Address | None = None,
    ) -> Contact:
        """Change some of a contact's fields."""
        change = ContactUpdate(name=name, email=email, company=company, stage=stage, address=address)
        with _telling_the_model():
            return contacts.update_contact(book, contact_id, change)

    @tools.tool_plain(requires_approval=True)
    def delete_contact(contact_id: int) -> str:
        """Delete a contact."""
        with _telling_the_model():
            contacts.delete_contact(book, contact_id)
        return "Deleted."

    @tools.tool_plain(requires_approval=True)
    def add_note(contact_id: int, text: str) -> Contact:
        """Add a note to a contact."""
        with _telling_the_model():
            return contacts.add_note(book, contact_id, Note(text=text))

    return tools


@contextmanager
def _telling_the_model() -> Generator[None]:
    try:
        yield
    except HTTPException as refusal:
        raise ModelRetry(refusal.detail) from None
