"""Days and times as text."""

import re
from datetime import date

DATE_FORMATS = {"date": "YYYY-MM-DD", "time": "HH:MM", "datetime": "YYYY-MM-DDTHH:MM:SSZ"}

_DAY = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?:[T ](.+?)(?:Z|[+-]\d\d:?\d\d)?)?", re.ASCII)
_TIME = re.compile(r"(\d\d?)(?::(\d\d)(:[0-5]\d)?(?:\.\d+)?)? ?([ap]m)?", re.ASCII | re.IGNORECASE)


def parse_date(kind: str, text: str) -> str | None:
    """The text in the form that a field of this kind holds, or None if it is no such date."""
    if kind == "time":
        return _parse_time(text)
    if not (match := _DAY.fullmatch(text)) or (match[4] and not _parse_time(match[4])):
        return None
    try:
        day = date(int(match[1]), int(match[2]), int(match[3]))
    except ValueError:
        return None
    return day.isoformat() if kind == "date" else text


def _parse_time(text: str) -> str | None:
    if not (match := _TIME.fullmatch(text)):
        return None
    hours, minutes, seconds, half = match.groups("")
    hour = int(hours)
    if not (minutes or half) or int(minutes or 0) > 59 or hour > (12 if half else 23):
        return None
    if half:
        hour = hour % 12 + (12 if half.lower() == "pm" else 0)
    return f"{hour:02}:{minutes or '00'}{seconds.removeprefix(':00')}"
