"""How much a page may ask of the endpoint."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any, get_args

from . import options

# A page sends the same tools with every request. Together, these two bound the memory that remembering them takes.
REMEMBERED_TOOLS = 1_024
REMEMBERED_TOOL_BYTES = 8_192

_Amount = float | Decimal | None
_ForEachUser = Callable[[Any], _Amount | Awaitable[_Amount]]


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The endpoint's bounds. Name only those you change: `Limits(body_bytes=32_000_000)`."""

    body_bytes: int = 16 * 1024 * 1024
    json_depth: int = 128
    json_objects: int = 250_000
    """Objects and arrays. A few bytes of body make one, and it takes some twenty times that in memory."""
    messages: int = 2_000
    parts: int = 20_000
    """In all messages together."""
    tools: int = 256
    instructions: int = 64
    instruction_characters: int = 4_096
    steps_per_turn: int = 25
    """Model calls between one user message and the next, counted from the history."""
    chat_bytes: int = 64 * 1024 * 1024
    """Of one stored chat, with its files and branches."""
    chats_per_user: int = 10_000
    first_event_seconds: float = 120
    """The wait for the provider's first event, in each model call."""
    silence_seconds: float = 120
    """The wait for each later event. A keep-alive starts either wait anew, up to `run_seconds` in all."""
    run_seconds: float = 900
    """One run of a stored chat, which may have no page to stop it."""
    approval_seconds: float = 3_600
    skill_characters: int = 24_000
    """The skills' share of the system prompt."""
    result_characters: int = 2_000_000
    """Of a server tool's result, in which each value counts as 40 at least."""
    file_characters: int = 2_000_000
    """Of one file's text. The rest is cut."""
    file_seconds: float = 30
    """For converting the files of one request."""
    context_tokens: int | None = None
    """The model's window, where pydantic-ai knows none or a larger one."""
    tokens_per_day: int | _ForEachUser | None = None
    """It is for each user, as are the next two. A function gets the run's `deps`, and returns None for no budget."""
    dollars_per_day: float | _ForEachUser | None = None
    runs_per_user: int | None = None
    """It counts those in progress at one time. A budget implies three."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            kinds = {int, *(get_args(field.type) or [field.type])}
            if _ForEachUser in kinds and callable(value):
                options.expect_function(field.name, value, "deps")
            elif type(value) not in kinds or not (value is None or 0 < value < float("inf")):
                kind = "number" if float in kinds else "whole number"
                raise ValueError(f"Limits({field.name}={value!r}) must be a {kind} above zero.")
