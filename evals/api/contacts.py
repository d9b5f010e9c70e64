"""An address book, written as FastAPI's tutorial would: it has default operation ids, and few descriptions."""

from enum import StrEnum
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from pydantic import BaseModel, Field


class Stage(StrEnum):
    LEAD = "lead"
    CUSTOMER = "customer"
    FORMER = "former"


class Address(BaseModel):
    street: str
    city: str


class ContactCreate(BaseModel):
    name: str = Field(min_length=1, max_length=80)
    email: str
    company: str | None = None
    stage: Stage = Stage.LEAD
    address: Address | None = None


class ContactUpdate(BaseModel):
    name: str | None = Field(default=None, min_length=1, max_length=80)
    email: str | None = None
    company: str | None = None
    stage: Stage | None = None
    address: Address | None = None


class Contact(ContactCreate):
    id: int
    notes: list[str] = []


class Note(BaseModel):
    text: str


def first_contacts() -> dict[int, Contact]:
    rows = [
        Contact(id=11, name="Ines Duarte", email="ines@fjord.example", company="Fjord", stage=Stage.CUSTOMER),
        Contact(id=12, name="Tom Okafor", email="tom@brick.example", company="Brick", notes=["Prefers mornings"]),
        Contact(id=13, name="Yuki Mori", email="yuki@fjord.example", company="Fjord"),
        Contact(id=14, name="Lars Berg", email="lars@moss.example", company="Moss", stage=Stage.FORMER),
    ]
    return {contact.id: contact for contact in rows}


def _book(request: Request) -> dict[int, Contact]:
    return request.app.state.book


Book = Annotated[dict[int, Contact], Depends(_book)]
router = APIRouter(prefix="/contacts", tags=["contacts"])


@router.get("/")
def list_contacts(book: Book, company: str | None = None, offset: int = 0, limit: int = 100) -> list[Contact]:
    """List the contacts."""
    found = [each for each in book.values() if not company or company.lower() == (each.company or "").lower()]
    return found[offset : offset + limit]


@router.get("/{contact_id}")
def read_contact(book: Book, contact_id: int) -> Contact:
    """Get one contact."""
    if contact_id not in book:
        raise HTTPException(404, "Contact not found")
    return book[contact_id]


@router.post("/", status_code=201)
def create_contact(book: Book, contact: ContactCreate) -> Contact:
    """Add a contact."""
    if any(each.email == contact.email for each in book.values()):
        raise HTTPException(409, "A contact with this email already exists")
    created = Contact(id=max(book, default=0) + 1, **contact.model_dump())
    book[created.id] = created
    return created


@router.patch("/{contact_id}")
def update_contact(book: Book, contact_id: int, contact: ContactUpdate) -> Contact:
    """Change some of a contact's fields."""
    before = read_contact(book, contact_id).model_dump()
    book[contact_id] = Contact(**before | contact.model_dump(exclude_unset=True, exclude_none=True))
    return book[contact_id]


@router.delete("/{contact_id}", status_code=204)
def delete_contact(book: Book, contact_id: int) -> None:
    """Delete a contact."""
    del book[read_contact(book, contact_id).id]


@router.post("/{contact_id}/notes", status_code=201)
def add_note(book: Book, contact_id: int, note: Note) -> Contact:
    """Add a note to a contact."""
    contact = read_contact(book, contact_id)
    contact.notes.append(note.text)
    return contact


def create_app(book: dict[int, Contact]) -> FastAPI:
    app = FastAPI()
    app.state.book = book
    app.include_router(router)
    return app
