"""Triggers: how authors write them, and where they occur in a message, as whole words in any script."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from .words import SENTENCE_ENDS, words

_QUOTED = re.compile(
    r"""["“”„]([^"“”„]*)["“”] | «([^»]*)» | »([^«]*)« | [「『]([^」』]*)[」』] | `([^`]*)`
    | (?<!\w)['‘’‚](.*?)['‘’](?!\w)""",
    re.VERBOSE,
)
_COMMA = re.compile(r"[,;，、；،]|<br\s*/?>")


def split_triggers(text: str) -> list[str]:
    """The triggers in a comma-separated list. Where an item has quotes, the words around them are only a remark."""
    quoted = ["".join(groups) for groups in _QUOTED.findall(text)]
    bare = [item.strip().strip("*_") for item in _COMMA.split(_QUOTED.sub("\0", text)) if "\0" not in item]
    return [trigger.strip() for trigger in quoted + bare if _phrase(trigger)]


def unquote(text: str) -> str:
    match = _QUOTED.match(text)
    return "".join(match.groups("")) if match and match.end() == len(text) else text


def _phrase(trigger: str) -> list[str]:
    return " ".join(words(trigger)).strip(" " + SENTENCE_ENDS).split()


@dataclass(frozen=True)
class Trigger:
    text: str
    skill: str
    """The path of the skill that it brings in."""


@dataclass
class _Node:
    following: dict[str, "_Node"] = field(default_factory=dict[str, "_Node"])
    triggers: list[Trigger] = field(default_factory=list[Trigger])


class Triggers:
    """A tree of the triggers' words, so that a message costs the same however many skills there are."""

    def __init__(self, triggers: Iterable[Trigger]) -> None:
        self._root = _Node()
        for trigger in triggers:
            node = self._root
            for word in _phrase(trigger.text):
                node = node.following.setdefault(word, _Node())
            node.triggers.append(trigger)

    def find(self, message: str) -> Iterator[Trigger]:
        """Each occurrence of a trigger, in the order that they end in the message."""
        first_words = self._root.following
        begun: list[_Node] = []
        for word in words(message) if first_words else ():
            if begun:
                begun = [node.following[word] for node in begun if word in node.following]
            elif word not in first_words:
                continue
            if word in first_words:
                begun.append(first_words[word])
            for node in begun:
                yield from node.triggers
