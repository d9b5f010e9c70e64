"""The package's wording, as lines in which `${name}` stands for something of the user's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import yaml

Wording = Mapping[str, Sequence[str]]
"""Templates by what they say. Cassettes hold the keys, so a key is never renamed."""

FRAMING = "framing"
"""Lines that say nothing about the user's app, such as a built-in prompt or a label. They may come and go."""
STATE = "state"
"""A state entry, which may be anywhere in the request."""
TOOLS = "tools for "
"""The start of a key whose templates are a tool's name, a line break and its description."""
DIGEST = "digest"
"""Of all that the samples sent, so it changes with order and spacing too. It is not a template."""

_PLACEHOLDER = re.compile(r"\$\{(\w+)\}")


@cache
def released() -> Wording:
    return yaml.safe_load(Path(__file__).with_name("released.yaml").read_text(encoding="utf-8"))


def merged(*wordings: Wording) -> Wording:
    keys = dict.fromkeys(key for wording in wordings for key in wording)
    return {key: list(dict.fromkeys(each for wording in wordings for each in wording.get(key, ()))) for key in keys}


def placeholders_in(template: str) -> list[str]:
    return _PLACEHOLDER.findall(template)


def fixed_text(template: str) -> str:
    return _PLACEHOLDER.sub("", template).strip()


class Templates:
    def __init__(self, wording: Wording) -> None:
        pairs = [(key, template) for key, templates in wording.items() if key != DIGEST for template in templates]
        # Of two templates that fit, the one with more fixed text is the likelier source.
        pairs.sort(key=lambda pair: -len(fixed_text(pair[1])))
        self._lines = [(key, _pattern(template)) for key, template in pairs if not key.startswith(TOOLS)]
        self._tools = [(key, _pattern(template)) for key, template in pairs if key.startswith(TOOLS)]

    def of_line(self, line: str) -> tuple[str, re.Match[str]] | None:
        return next(_matches(self._lines, line), None)

    def of_tool(self, name: str, description: str) -> tuple[str, re.Match[str]] | None:
        return next(_matches(self._tools, f"{name}\n{description}"), None)


def _matches(patterns: Sequence[tuple[str, re.Pattern[str]]], text: str) -> Iterator[tuple[str, re.Match[str]]]:
    return ((key, match) for key, pattern in patterns if (match := pattern.fullmatch(text)))


def _pattern(template: str) -> re.Pattern[str]:
    pieces = _PLACEHOLDER.split(template)
    pattern = re.escape(pieces[0])
    for at in range(1, len(pieces), 2):
        name = pieces[at]
        pattern += f"(?P={name})" if name in pieces[1:at:2] else f"(?P<{name}>.*?)"
        pattern += re.escape(pieces[at + 1])
    return re.compile(pattern, re.DOTALL)
