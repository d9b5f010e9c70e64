"""Text as a run of words, spelled one way whatever its script, letter case or Unicode form."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain

SENTENCE_ENDS = ".!?。"

# Nothing shows where a word ends in Thai, Lao, Tibetan, Burmese, Khmer, Japanese or Chinese, and Korean joins
# particles to its words. There each character, with its marks, counts as a word.
_UNSPACED = re.compile(r"[\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u3005-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_HANGUL_VOWEL_OR_FINAL = re.compile(r"[\u1160-\u11ff]")
# Hebrew's points, Arabic's short vowels and its stretching stroke, and variation selectors.
_OPTIONAL = re.compile(r"[\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u0652\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Greek drops its accent in capitals, and Turkish has a dot on its capital i.
_MARK_OF_CASE = re.compile(r"[\u0301\u0307](?<=[α-ω\u0308]\u0301|i\u0307)")
_BACKSPACE = "\b"
_STRETCH = 20_000
_LONGEST_WORD = 1_000


class _Folding(dict[int, str]):
    """A table for `str.translate` that leaves words and signs, in one case and form, with spaces between them.

    It works a character at a time because normalising a whole text is quadratic in a run of accents.
    """

    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        # A few ligatures stand for a whole sentence, and would multiply a message's length.
        folded = _join_marks("".join(map(_spaced, parts))) if len(parts) <= 4 else " "
        if len(self) < 50_000:
            self[code] = folded
        return folded


def _spaced(character: str) -> str:
    category = unicodedata.category(character)
    if (category == "Cf" and character != "\u200b") or _OPTIONAL.match(character):
        return ""
    if category[0] in "LMN" and _UNSPACED.match(character):
        is_mark = category[0] == "M" or _HANGUL_VOWEL_OR_FINAL.match(character)
        return f"{_BACKSPACE if is_mark else ' '}{character} "
    if category[0] in "LMN" or character == "_":
        return character
    # Signs count as words, so that the trigger "C++" needs its pluses, and a phrase does not run over a full stop.
    if (category[0] == "S" and character not in "`^~|<>") or character in "#%&@/" + SENTENCE_ENDS:
        return f" {character} "
    return " "


def _join_marks(text: str) -> str:
    return text.replace(" " + _BACKSPACE, "")


# No message says which language it is in: Turkish pairs its two i's in its own way, Persian and Arabic keyboards
# differ on two letters, and some keyboards offer a look-alike for the apostrophe.
_FOLDING = _Folding(str.maketrans({"ı": "i", "ی": "ي", "ک": "ك", "ʼ": " ", "´": " "}))


def words(text: str) -> Iterator[str]:
    return chain.from_iterable(_stretches(text))


def _stretches(text: str) -> Iterator[list[str]]:
    """In one piece, a huge message would take many times its size in memory, and hold up every other thread."""
    unfinished = ""
    for start in range(0, len(text), _STRETCH):
        folded = _MARK_OF_CASE.sub("", _join_marks(unfinished + text[start : start + _STRETCH].translate(_FOLDING)))
        last_word = folded.rfind(" ", 0, -1) + 1
        yield folded[:last_word].split()
        unfinished = folded[last_word:][-_LONGEST_WORD:]
    yield unfinished.split()
