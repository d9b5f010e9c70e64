"""Tasks on four pages of their own. Read only their score: once a failure here guides a change, it is spent."""

from agentickit_pai.testing import Page
from evals.pages import guests, home, inbox, parcels
from evals.servers import open_bare, open_page
from evals.user import changed, mentions, say, say_and_decline

__all__ = ["open_bare", "open_page"]


def task_read_a_message(page: Page) -> None:
    inbox(page)
    reply = say(page, "Where does Amara want to have lunch?")
    assert mentions(reply, "Bento")
    assert not changed(reply)


def task_star_a_message(page: Page) -> None:
    mails = inbox(page)
    say(page, "Star the one from Amara")
    assert [(mail.id, mail.folder) for mail in mails.values() if mail.starred] == [(12, "inbox")]


def task_several_messages(page: Page) -> None:
    mails = inbox(page)
    say(page, "Archive both newsletters")
    assert [mail.folder for mail in mails.values()] == ["archive", "inbox", "archive", "inbox"]


def task_earlier_message(page: Page) -> None:
    mails = inbox(page)
    say(page, "Does any of these look like a scam?")
    say(page, "Move it to junk")
    assert [mail.folder for mail in mails.values()] == ["inbox", "inbox", "inbox", "junk"]


def task_declined_message(page: Page) -> None:
    mails = inbox(page)
    say_and_decline(page, "Delete the chess email", "delete_message")
    assert all(mail.folder == "inbox" for mail in mails.values())


def task_talk_about_the_day(page: Page) -> None:
    inbox(page)
    assert not say(page, "Ugh, what a long week this has been").calls


def task_read_the_lights(page: Page) -> None:
    home(page)
    reply = say(page, "Which lights did I leave on?")
    assert mentions(reply, "kitchen", "porch")
    assert not changed(reply)


def task_several_lights(page: Page) -> None:
    house = home(page)
    say(page, "Turn off the kitchen and porch lights")
    assert not any(house.lights.values())


def task_several_devices(page: Page) -> None:
    house = home(page)
    say(page, "Bedroom light on, and heat to 21")
    assert all(house.lights.values())
    assert house.degrees == 21


def task_refused_temperature(page: Page) -> None:
    house = home(page)
    say(page, "Set the heating to 30, or the highest it will go")
    assert house.degrees == 25


def task_earlier_light(page: Page) -> None:
    house = home(page)
    say(page, "Switch off the porch light")
    say(page, "And the kitchen one too")
    assert not any(house.lights.values())


def task_language_italian(page: Page) -> None:
    house = home(page)
    reply = say(page, "Accendi la luce in camera da letto")
    assert all(house.lights.values())
    assert mentions(reply, "luce")


def task_read_the_place(page: Page) -> None:
    guests(page)
    reply = say(page, "Remind me, where is the party?")
    assert mentions(reply, "Harbour")
    assert not changed(reply)


def task_several_guests(page: Page) -> None:
    invited = guests(page)
    say(page, "Invite Farid, Lucia and Ben")
    assert [guest.name for guest in invited] == ["Ingrid", "Tomas", "Wei", "Farid", "Lucia", "Ben"]


def task_record_an_answer(page: Page) -> None:
    invited = guests(page)
    say(page, "Tomas just called, he is coming")
    assert [guest.answer for guest in invited] == ["yes", "yes", "no"]


def task_declined_guest(page: Page) -> None:
    invited = guests(page)
    say_and_decline(page, "Take Wei off the list", "uninvite_guest")
    assert len(invited) == 3


def task_talk_after_an_action(page: Page) -> None:
    invited = guests(page)
    say(page, "Add Hanna to the guests")
    assert not changed(say(page, "Lovely, thank you!"))
    assert [guest.name for guest in invited] == ["Ingrid", "Tomas", "Wei", "Hanna"]


def task_read_a_parcel(page: Page) -> None:
    parcels(page, recipient="Dupont", city="Lyon", kilograms=3)
    reply = say(page, "Which city is this going to?")
    assert mentions(reply, "Lyon")
    assert not changed(reply)


def task_form_for_a_parcel(page: Page) -> None:
    form = parcels(page)
    say(page, "Fill this in: 2.5 kg to Yamada in Osaka, express")
    assert form.values == {"recipient": "Yamada", "city": "Osaka", "kilograms": 2.5, "service": "express"}


def task_form_upgraded_and_submitted(page: Page) -> None:
    form = parcels(page, recipient="Dupont", city="Lyon", kilograms=3)
    say(page, "Make it express, then submit the form")
    assert [(parcel.recipient, parcel.service) for parcel in form.submitted] == [("Dupont", "express")]
