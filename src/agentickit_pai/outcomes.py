"""How a call ended. Code compares the outcome, and only this file knows the sentence that carries it on the wire."""

from enum import StrEnum, auto


class Outcome(StrEnum):
    DONE = auto()
    FAILED = auto()
    CRASHED = auto()
    DECLINED = auto()
    CANCELLED = auto()
    UNMOUNTED = auto()
    INTERRUPTED = auto()
    NOT_RUN = auto()
    REPLY_FAILED = auto()
    UNANSWERED = auto()
    APPROVAL_MISSING = auto()
    APPROVAL_INVALID = auto()
    APPROVAL_EXPIRED = auto()
    APPROVAL_SPENT = auto()

    @property
    def sentence(self) -> str:
        return _SENTENCES[self]

    @staticmethod
    def of_code(code: object) -> "Outcome | None":
        return Outcome(code) if code in tuple(Outcome) else None

    @staticmethod
    def of_sentence(text: object, *, otherwise: "Outcome") -> "Outcome":
        return _BY_SENTENCE.get(text, otherwise) if isinstance(text, str) else otherwise


# Saved chats and released pages hold these, so one that is reworded must still be read.
_SENTENCES = {
    Outcome.DONE: "(no result)",
    Outcome.FAILED: "The call failed.",
    Outcome.CRASHED: "The tool failed on the server.",
    Outcome.DECLINED: "User declined.",
    Outcome.CANCELLED: "User cancelled.",
    Outcome.UNMOUNTED: "Action unmounted.",
    Outcome.INTERRUPTED: "Interrupted before its result arrived. It may have taken effect.",
    Outcome.NOT_RUN: "The call was not run.",
    Outcome.REPLY_FAILED: "The reply failed before this call finished.",
    Outcome.UNANSWERED: "No result: the call was stopped, or the user moved on, before it finished.",
    Outcome.APPROVAL_MISSING: "Not run: the user moved on without approving it.",
    Outcome.APPROVAL_INVALID: (
        "Not run: the approval is not valid for this call on this server. Call the tool again to ask afresh."
    ),
    Outcome.APPROVAL_EXPIRED: "Not run: the approval has expired. Call the tool again to ask afresh.",
    Outcome.APPROVAL_SPENT: "This call already ran, on an earlier request. Do not try it again.",
}
# A sentence is only ever the reason that a call did not succeed.
_BY_SENTENCE = {sentence: outcome for outcome, sentence in _SENTENCES.items() if outcome is not Outcome.DONE}
