from datetime import date

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand
from tickets.models import Tag, Ticket

TICKETS = [
    ("ada", "The printer is jammed", "hardware", Ticket.Priority.NORMAL, None),
    ("ada", "I need a second screen", "hardware", Ticket.Priority.LOW, None),
    ("ada", "The VPN drops every hour", "network", Ticket.Priority.HIGH, date(2030, 3, 1)),
    ("grace", "The printer has no toner", "hardware", Ticket.Priority.NORMAL, date(2030, 3, 8)),
    ("grace", "My calendar does not sync", "software", Ticket.Priority.LOW, None),
    ("alan", "The guest Wi-Fi is slow", "network", Ticket.Priority.NORMAL, None),
]


class Command(BaseCommand):
    help = "Adds an admin and a few tickets, for trying the app on your own machine."

    def handle(self, *_: object, **__: object) -> None:
        if not User.objects.filter(username="ada").exists():
            User.objects.create_superuser("ada", password="demo")
            for name in ("grace", "alan"):
                User.objects.create_user(name)
            for owner, title, tag, priority, due in TICKETS:
                ticket = User.objects.get(username=owner).tickets.create(title=title, priority=priority, due=due)
                ticket.tags.add(Tag.objects.get_or_create(name=tag)[0])
        self.stdout.write('Sign in as "ada", with the password "demo". The admin is at /admin/.')
