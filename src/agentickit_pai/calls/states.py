"""The states of a call, as one table with no I/O. The model's result, the frame, the card and the span follow from it.

The React package has the same table, and both are tested on `tests/calls/cases.json`.
"""

from enum import StrEnum, auto

from ..json_values import as_object


class Event(StrEnum):
    START = auto()
    SUCCEED = auto()
    FAIL = auto()
    DECLINE = auto()
    SKIP = auto()
    """Whoever had the right to run the call says that it never started."""
    CLOSE = auto()
    """Its turn has ended: by a Stop, a newer message, a failure or the death of its worker."""
    FORGET = auto()
    """Nobody can say any longer whether it started."""


class State(StrEnum):
    WAITING = auto()
    RUNNING = auto()
    DONE = auto()
    FAILED = auto()
    DECLINED = auto()
    NOT_RUN = auto()
    UNKNOWN = auto()
    """It may have taken effect."""

    def after(self, event: Event) -> "State":
        return _TRANSITIONS.get(self, {}).get(event, self)

    def takes(self, outcome: "Outcome") -> bool:
        """Returns whether a call in this state may end that way. One whose outcome is known takes no other."""
        return outcome.state in _TRANSITIONS.get(self, {}).values()

    def closed(self, why: "Outcome") -> "Outcome":
        """Returns how an open call ends with its turn. `why` is for one that never started."""
        return why if self.after(Event.CLOSE) is State.NOT_RUN else Outcome.INTERRUPTED


# An event that is not listed changes nothing. So only a waiting call can start, and a known outcome is final.
_TRANSITIONS = {
    State.WAITING: {
        Event.START: State.RUNNING,
        Event.SUCCEED: State.DONE,
        Event.FAIL: State.FAILED,
        Event.DECLINE: State.DECLINED,
        Event.SKIP: State.NOT_RUN,
        Event.CLOSE: State.NOT_RUN,
        Event.FORGET: State.UNKNOWN,
    },
    State.RUNNING: {
        Event.SUCCEED: State.DONE,
        Event.FAIL: State.FAILED,
        Event.SKIP: State.NOT_RUN,
        Event.CLOSE: State.UNKNOWN,
        Event.FORGET: State.UNKNOWN,
    },
    State.UNKNOWN: {
        Event.SUCCEED: State.DONE,
        Event.FAIL: State.FAILED,
        Event.SKIP: State.NOT_RUN,
    },
}


class Outcome(StrEnum):
    """The state in which a call ended, and why. This code is what travels and is stored."""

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
    def state(self) -> State:
        return _MEANINGS[self][0]

    @property
    def sentence(self) -> str:
        """This is what the model is told, unless there is something more exact."""
        return _MEANINGS[self][1]

    @staticmethod
    def of_code(code: object) -> "Outcome | None":
        return Outcome(code) if code in tuple(Outcome) else None

    @staticmethod
    def of_output(output: object) -> "Outcome":
        """A tool that has returned is done, unless it says itself that it did not succeed."""
        members = as_object(output) or as_object(getattr(output, "__dict__", None))
        return Outcome.FAILED if members.get("ok") is False or members.get("success") is False else Outcome.DONE

    @staticmethod
    def of_sentence(text: object, *, otherwise: "Outcome") -> "Outcome":
        """Reads a part that has no code: a denial, which can carry none, or one from another client or an old save."""
        return _BY_SENTENCE.get(text, otherwise) if isinstance(text, str) else otherwise


_MEANINGS = {
    Outcome.DONE: (State.DONE, "(no result)"),
    Outcome.APPROVAL_SPENT: (State.DONE, "This call already ran, on an earlier request. Do not try it again."),
    Outcome.FAILED: (State.FAILED, "The call failed."),
    Outcome.CRASHED: (State.FAILED, "The tool failed on the server."),
    Outcome.DECLINED: (State.DECLINED, "User declined."),
    Outcome.CANCELLED: (State.NOT_RUN, "User cancelled."),
    Outcome.UNMOUNTED: (State.NOT_RUN, "Action unmounted."),
    Outcome.NOT_RUN: (State.NOT_RUN, "The call was not run."),
    Outcome.REPLY_FAILED: (State.NOT_RUN, "The reply failed before this call finished."),
    Outcome.APPROVAL_MISSING: (State.NOT_RUN, "Not run: the user moved on without approving it."),
    Outcome.APPROVAL_EXPIRED: (State.NOT_RUN, "Not run: the approval has expired. Call the tool again to ask afresh."),
    Outcome.INTERRUPTED: (State.UNKNOWN, "Interrupted before its result arrived. It may have taken effect."),
    Outcome.UNANSWERED: (
        State.UNKNOWN,
        "No result: the call was stopped before it finished. It may have taken effect.",
    ),
    Outcome.APPROVAL_INVALID: (
        State.UNKNOWN,
        "The server no longer knows this approval. The call may have taken effect earlier, so check before "
        "repeating it.",
    ),
}
# A sentence is only ever the reason that a call did not succeed. Saved chats hold the last two.
_BY_SENTENCE = {
    **{sentence: outcome for outcome, (_, sentence) in _MEANINGS.items() if outcome is not Outcome.DONE},
    "No result: the call was stopped, or the user moved on, before it finished.": Outcome.UNANSWERED,
    "Not run: the approval is not valid for this call on this server. Call the tool again to ask afresh.": (
        Outcome.APPROVAL_INVALID
    ),
}
