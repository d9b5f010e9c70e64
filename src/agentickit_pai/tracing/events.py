"""The log's view of the spans: one event, with a one-line message, for each moment in them."""

import json
import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

from .spans import Fields, Moment

Event = dict[str, Any]

_SHOWN_CHARACTERS = 300
_SHOWN_NAMES = 6
# Control characters, the other line breaks, and the marks that reorder text on screen.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def event_of(moment: Moment, at: int, fields: Fields) -> Event:
    kind, describe = _VIEWS[moment]
    ts = datetime.fromtimestamp(at / 10**9, UTC).isoformat(timespec="milliseconds")
    return {"kind": kind, "message": printable(describe(fields)), "ts": ts, **fields}


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def _received(fields: Fields) -> str:
    said = f"user {_shown(fields, 'text')}".rstrip() if fields["role"] == "user" else "the turn goes on"
    return _joined(said, *(_names(name, fields.get(name, ())) for name in ("files", "tools", "state", "skills")))


def _result(fields: Fields) -> str:
    took = f"{fields['source']}, {_duration(fields['ms'])}" if "ms" in fields else fields["source"]
    return f"{_cut(fields['tool'])} {fields['outcome']} ({took}) {_shown(fields, 'output')}".rstrip()


def _call(fields: Fields) -> str:
    return f"call {_cut(fields['tool'])} {_shown(fields, 'input')}".rstrip()


def _step(fields: Fields) -> str:
    title = f"#{fields['step']} {fields.get('model', '')}".rstrip()
    return _joined(title, fields["finish_reason"], _tokens(fields), _duration(fields["ms"]))


def _summary(fields: Fields) -> str:
    kept = fields["turns_kept"]
    return f"all but {kept} turn{'' if kept == 1 else 's'} {_shown(fields, 'text')}".rstrip()


def _ending(fields: Fields) -> str:
    outcome = {"waiting": "waiting for the page", "stopped": "stopped by the page"}.get(fields["outcome"])
    steps = fields.get("steps")
    spent = [f"{steps} step{'' if steps == 1 else 's'}", _tokens(fields)] if steps or fields.get("input_tokens") else []
    estimated = "estimated" if fields.get("estimated") else ""
    cost = f"${fields['cost_usd']:.5f}" if "cost_usd" in fields else ""
    return _joined(
        fields.get("op", ""),
        outcome or fields["outcome"],
        *spent,
        estimated,
        cost,
        _duration(fields["ms"]),
        _shown(fields, "notice"),
    )


def _exception(fields: Fields) -> str:
    said = f": {_cut(fields['error_message'])}" if fields.get("error_message") else ""
    return f"{fields['reason']} {fields['error_type']}{said}"


_VIEWS: dict[Moment, tuple[str, Callable[[Fields], str]]] = {
    "received": ("in", _received),
    "answer": ("in", _result),
    "tool result": ("in", _result),
    "reasoning": ("out", lambda fields: f"reasoning {_shown(fields, 'text')}".rstrip()),
    "text": ("out", lambda fields: f"text {_shown(fields, 'text')}".rstrip()),
    "tool call": ("out", _call),
    "step": ("step", _step),
    "summary": ("summary", _summary),
    "rating": ("rating", lambda fields: f"{fields['rating']} {_shown(fields, 'comment')}".rstrip()),
    "request": ("done", _ending),
    "refused": ("error", lambda fields: f"{fields['status']} {_cut(fields['reason'])}"),
    "exception": ("error", _exception),
}


def _shown(fields: Fields, name: str) -> str:
    # As JSON, so that it is plain where someone else's words end.
    return _cut(json.dumps(fields[name], ensure_ascii=False)) if name in fields else ""


def _cut(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"


def _names(label: str, names: Sequence[str]) -> str:
    more = f" +{len(names) - _SHOWN_NAMES}" if len(names) > _SHOWN_NAMES else ""
    return f"{label}: {_cut(', '.join(names[:_SHOWN_NAMES]))}{more}" if names else ""


def _tokens(fields: Fields) -> str:
    # Some providers report no usage, and zeros would say that the call was free.
    if not (fields["input_tokens"] or fields["output_tokens"]):
        return ""
    cached = f" ({fields['cached_tokens']:,} cached)" if fields["cached_tokens"] else ""
    return f"{fields['input_tokens']:,} in{cached}, {fields['output_tokens']:,} out"


def _duration(ms: int) -> str:
    return f"{ms} ms" if ms < 1000 else f"{ms / 1000:.1f} s"


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))
