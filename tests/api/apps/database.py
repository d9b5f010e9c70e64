"""What the apps keep, and a list of what their views were given."""

from dataclasses import dataclass

# The frameworks that make an operation's id from its path make these two long, and alike for 64 characters.
RECIPIENTS = "organisation-settings/notification-preferences/weekly-digest/recipients"
SECRETS = {"ada": "ada-9f8e7d6c5b4a39281706", "bo": "bo-0a1b2c3d4e5f60718293"}


class Missing(Exception):
    pass


@dataclass(frozen=True)
class Seen:
    view: str
    user: str
    values: dict


class Database:
    def reset(self):
        self.seen = []
        self.items = {
            1: {"id": 1, "title": "Oil the gate", "note": "Squeaks", "done": True, "tags": ["garden"]},
            2: {"id": 2, "title": "Sell the boat", "note": None, "done": False, "tags": []},
            3: {"id": 3, "title": "Fix the tap", "note": None, "done": False, "tags": ["house"]},
        }
        self.owners = {1: "ada", 2: "bo", 3: "ada"}

    def saw(self, view, user, /, **values):
        """A value that the request left out is `None` in a query, so it is left out here too."""
        self.seen.append(Seen(view, str(user), {name: value for name, value in values.items() if value is not None}))

    def list(self, user, tags):
        own = [item for number, item in self.items.items() if self.owners[number] == str(user)]
        return [item for item in own if not tags or set(tags) & set(item["tags"])]

    def get(self, user, number):
        if number not in self.items or self.owners[number] != str(user):
            raise Missing("No such item of yours.")
        return self.items[number]

    def add(self, user, fields):
        number = max(self.owners) + 1
        self.owners[number] = str(user)
        self.items[number] = {"id": number, "note": None, "done": False, "tags": [], **fields}
        return self.items[number]

    def update(self, user, number, fields):
        item = self.get(user, number)
        item.update(fields)
        if fields.get("title") == "crash":
            raise RuntimeError("The view failed after its write.")
        return item

    def delete(self, user, number):
        del self.items[self.get(user, number)["id"]]


def owner_of(secret):
    return next((name for name, each in SECRETS.items() if each == secret), None)


db = Database()
