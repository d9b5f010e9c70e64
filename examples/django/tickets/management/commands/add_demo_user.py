from django.contrib.auth.models import User
from django.core.management.base import BaseCommand


class Command(BaseCommand):
    help = "Adds a user with a few tickets, for trying the app on your own machine."

    def handle(self, *_: object, **__: object) -> None:
        if not User.objects.filter(username="ada").exists():
            ada = User.objects.create_user("ada", password="demo")
            for title in ("The printer is jammed", "I need a second screen", "The VPN drops every hour"):
                ada.tickets.create(title=title)
        self.stdout.write('Sign in as "ada", with the password "demo".')
