"""Triggers: how authors write them, and where they occur in a message, as whole words in any script."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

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


_SENTENCE_ENDS = frozenset(".!?。")


class _Folding(dict[int, str]):
    """A table for `str.translate` that leaves words and signs, in one case and form, with spaces between them.

    It works a character at a time because normalising a whole text is quadratic in a run of accents.
    """

    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        # A few ligatures stand for a whole sentence, and would multiply a message's length.
        folded = "".join(map(self._spaced, parts)) if len(parts) <= 4 else " "
        if len(self) < 50_000:
            self[code] = folded
        return folded

    @staticmethod
    def _spaced(character: str) -> str:
        category = unicodedata.category(character)
        if (category == "Cf" and character != "\u200b") or "\ufe00" <= character <= "\ufe0f":
            return ""
        if category[0] in "LMN" or character == "_":
            return character
        # Signs count as words, so that "C++" is not "C", and a phrase does not run over a full stop.
        if (category[0] == "S" and character not in "`^~|<>´") or character in "#%&@/" or character in _SENTENCE_ENDS:
            return f" {character} "
        return " "


# Turkish pairs its dotted and dotless i in its own way, and no message says which language it is in.
_FOLDING = _Folding({ord("İ"): "i", ord("ı"): "i"})

# Nothing shows where a word ends in Thai, Lao, Tibetan, Burmese, Khmer, Japanese or Chinese, and Korean joins
# particles to its words. There each character, with its marks, counts as a word.
_UNSPACED = r"\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u3005-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_MARKS = r"\u1160-\u11ff\u3099\u309a" + "".join(
    mark for mark in map(chr, range(0xE00, 0x1800)) if unicodedata.category(mark) == "Mn"
)
_WORD = re.compile(f"[^ {_UNSPACED}]+|[{_UNSPACED}][{_MARKS}]*")


def _words(text: str) -> list[str]:
    folded = text.translate(_FOLDING)
    return folded.split() if folded.isascii() else _WORD.findall(folded)


def _phrase(trigger: str) -> list[str]:
    return " ".join(_words(trigger)).strip(" " + "".join(_SENTENCE_ENDS)).split()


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
        """Each occurrence of a trigger, in the message's order."""
        first_words = self._root.following
        if not first_words:
            return
        words = _words(message)
        for start in [at for at, word in enumerate(words) if word in first_words]:
            node, at = first_words[words[start]], start + 1
            while node:
                yield from node.triggers
                node = node.following.get(words[at]) if at < len(words) else None
                at += 1
