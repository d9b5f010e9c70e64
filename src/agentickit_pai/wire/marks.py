"""Our own notes on a call. They travel under `pilot` in its provider metadata, and no provider is sent them."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from ..calls import Outcome
from ..calls.result_limit import within_limit
from ..json_values import Json, as_object

_ANSWERS = ("approved", "responded")
_MARK_CHARACTERS = 64_000
# Edits over that limit are cut to fit it.
_CUT_KEYS, _CUT_KEY_CHARACTERS, _CUT_VALUE_CHARACTERS = 32, 100, 1_000


def marks_in(metadata: object) -> Mapping[str, Any]:
    return as_object(as_object(metadata).get("pilot"))


def with_marks(metadata: object, **marks: object) -> Json:
    """A mark that has no value is left out. A preview is the app's, and may well be 0 or an empty list."""
    merged = {**marks_in(metadata), **marks}
    ours = {name: value for name, value in merged.items() if value or (name == "preview" and value is not None)}
    others = {name: value for name, value in as_object(metadata).items() if name != "pilot"}
    return {**others, "pilot": ours} if ours else others


def result_marks(metadata: object) -> Json:
    """Those of a result that are valid, within their bounds. A page may write anything there."""
    if not (posted := marks_in(metadata)):
        return {}
    outcome, answer = Outcome.of_code(posted.get("outcome")), posted.get("answer")
    reason, shown = posted.get("reason"), as_object(posted.get("shown"))
    marks = {
        "outcome": outcome and outcome.value,
        "answer": answer in _ANSWERS and answer,
        "edits": bounded(as_object(posted.get("edits"))),
        "reason": isinstance(reason, str) and reason[:_CUT_VALUE_CHARACTERS],
        "shown": within_limit(shown, _MARK_CHARACTERS) is shown and shown,
        "undone": posted.get("undone") is True,
    }
    return {name: value for name, value in marks.items() if value}


def bounded(edits: Mapping[str, Any]) -> Json:
    if within_limit(edits, _MARK_CHARACTERS) is edits:
        return dict(edits)
    kept = islice(edits.items(), _CUT_KEYS)
    return {key[:_CUT_KEY_CHARACTERS]: within_limit(value, _CUT_VALUE_CHARACTERS) for key, value in kept}
