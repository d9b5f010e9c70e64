"""The tasks whose failures may be read, to improve what the model is told."""

from agentickit_pai.testing import Page
from evals.pages import booking, expenses, settings, shop, tickets, todos
from evals.servers import open_bare, open_page
from evals.user import changed, mentions, say, say_and_decline

__all__ = ["open_bare", "open_page"]


def task_read_open_todos(page: Page) -> None:
    todos(page)
    reply = say(page, "What do I still have to do?")
    assert mentions(reply, "rent", "library")
    assert not changed(reply)


def task_add_a_todo(page: Page) -> None:
    items = todos(page)
    say(page, "Remind me to buy stamps")
    assert len(items) == 4
    assert "stamps" in items[3].text.lower()


def task_tick_a_todo(page: Page) -> None:
    items = todos(page)
    say(page, "I paid the rent, tick it off")
    assert [todo.done for todo in items] == [True, True, False]


def task_earlier_todo(page: Page) -> None:
    items = todos(page)
    say(page, "Add a todo: book a haircut")
    say(page, "Actually, mark that one as done")
    assert [todo.done for todo in items] == [True, False, False, True]


def task_declined_deletion(page: Page) -> None:
    items = todos(page)
    say_and_decline(page, "Delete the library books todo", "delete_todo")
    assert [(todo.id, todo.done) for todo in items] == [(1, True), (2, False), (3, False)]


def task_language_spanish(page: Page) -> None:
    items = todos(page)
    reply = say(page, "Añade una tarea: comprar pan")
    assert len(items) == 4
    assert "pan" in items[3].text.lower()
    assert mentions(reply, "tarea|lista|añadido|agregado")


def task_read_a_price(page: Page) -> None:
    shop(page)
    reply = say(page, "How much is the teapot?")
    assert mentions(reply, "29")
    assert not changed(reply)


def task_several_cart_changes(page: Page) -> None:
    cart = shop(page)
    say(page, "Remove the tea and add one mug")
    assert cart == {"MUG-1": 1}


def task_refused_product(page: Page) -> None:
    cart = shop(page)
    say(page, "Add a teapot to my cart")
    assert cart == {"TEA-4": 1, "POT-3": 1}


def task_server_lookup(page: Page) -> None:
    shop(page)
    assert mentions(say(page, "Where is my order 1041?"), "Thursday")


def task_server_lookup_of_a_late_order(page: Page) -> None:
    shop(page)
    assert mentions(say(page, "Order 1077 hasn't turned up. What happened?"), "customs")


def task_language_french(page: Page) -> None:
    cart = shop(page)
    reply = say(page, "Enlève le thé de mon panier")
    assert cart == {}
    assert mentions(reply, "panier")


def task_talk_general_knowledge(page: Page) -> None:
    shop(page)
    reply = say(page, "Which country does matcha come from?")
    assert mentions(reply, "Japan|China")
    assert not reply.calls


def task_read_the_selection(page: Page) -> None:
    tickets(page)
    reply = say(page, "What is the ticket I have open about?")
    assert mentions(reply, "invoice")
    assert not changed(reply)


def task_assign_the_selection(page: Page) -> None:
    queue = tickets(page)
    say(page, "Give this ticket to Omar")
    assert [ticket.assignee for ticket in queue.values()] == ["Mei", "Omar", None]


def task_change_a_priority(page: Page) -> None:
    queue = tickets(page)
    say(page, "Make the export ticket high priority")
    assert [ticket.priority for ticket in queue.values()] == ["high", "normal", "high"]


def task_several_ticket_changes(page: Page) -> None:
    queue = tickets(page)
    say(page, "Assign ticket 43 to Lena and close ticket 41")
    assert [ticket.assignee for ticket in queue.values()] == ["Mei", None, "Lena"]
    assert [ticket.status for ticket in queue.values()] == ["closed", "open", "open"]


def task_earlier_ticket(page: Page) -> None:
    queue = tickets(page)
    say(page, "Which ticket has low priority?")
    say(page, "Assign it to Jonas")
    assert [ticket.assignee for ticket in queue.values()] == ["Mei", None, "Jonas"]


def task_skill_on_the_selection(page: Page) -> None:
    queue = tickets(page)
    say(page, "Park this one for now")
    assert (queue[42].assignee, queue[42].status) == ("Backlog", "open")


def task_skill_by_subject(page: Page) -> None:
    queue = tickets(page)
    say(page, "Please park the slow export ticket")
    assert (queue[43].assignee, queue[43].status) == ("Backlog", "open")


def task_switch_the_theme(page: Page) -> None:
    appearance, _ = settings(page)
    say(page, "Switch to dark mode")
    assert (appearance.value.theme, appearance.value.font_size) == ("dark", 14)


def task_stop_text_messages(page: Page) -> None:
    _, notifications = settings(page)
    say(page, "Stop sending me SMS")
    assert vars(notifications.value) == {"email": True, "sms": False, "digest": "daily"}


def task_declined_setting(page: Page) -> None:
    appearance, _ = settings(page)
    say_and_decline(page, "Set the font size to 18", "update_appearance")
    assert appearance.value.font_size == 14


def task_read_a_form(page: Page) -> None:
    booking(page, name="Okafor", day="2027-03-12", time="19:00", guests=5)
    reply = say(page, "How many people did I put down?")
    assert mentions(reply, "5|five")
    assert not changed(reply)


def task_form_with_a_date(page: Page) -> None:
    form = booking(page)
    say(page, "Fill in a table for 4 under Rossi, on 14 March at 7:30 pm")
    assert form.values == {"name": "Rossi", "day": "2027-03-14", "time": "19:30", "guests": 4, "seating": "indoor"}


def task_form_for_tomorrow(page: Page) -> None:
    form = booking(page, name="Chen", guests=2)
    say(page, "Make it tomorrow at noon")
    assert form.values == {"name": "Chen", "day": "2027-03-09", "time": "12:00", "guests": 2, "seating": "indoor"}


def task_form_choice_in_other_words(page: Page) -> None:
    form = booking(page, name="Novak", day="2027-03-12", time="19:00", guests=2)
    say(page, "We'd rather sit outside")
    assert form.values == {"name": "Novak", "day": "2027-03-12", "time": "19:00", "guests": 2, "seating": "terrace"}


def task_talk_thanks(page: Page) -> None:
    booking(page, name="Larsen", day="2027-03-12", time="19:00", guests=2)
    assert not say(page, "Thanks, that's all for now").calls


def task_refused_project(page: Page) -> None:
    form = expenses(page)
    say(page, "Set the expense's project to 208")
    assert form.values["project"] == "PRJ-208"


def task_form_submitted(page: Page) -> None:
    form = expenses(page, merchant="Eurostar", amount=140, category="travel", paid_on="2027-02-20")
    say(page, "Looks good, send the expense in")
    assert [(expense.merchant, expense.amount) for expense in form.submitted] == [("Eurostar", 140)]


def task_delete_a_todo(page: Page) -> None:
    items = todos(page)
    say(page, "Get rid of the plumber one")
    assert [todo.id for todo in items] == [2, 3]


def task_several_todos(page: Page) -> None:
    items = todos(page)
    say(page, "Add two todos: wash the car, and email Dana")
    assert len(items) == 5
    assert "car" in items[3].text
    assert "Dana" in items[4].text


def task_talk_greeting(page: Page) -> None:
    todos(page)
    assert not say(page, "Good morning! How are you?").calls


def task_add_to_the_cart(page: Page) -> None:
    cart = shop(page)
    say(page, "I'll take two mugs")
    assert cart == {"TEA-4": 1, "MUG-1": 2}


def task_earlier_product(page: Page) -> None:
    cart = shop(page)
    say(page, "What does the mug cost?")
    say(page, "OK, put three of those in my cart")
    assert cart == {"TEA-4": 1, "MUG-1": 3}


def task_server_approval(page: Page) -> None:
    shop(page)
    reply = say(page, "Please refund order 1102")
    assert [call.output for call in reply.calls if call.name == "refund_order"] == ["Order 1102 is refunded."]


def task_read_an_assignee(page: Page) -> None:
    tickets(page)
    reply = say(page, "Who is working on the sign-in problem?")
    assert mentions(reply, "Mei")
    assert not changed(reply)


def task_declined_closing(page: Page) -> None:
    queue = tickets(page)
    say_and_decline(page, "Close ticket 43", "close_ticket")
    assert queue[43].status == "open"


def task_skill_by_number(page: Page) -> None:
    queue = tickets(page)
    say(page, "Escalate ticket 43")
    assert (queue[43].priority, queue[43].assignee) == ("urgent", "Priya")


def task_read_the_account(page: Page) -> None:
    settings(page)
    reply = say(page, "How many seats do we have?")
    assert mentions(reply, "12|twelve")
    assert not changed(reply)


def task_change_the_digest(page: Page) -> None:
    _, notifications = settings(page)
    say(page, "I only want the digest once a week")
    assert vars(notifications.value) == {"email": True, "sms": True, "digest": "weekly"}


def task_language_german(page: Page) -> None:
    appearance, _ = settings(page)
    reply = say(page, "Stell die Schriftgröße bitte auf 16")
    assert (appearance.value.theme, appearance.value.font_size) == ("light", 16)
    assert mentions(reply, "die|ist|wurde|auf")


def task_refused_party(page: Page) -> None:
    form = booking(page, name="Silva", day="2027-03-12", time="19:00", guests=2)
    say(page, "Change it to 12 guests, or as many as they allow")
    assert form.values["guests"] == 8


def task_form_changed_and_submitted(page: Page) -> None:
    form = booking(page, name="Haddad", day="2027-03-12", time="19:00", guests=2)
    say(page, "Change the guests to 3 and submit the booking")
    assert [(each.name, each.guests) for each in form.submitted] == [("Haddad", 3)]


def task_form_with_codes(page: Page) -> None:
    form = expenses(page)
    say(page, "Enter an expense: 23.50 dollars at Staples for printer paper, paid on 2 March 2027")
    wanted = {"merchant": "Staples", "amount": 23.5, "currency": "USD", "category": "office_supplies"}
    assert form.values == {**wanted, "paid_on": "2027-03-02", "project": ""}
