"""An RTF file without its hidden text and tracked deletions. anydoc would read a 10 that became 20 as 1020."""

import re

_HIDING_WORDS = (b"deleted", b"v")
_TOKEN = re.compile(rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'\w\w|\\.?|[{}]|[^\\{}]+", re.DOTALL)
# These control words stand for a character. The others set a format, which may outlast the hidden text.
_CHARACTER_WORDS = re.compile(rb"u|tab|line|bullet|e[mn](?:dash|space)|[lr](?:dbl)?quote")


def without_hidden_text(data: bytes) -> bytes:
    kept = bytearray()
    # For each open group, the words that hide its text.
    groups = [frozenset[bytes]()]
    at = 0
    while token := _TOKEN.match(data, at):
        word, number, end = token["word"], int(token["number"] or 1), token.end()
        is_text = False
        if token[0] == b"{":
            groups.append(groups[-1])
        elif token[0] == b"}":
            if len(groups) > 1:
                groups.pop()
        elif word in _HIDING_WORDS:
            groups[-1] = groups[-1] | {word} if number else groups[-1] - {word}
        elif word == b"plain":
            groups[-1] = frozenset()
        elif word == b"bin":
            # That many raw bytes follow, which may look like markup.
            end += max(number, 0)
        elif word:
            is_text = bool(_CHARACTER_WORDS.fullmatch(word))
        else:
            # `\*` marks a group that a reader may skip.
            is_text = token[0] != rb"\*"
        if not (is_text and groups[-1]):
            kept += data[at:end]
        at = end
    return bytes(kept)
