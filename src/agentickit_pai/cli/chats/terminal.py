"""Users' text for a terminal. None of it can start a line, move the cursor or reorder what follows it."""

import json
import shlex
import unicodedata
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

# Persian, the Indic scripts and emoji need these two, and they move nothing.
_JOINERS = "\u200c\u200d"


def as_text(text: str) -> str:
    return "".join(each if _is_safe(each) else ascii(each)[1:-1] for each in text)


def as_word(text: str) -> str:
    """Quotes an id so that it can be pasted into a command, in bash or zsh."""
    # A terminal may swap two columns that are both written from right to left.
    if text.isprintable() and not any(unicodedata.bidirectional(each) in ("R", "AL") for each in text):
        return shlex.quote(text)
    data = text.encode(errors="surrogatepass")
    return "$'{}'".format("".join(chr(b) if 32 <= b < 127 and b not in b"\\'!" else f"\\x{b:02x}" for b in data))


def as_time(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M}"


def as_json(value: Any) -> str:
    """Gives a dataclass as one line of ASCII."""
    return json.dumps(asdict(value), default=datetime.isoformat)


def _is_safe(character: str) -> bool:
    return character.isprintable() or character in _JOINERS or unicodedata.category(character) == "Zs"
