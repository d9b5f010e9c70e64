"""How the page ends a call or answers its approval, written on the call's part as the React package writes it."""

import traceback

from ...calls import Outcome
from ...wire.marks import with_marks
from .values import Json


def succeed(call: Json, output: object, **marks: object) -> None:
    _end(call, {"state": "output-available", "output": output}, marks)


def fail(call: Json, text: str, outcome: Outcome, **marks: object) -> None:
    _end(call, {"state": "output-error", "errorText": text}, {"outcome": outcome.value, **marks})


def thrown(error: Exception) -> Json:
    """The server puts this mark on the call's span."""
    return {"name": type(error).__name__, "stack": "".join(traceback.format_exception(error, limit=-5))}


def interrupt(call: Json) -> None:
    fail(call, Outcome.INTERRUPTED.sentence, Outcome.INTERRUPTED)


def refuse(call: Json, outcome: Outcome, *, reason: str = "", feedback: str = "", **marks: object) -> None:
    """For a browser call that does not run."""
    output = {"ok": False, "reason": reason or outcome.sentence, **({"feedback": feedback} if feedback else {})}
    succeed(call, output, outcome=outcome.value, **marks)


def turn_down(call: Json, outcome: Outcome, feedback: str = "", *, edits: Json | None = None) -> None:
    """The user's no to a waiting call of either kind."""
    if call["state"] != "approval-requested":
        refuse(call, outcome, feedback=feedback, edits=edits)
    elif reason := feedback or (outcome is not Outcome.DECLINED and outcome.sentence):
        decide(call, approved=False, reason=reason)
    else:
        decide(call, approved=False)


def decide(call: Json, **answer: object) -> None:
    call.update(state="approval-responded", approval={**call["approval"], **answer})


def ask_again(call: Json) -> None:
    call.update(state="approval-requested", approval={"id": call["approval"]["id"]})


def close(call: Json) -> None:
    """So that it cannot run later. A call that has ended stays as it is."""
    if waits_for_the_page(call):
        turn_down(call, Outcome.CANCELLED)
    if is_approved(call) or call["state"] == "input-available":
        interrupt(call)
    elif call["state"] == "approval-responded":
        call["state"] = "output-denied"


def waits_for_the_page(call: Json) -> bool:
    is_ours = call["state"] == "input-available" and not call.get("providerExecuted")
    return is_ours or call["state"] == "approval-requested"


def is_approved(call: Json) -> bool:
    return call["state"] == "approval-responded" and bool(call["approval"].get("approved"))


def _end(call: Json, result: Json, marks: Json) -> None:
    call.update(result)
    if metadata := with_marks(None, **marks):
        call["resultProviderMetadata"] = metadata
