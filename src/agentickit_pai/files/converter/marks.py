"""Plain text for what a document shows by other means."""

import re

# A symbol font's characters are in this private range, and mean nothing without the font.
UNKNOWN_SYMBOLS = re.compile("[\uf020-\uf0ff]")
_SYMBOL_FONTS = ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")
_TICKS = frozenset("✓✔✅✗✘✕✖❌☐☑☒🗴🗶🗷🗸🗹")
_PLAIN = "0123456789+-−() "
_POSITIONS = {"superscript": ("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ ", "^"), "subscript": ("₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎ ", "_")}
# anydoc would put a backslash before a bracket, so two of Unicode's noncharacters stand in for ours until it is done.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"


def note(text: str) -> str:
    return f"{_OPEN}{text}{_CLOSE}"


def with_plain_brackets(text: str) -> str:
    return text.replace(_OPEN, "[").replace(_CLOSE, "]")


def comment(text: str, author: str | None = None) -> str:
    return note(f"Comment by {author}: {text}" if author else f"Comment: {text}")


PICTURE = note("A picture or object was left out here.")
CHART = note(
    "A chart or diagram was left out here. Any words or values that are shown lack its axes, labels and lines."
)


def tick(bullet: str | None, font: str | None) -> str:
    """Returns a list's bullet if it is a tick, a cross or a box, which says more than a dot."""
    shown = in_font(bullet or "", font)
    return shown if shown in _TICKS else ""


def at_position(text: str, position: str | None) -> str:
    """`position` is "superscript", "subscript" or anything else."""
    if position not in _POSITIONS:
        return text
    characters, sign = _POSITIONS[position]
    return text.translate(str.maketrans(_PLAIN, characters)) if set(text) <= set(_PLAIN) else f"{sign}({text})"


def in_font(text: str, font: str | None) -> str:
    """Returns the characters that the font draws: "m" in Symbol is "μ"."""
    if font not in _SYMBOL_FONTS:
        return text
    from mammoth.docx.dingbats import dingbats  # pyright: ignore[reportMissingTypeStubs]

    codes = (ord(each) & 0xFF if UNKNOWN_SYMBOLS.match(each) else ord(each) for each in text)
    return "".join(chr(dingbats.get((font, code), ord(each))) for code, each in zip(codes, text, strict=True))
