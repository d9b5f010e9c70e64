"""`chats list` finds chats across users."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Literal

import click

from .reading import database_options, read
from .terminal import as_json, as_text, as_time, as_word

if TYPE_CHECKING:
    from ...chats.transcripts import ChatSummary

_AGE = re.compile(r"([0-9]{1,5})([mhdw])")
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_HEADINGS = ("UPDATED (UTC)", "USER", "ID", "RATING", "TITLE")
# One long id must not push every other row's title off the screen.
_WIDEST_COLUMN = 64


def _parse_since(_: click.Context, __: click.Parameter, text: str | None) -> datetime | timedelta | None:
    if text is None:
        return None
    if age := _AGE.fullmatch(text):
        return timedelta(**{_UNITS[age[2]]: int(age[1])})
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter("Give an age such as 30m, 12h, 7d or 2w, or a date such as 2026-03-31.") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@click.command("list")
@database_options
@click.option("--user", metavar="USER", help="Only this user's chats.")
@click.option("--rating", type=click.Choice(["up", "down"]), help="Only chats in which such a rating stands.")
@click.option("--since", callback=_parse_since, metavar="WHEN", help="Only chats changed since 7d, 12h or a UTC date.")
@click.option("--limit", type=int, default=50, show_default=True, help="How many to print.")
@click.option("--cursor", metavar="CURSOR", help="Go on where an earlier list ended.")
@click.option("--json", "is_json", is_flag=True, help="Print each chat as a line of JSON.")
def list_chats(
    url: str,
    namespace: str | None,
    user: str | None,
    rating: Literal["up", "down"] | None,
    since: datetime | timedelta | None,
    limit: int,
    cursor: str | None,
    is_json: bool,
) -> None:
    """List chats, newest first."""
    chats = read(
        url, namespace, lambda archive: archive.list(user=user, rating=rating, since=since, limit=limit, cursor=cursor)
    )
    if not chats:
        click.echo(f"No chats match in the namespace {as_word(namespace or 'default')}.", err=True)
        return
    for line in map(as_json, chats) if is_json else _table(chats):
        click.echo(line)
    if chats.next:
        click.echo(f"There are more. Add: --cursor {as_word(chats.next)}", err=True)


def _table(chats: "Sequence[ChatSummary]") -> Iterator[str]:
    rows = [_HEADINGS, *map(_row, chats)]
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def _row(chat: "ChatSummary") -> tuple[str, str, str, str, str]:
    ratings = ",".join(sorted({rating.value or "" for rating in chat.ratings}))
    return as_time(chat.updated_at), as_word(chat.user), as_word(chat.id), ratings or "-", as_text(chat.title)
