"""Values as Python source. All of a chat's text passes through here, so none of it can become code."""

import keyword
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast

_WIDTH = 120
_INDENT = "    "


@dataclass(frozen=True)
class Name:
    """A name of ours, which is written as it is."""

    text: str


@dataclass(frozen=True)
class Invocation:
    function: str
    arguments: Sequence[object] = ()
    keywords: Mapping[str, object] = field(default_factory=dict[str, object])


def is_name(text: str) -> bool:
    """Python would normalise a name that is not ASCII, and so change it."""
    return text.isascii() and text.isidentifier() and not keyword.iskeyword(text) and text != "__debug__"


def source_of(value: object, *, prefix: str = "", indent: str = "") -> str:
    """It takes one line if that fits, and otherwise a line for each item."""
    line = f"{indent}{prefix}{one_line(value)}"
    opening, items, closing = _parts_of(value)
    if len(line) < _WIDTH or not items:
        return line
    inner = [source_of(item, prefix=label, indent=indent + _INDENT) + "," for label, item in items]
    return "\n".join([f"{indent}{prefix}{opening}", *inner, f"{indent}{closing}"])


def one_line(value: object) -> str:
    """It holds no line break or control character, so it is safe in a comment too."""
    opening, items, closing = _parts_of(value)
    return opening + ", ".join(label + one_line(item) for label, item in items) + closing


def _parts_of(value: object) -> tuple[str, list[tuple[str, object]], str]:
    match value:
        case Name(text):
            return text, [], ""
        case Invocation(function, arguments, keywords):
            if all(map(is_name, keywords)):
                named = [(f"{name}=", each) for name, each in keywords.items()]
            else:
                named: list[tuple[str, object]] = [("**", dict(keywords))]
            return f"{function}(", [*(("", each) for each in arguments), *named], ")"
        case dict():
            return "{", [(f"{one_line(key)}: ", each) for key, each in cast(dict[str, object], value).items()], "}"
        case list():
            return "[", [("", each) for each in cast(list[object], value)], "]"
        case tuple():
            return "(", [("", each) for each in cast(tuple[object, object], value)], ")"
        case str() if '"' not in value:
            # With no double quote in the text, `repr` has escaped no quote.
            return f'"{repr(value)[1:-1]}"', [], ""
        case _:
            return repr(value), [], ""
