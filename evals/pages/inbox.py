"""An inbox, whose actions each take one message."""

from dataclasses import dataclass
from typing import Literal

from agentickit_pai.testing import Page


@dataclass
class Mail:
    id: int
    sender: str
    subject: str
    folder: str = "inbox"
    starred: bool = False


def inbox(page: Page) -> dict[int, Mail]:
    rows = [
        Mail(11, "Gardening Weekly", "Newsletter: ten bulbs for spring"),
        Mail(12, "Amara", "Lunch on Friday at Bento House?"),
        Mail(13, "Chess Digest", "Newsletter: the month's best games"),
        Mail(14, "Prize Office", "You have won a cruise"),
    ]
    mails = {mail.id: mail for mail in rows}
    page.state("messages", rows, description="The user's email.")

    def find(number: int) -> Mail:
        if number not in mails:
            raise ValueError(f"There is no message {number}.")
        return mails[number]

    @page.action
    def move_message(id: int, folder: Literal["inbox", "archive", "junk"]) -> None:
        """Move a message to a folder."""
        find(id).folder = folder

    @page.action
    def star_message(id: int) -> None:
        """Star a message."""
        find(id).starred = True

    @page.action(mutating=True)
    def delete_message(id: int) -> None:
        """Delete a message for good."""
        find(id).folder = "deleted"

    return mails
