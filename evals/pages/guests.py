"""A guest list, to which people are added one at a time."""

from dataclasses import dataclass
from typing import Literal

from agentickit_pai.testing import Page


@dataclass
class Guest:
    name: str
    answer: str = "none"


def guests(page: Page) -> list[Guest]:
    invited = [Guest("Ingrid", "yes"), Guest("Tomas"), Guest("Wei", "no")]
    page.state("party", {"date": "2027-06-19", "place": "Harbour Hall"}, description="The party that is being planned.")
    page.state("guests", invited, description="Who is invited, and whether they will come.")

    def find(name: str) -> Guest:
        for guest in invited:
            if guest.name == name:
                return guest
        raise ValueError(f"{name} is not invited.")

    @page.action
    def invite_guest(name: str) -> None:
        """Add a person to the guest list."""
        invited.append(Guest(name))

    @page.action
    def record_answer(name: str, answer: Literal["yes", "no"]) -> None:
        """Note whether a guest will come."""
        find(name).answer = answer

    @page.action(mutating=True)
    def uninvite_guest(name: str) -> None:
        """Take a person off the guest list."""
        invited.remove(find(name))

    return invited
