"""What the page is told when a request fails. All of it is ours: no provider's or exception's text."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Literal, Self

from pydantic_ai import exceptions as upstream

from .json_values import Json

_MOST_ISSUES = 20
_LONGEST_PATH = 200


Kind = Literal["validation", "auth", "provider", "limit", "internal"]
Code = (
    Kind
    | Literal[
        "refused",
        "invalid_edit",
        "not_found",
        "conflict",
        "too_large",
        "too_many_chats",
        "budget_spent",
        "too_many_runs",
        "no_price",
        "provider_busy",
        "too_long",
        "content_filter",
        "chat_damaged",
        "unavailable",
        "interrupted",
    ]
)
"""What a page picks its own words by. A failure has one of its own where the user can do something else about it."""

_CODES_BY_STATUS: dict[int, Code] = {404: "not_found", 409: "conflict", 413: "too_large", 503: "unavailable"}


@dataclass(frozen=True)
class Issue:
    path: str
    """Where in the body, such as `messages.3.parts`. Empty for the request as a whole."""
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class Failure(Exception):
    """A failure in words that are safe to show."""

    def __init__(
        self,
        status: int,
        kind: Kind,
        message: str,
        *,
        code: Code | None = None,
        resets_at: datetime | None = None,
        issues: Sequence[Issue] = (),
        headers: Mapping[str, str] | None = None,
        call_id: str | None = None,
    ) -> None:
        """`call_id` is that of a call whose answer is refused, so that the page can ask its question again."""
        super().__init__(message)
        self.status = status
        self.kind = kind
        self.message = message
        self.code = code or _CODES_BY_STATUS.get(status, kind)
        self.resets_at = resets_at
        self.issues = issues
        self.headers = headers
        self.call_id = call_id

    @classmethod
    def invalid(
        cls, *issues: Issue, status: int = 400, code: Code | None = None, headers: Mapping[str, str] | None = None
    ) -> Self:
        shown = [Issue(issue.path[:_LONGEST_PATH], issue.message) for issue in issues[:_MOST_ISSUES]]
        return cls(status, "validation", str(shown[0]), code=code, issues=shown, headers=headers)

    @classmethod
    def limit(
        cls, message: str, *, seconds: float, code: Code | None = None, resets_at: datetime | None = None
    ) -> Self:
        headers = {"retry-after": str(math.ceil(seconds))}
        return cls(429, "limit", message, code=code, resets_at=resets_at, headers=headers)

    def details(self, request_id: str | None = None) -> Json:
        """What a page needs to say it in other words. Only a stream that has begun gives `request_id`."""
        resets_at = self.resets_at and self.resets_at.isoformat()
        known = {
            "code": self.code,
            "resetsAt": resets_at,
            "requestId": self._is_a_fault and request_id,
            # The stream's own status is 200, and the app must learn that its user has to sign in.
            "status": self.kind == "auth" and request_id and self.status,
        }
        return {name: value for name, value in known.items() if value}

    def text(self, request_id: str) -> str:
        """For a stream that has begun, which can carry no envelope."""
        return f"{self.message} (request {request_id})" if self._is_a_fault else self.message

    @property
    def _is_a_fault(self) -> bool:
        """Nobody has to look up a limit or a sign-in."""
        return self.kind not in ("limit", "auth")

    def envelope(self, request_id: str) -> dict[str, object]:
        issues = {"issues": [asdict(issue) for issue in self.issues]} if self.issues else {}
        call = {"toolCallId": self.call_id} if self.call_id else {}
        error = {"kind": self.kind, "message": self.message, **self.details(), **issues, **call}
        return {"error": error, "request_id": request_id}


_PROVIDER_FAILURES: dict[type[Exception], str] = {
    upstream.ModelAuthenticationError: "The model's provider refused the server's key.",
    upstream.ModelQuotaExceededError: "The server's account with the model's provider is out of credit or quota.",
    upstream.ModelRateLimitError: "The model's provider is over its rate limit. Try again in a moment.",
    upstream.ModelContextWindowExceededError: "The request is too long for the model.",
    upstream.ModelNotFoundError: "The model's provider has no model of that name, or its address is wrong.",
    upstream.ModelSchemaTooComplexError: "The page's tools are too complex for the model.",
    upstream.ModelRequestTimeout: "The model's provider timed out. Try again.",
    upstream.ModelTimeoutError: "The model's provider timed out. Try again.",
    upstream.ModelConnectionError: "The model's provider is unreachable, or dropped the connection. Try again.",
    upstream.ModelUnavailableError: "The model's provider is overloaded or unavailable. Try again in a moment.",
    upstream.ModelRequestRejectedError: "The model's provider rejected the request.",
    upstream.ContentFilterError: "The provider's content filter blocked the reply.",
    upstream.OutputTokenLimitExceeded: "The model reached its token limit before it could answer.",
    upstream.ModelAPIError: "The model's provider failed. Try again.",
    upstream.UnexpectedModelBehavior: "The model's provider sent a reply that could not be read. Try again.",
}
_PROVIDER_CODES: dict[type[Exception], Code] = {
    upstream.ModelRateLimitError: "provider_busy",
    upstream.ModelUnavailableError: "provider_busy",
    upstream.ModelContextWindowExceededError: "too_long",
    upstream.ContentFilterError: "content_filter",
}


def explain(error: BaseException) -> Failure:
    cause = root_cause(error)
    if isinstance(cause, Failure):
        return cause
    if isinstance(cause, upstream.UsageLimitExceeded):
        # It does not say when its limit lapses, and most are for one run.
        return Failure.limit("The assistant has reached a usage limit. Try again in a minute.", seconds=60)
    for kind, message in _PROVIDER_FAILURES.items():
        if isinstance(cause, kind) or (kind is upstream.ModelRateLimitError and is_rate_limit(cause)):
            return Failure(502, "provider", message, code=_PROVIDER_CODES.get(kind))
    return Failure(500, "internal", "Something went wrong on the server. Its log has the cause.")


def root_cause(error: BaseException) -> BaseException:
    """A fallback model, or tools that ran side by side, fail as a group. The first of them speaks for it."""
    while isinstance(error, BaseExceptionGroup):
        group: BaseExceptionGroup[BaseException] = error  # pyright: ignore[reportUnknownVariableType]
        error = group.exceptions[0]
    return error


def is_rate_limit(error: BaseException) -> bool:
    """Groq answers 413 to a request that is larger than what is left of a minute's tokens."""
    code = error.provider_error_code if isinstance(error, upstream.ModelHTTPError) else None
    return isinstance(error, upstream.ModelRateLimitError) or code == "rate_limit_exceeded"


def is_rejection(error: BaseException) -> bool:
    """Whether the provider, or its SDK, turned down what was in the request."""
    cause = root_cause(error)
    if isinstance(cause, upstream.ModelHTTPError):
        return cause.status_code in (400, 413, 415, 422) and not is_rate_limit(cause)
    return isinstance(cause, upstream.ModelRequestRejectedError | upstream.UserError)
