"""What ties a turn's requests together. It travels as message metadata, so it comes back from an untrusted page."""

import json
import os
import re
import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Self

from itsdangerous import BadData, Signer
from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from ..json_values import as_object
from ..wire import PageRequest

_KEY = "pilotTurn"
_IS_REQUEST_ID = re.compile(r"[0-9a-f]{16}").fullmatch
_LONGEST_WAIT_SECONDS = 24 * 60 * 60
# A shorter key may be a placeholder, or a word that a page could find from a signature by guessing.
_SHORTEST_KEY = 32
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
_W3C = TraceContextTextMapPropagator()


@dataclass(frozen=True)
class Earlier:
    """What the page hands back of this turn's earlier requests. Whatever is malformed counts as absent."""

    turn_id: str | None = None
    previous: trace.SpanContext | None = None
    replied_at: int | None = None
    signed_first: str | None = None
    signed_previous: str | None = None

    @classmethod
    def of(cls, reply_metadata: object, *, now: int) -> Self:
        metadata = as_object(reply_metadata)
        ours = as_object(metadata.get(_KEY))
        turn_id, first, last, at = (ours.get(name) for name in ("id", "first", "last", "at"))
        is_recent = type(at) is int and 0 <= now - at * 10**6 <= _LONGEST_WAIT_SECONDS * 10**9
        return cls(
            turn_id if isinstance(turn_id, str) and _IS_REQUEST_ID(turn_id) else None,
            _span_of(metadata.get("traceparent")),
            at * 10**6 if at and is_recent else None,
            first if isinstance(first, str) else None,
            last if isinstance(last, str) else None,
        )


def metadata_for(turn_id: str, span: trace.Span, *, first: str | None, last: str | None) -> dict[str, object]:
    """`first` and `last` are signed spans: of the turn's first request, and of this one."""
    signed = {name: value for name, value in (("first", first), ("last", last)) if value}
    ours = {"id": turn_id, "at": time.time_ns() // 10**6, **signed}
    traceparent = _traceparent(span)
    return {_KEY: ours, **({"traceparent": traceparent} if traceparent else {})}


def without_parents(reply_metadata: object) -> object:
    """A stored chat's metadata is trusted, so what comes from a page's save must lose its signed spans."""
    if _KEY not in (metadata := as_object(reply_metadata)):
        return reply_metadata
    return {name: value for name, value in metadata.items() if name != _KEY}


def signing_key(secret: str | bytes | None, model_keys: Iterable[object]) -> str | bytes:
    """With no `secret`, it is something else that an app's workers have in common and no page knows."""
    keys = (os.environ.get("LOGFIRE_TOKEN"), *model_keys)
    shared = next((key for key in keys if isinstance(key, str) and len(key) >= _SHORTEST_KEY), None)
    return secret or os.environ.get("AGENTICKIT_SECRET") or shared or _machine_key()


@cache
def _machine_key() -> bytes:
    """Only Linux has one for all of its processes."""
    with suppress(OSError):
        if len(boot_id := _BOOT_ID.read_bytes()) >= _SHORTEST_KEY:
            return boot_id
    return secrets.token_bytes(32)


@dataclass(frozen=True)
class TraceSigner:
    """A parent decides sampling, and which trace a span lands in. So only what the server gave this user can be one."""

    key: str | bytes
    owner: str = ""
    is_from_the_store: bool = False
    """No page has touched the metadata, so it holds whichever key has signed it."""
    purpose: object = None

    def for_turn(self, page: PageRequest) -> Self:
        """Bound to the user's message, so that a signature cannot be carried into another turn."""
        asked = page.messages[: len(page.messages) - len(page.turn_so_far)]
        return replace(self, purpose=["trace", [each.text for each in asked[-1:]]])

    def for_rating(self, turn_id: str | None) -> Self:
        return replace(self, purpose=["rating", turn_id])

    def sign(self, span: trace.Span) -> str | None:
        traceparent = _traceparent(span)
        return traceparent and self._signer.sign(traceparent).decode()

    def verify(self, signed: str | None) -> trace.SpanContext | None:
        if signed and self.is_from_the_store:
            return _span_of(signed.partition(".")[0])
        try:
            return _span_of(self._signer.unsign(signed or "").decode())
        except BadData:
            return None

    @property
    def _signer(self) -> Signer:
        salt = json.dumps([self.owner, self.purpose])
        return Signer(self.key, salt=salt, key_derivation="hmac", digest_method=sha256)


def is_senders_trace(headers: Iterable[tuple[bytes, bytes]]) -> bool:
    """Returns whether the app's HTTP span has joined a trace that the request named, in any propagator's header."""
    current = trace.get_current_span().get_span_context()
    # B3 and Jaeger may send only this half of an id.
    half = trace.format_trace_id(current.trace_id)[16:].encode()
    return current.is_valid and any(half in value.lower() for _, value in headers)


def _traceparent(span: trace.Span) -> str | None:
    carrier: dict[str, str] = {}
    _W3C.inject(carrier, trace.set_span_in_context(span, Context()))
    return carrier.get("traceparent")


def _span_of(traceparent: object) -> trace.SpanContext | None:
    if not isinstance(traceparent, str):
        return None
    context = trace.get_current_span(_W3C.extract({"traceparent": traceparent[:100]}, Context())).get_span_context()
    return context if context.is_valid else None
