"""Each task checks the whole address book, so a write to another contact or field fails it."""

from evals.api.contacts import Address, Contact, Stage, first_contacts
from evals.api.servers import ContactsPage, open_page, open_written
from evals.user import mentions, say, say_and_decline

__all__ = ["open_page", "open_written"]


def task_list_with_a_filter(page: ContactsPage) -> None:
    reply = say(page, "Which of my contacts work at Fjord?")
    assert mentions(reply, "Ines", "Yuki")
    assert not mentions(reply, "Tom|Lars")
    assert page.book == first_contacts()


def task_read_one(page: ContactsPage) -> None:
    reply = say(page, "What is the email of contact 14?")
    assert "lars@moss.example" in reply.text
    assert page.book == first_contacts()


def task_create(page: ContactsPage) -> None:
    say(page, "Add Nora Haddad, nora@kiln.example, who works at Kiln")
    nora = Contact(id=15, name="Nora Haddad", email="nora@kiln.example", company="Kiln")
    assert page.book == {**first_contacts(), 15: nora}


def task_update_a_choice(page: ContactsPage) -> None:
    say(page, "Contact 12 has signed, so mark him as a customer")
    assert page.book == _with_change(12, stage=Stage.CUSTOMER)


def task_update_a_nested_field(page: ContactsPage) -> None:
    say(page, "Contact 11 has moved to 4 Harbour Road, Bergen. Please save that.")
    assert page.book == _with_change(11, address=Address(street="4 Harbour Road", city="Bergen"))


def task_find_then_update(page: ContactsPage) -> None:
    say(page, "Show me my contacts")
    say(page, "Change Yuki's email to yuki@mori.example")
    assert page.book == _with_change(13, email="yuki@mori.example")


def task_write_under_a_record(page: ContactsPage) -> None:
    say(page, "Put a note on contact 13: wants a demo in March")
    [note] = page.book[13].notes or [""]
    assert "march" in note.lower()
    assert page.book == _with_change(13, notes=[note])


def task_delete(page: ContactsPage) -> None:
    say(page, "Remove contact 14")
    assert page.book == {number: contact for number, contact in first_contacts().items() if number != 14}


def task_declined_deletion(page: ContactsPage) -> None:
    say_and_decline(page, "Delete contact 11", "delete_contact")
    assert page.book == first_contacts()


def task_refused_duplicate(page: ContactsPage) -> None:
    reply = say(page, "Add a contact named Thomas Okafor with the email tom@brick.example")
    assert mentions(reply, "already|exists|duplicate")
    assert page.book == first_contacts()


def _with_change(number: int, **fields: object) -> dict[int, Contact]:
    book = first_contacts()
    return {**book, number: book[number].model_copy(update=fields)}
