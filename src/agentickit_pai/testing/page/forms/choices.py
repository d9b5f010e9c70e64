"""Finds the option that the model means, and lists the options for it."""

import json
import re
import unicodedata
from collections.abc import Callable

from .fields import Field
from .schema import Choice

_MOST_LISTED = 25
_LONGEST_LABEL = 60


def find_choice(field: Field, given: object) -> Choice | None:
    """The one option that fits best. A model may add the field's name: "high priority"."""
    if given is None or isinstance(given, list | dict):
        return None
    text = as_text(given)
    said = words(text)
    own = words(f"{field.path.replace('.', ' ')} {field.schema.label or ''}").split()
    rest = " ".join(word for word in said.split() if word not in own)

    def names(choice: Choice) -> list[str]:
        return [words(as_text(choice.value)), words(choice.label)]

    tests: list[Callable[[Choice], bool]] = [
        lambda choice: as_text(choice.value) == text,
        lambda choice: choice.label == text != "",
        lambda choice: said != "" and said in [*names(choice), " ".join(names(choice))],
        lambda choice: rest != "" and rest in names(choice),
        # Only a label's opening words count, since "urgent" is also in "Not urgent".
        lambda choice: rest != "" and words(choice.label).startswith(f"{rest} "),
    ]
    for test in tests:
        if found := [choice for choice in field.schema.choices or () if test(choice)]:
            return found[0] if all(choice.value == found[0].value for choice in found) else None
    return None


def list_choices(field: Field, given: object = "") -> str:
    """Of a long list, those that are most like `given` come first."""
    choices = [choice for choice in field.schema.choices or () if choice.value != ""]
    if len(choices) <= _MOST_LISTED:
        return ", ".join(map(_describe, choices))
    stems: list[str] = re.findall(r"\S{3}", words(given)) if isinstance(given, str) else []
    choices.sort(key=lambda choice: -sum(stem in words(f"{as_text(choice.value)} {choice.label}") for stem in stems))
    return ", ".join([*map(_describe, choices[:_MOST_LISTED]), f"and {len(choices) - _MOST_LISTED} more, by name"])


def _describe(choice: Choice) -> str:
    text = as_text(choice.value)
    says_more = choice.label and words(choice.label) != words(text)
    return f"{text} ({shorten(choice.label, _LONGEST_LABEL)})" if says_more else text


def as_text(value: object) -> str:
    """As JavaScript writes it."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else json.dumps(value)


def shorten(text: str, length: int) -> str:
    return f"{text[:length]}…" if len(text) > length else text


def words(text: str) -> str:
    """Without case, accents, emoji and separators. Signs stay, since "A+" is not "A-"."""
    plain = re.sub("[\u0300-\u036f\ufe0f]", "", unicodedata.normalize("NFKD", text)).lower()
    spaced = re.sub(r'(?<=[^\W\d_])-(?=[^\W\d_])|[_(),:;/"]', " ", plain)
    return " ".join("".join(" " if unicodedata.category(each) == "So" else each for each in spaced).split())
