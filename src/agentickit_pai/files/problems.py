"""Why a model did not get all of a file. The codes are sent to pages and kept in chats, so they never change."""

from enum import StrEnum


class Problem(StrEnum):
    # With one of these the model got nothing.
    UNSUPPORTED = "unsupported"
    NOT_FOR_MODEL = "not-for-model"
    REFUSED = "refused"
    NO_ROOM = "no-room"
    NO_CONVERTER = "no-converter"
    TOO_LARGE = "too-large"
    TIMED_OUT = "timed-out"
    DAMAGED = "damaged"
    PASSWORD = "password"
    EMPTY = "empty"
    SCANNED = "scanned"
    LINKED = "linked"
    LOST = "lost"

    # With any of these it got the rest.
    CUT = "cut"
    PICTURES = "pictures"
    SYMBOLS = "symbols"
    FORMULAS = "formulas"
    FORMATS = "formats"
    PLAIN_TEXT = "plain-text"
    PDF_TEXT = "pdf-text"
    PDF_REFUSED = "pdf-refused"
