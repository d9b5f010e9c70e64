"""What the model is told of a file: its name, and what is missing from it."""

import json

from pydantic_ai import TextContent, UserContent

from ...files.problems import Problem
from ...files.reading import Reading

RESULT_FILE = "result"
UNNAMED_FILE = "attachment"

_REASONS = {
    Problem.NO_ROOM: "there is no room for it in the context window",
    Problem.TOO_LARGE: "it is too large",
    Problem.TIMED_OUT: "it took too long to open",
    Problem.DAMAGED: "it is damaged",
    Problem.PASSWORD: "it is protected by a password",
    Problem.EMPTY: "it is empty, or has no text",
    Problem.SCANNED: "it is a scan, with no text that could be extracted",
    Problem.LINKED: "the server fetches no addresses",
    Problem.LOST: "the browser had no room to keep it, so the user must attach it again",
}
_PDF_TEXT = (
    "Only the text of the file {name} is shown. Its pictures, signatures, ticks and comments were left out, "
    "and a raised digit or a table's columns may read wrongly."
)
_MISSING = {
    Problem.CUT: "Only the start of the file {name} is shown. The rest was left out.",
    Problem.PICTURES: "The pictures, charts and other objects in the file {name} were left out.",
    Problem.SYMBOLS: "Some symbols in the file {name} could not be read. Each is marked, and may be a sign or a unit.",
    Problem.FORMULAS: "Some formulas in the file {name} have no saved value, so the formula is shown in its place.",
    Problem.FORMATS: (
        "The conditional formats in the file {name} were not applied. "
        "The user may see those cells in another currency or unit, or struck through."
    ),
    Problem.PLAIN_TEXT: (
        "Only the plain text of the file {name} is shown. Headers, comments, pictures, ticks, colours, formulas, slide "
        "numbers and cell addresses may be left out, a raised digit reads as a plain one, and hidden or deleted text "
        "may be mixed in. A .docx, .xlsx or .pptx copy would be read more fully."
    ),
    Problem.PDF_TEXT: _PDF_TEXT,
    Problem.PDF_REFUSED: _PDF_TEXT,
}
_ASSUMED = "The file {name} does not state its encoding. It was read as {encoding}, so some characters may be wrong."


def for_the_model(name: str, reading: Reading) -> list[UserContent]:
    if reading.is_left_out:
        return [note_on(name, min(reading.problems))]
    quoted = _quoted(name)
    notes = [_MISSING[problem].format(name=quoted) for problem in sorted(reading.problems)]
    if reading.assumed_encoding:
        notes.append(_ASSUMED.format(name=quoted, encoding=reading.assumed_encoding))
    notes = [f"[{note}]" for note in notes]
    if reading.text is not None:
        return [f"The file {quoted}:\n{reading.text}", *notes]
    pieces = f", in {len(reading.media)} pieces that overlap" if len(reading.media) > 1 else ""
    # Page state goes before a message's last `str`, which must stay the user's own words.
    label = [TextContent(f"The file {quoted}{pieces}:")] if pieces or name not in (RESULT_FILE, UNNAMED_FILE) else []
    return [*label, *reading.media, *notes]


def note_on(name: str, problem: Problem) -> str:
    """Returns what the model gets in place of a file."""
    return f"[The file {_quoted(name)} was left out: {_REASONS.get(problem, 'this model cannot read it')}.]"


def _quoted(name: str) -> str:
    return json.dumps(name[:200], ensure_ascii=False)
