"""What a page posts when the server keeps its chat: a turn, or an operation on its chats."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, FailFast, Field, TypeAdapter

from ..errors import Failure, Issue
from ..json_values import Json, as_object, whole_characters
from ..limits import Limits
from .json_body import load_json
from .messages import Message
from .ratings import COMMENT_CHARACTERS, Rating
from .request import PageRequest, check_counts, parse_request, validate
from .summaries import since_the_summary

ID_CHARACTERS = 128
TITLE_CHARACTERS = 200


def _as_title(text: str) -> str:
    if line := one_line(text):
        return line
    raise ValueError("a title needs some text")


def one_line(text: str) -> str:
    return " ".join(text.translate(dict.fromkeys(range(32), " ")).split())


_Id = Annotated[str, Field(min_length=1, max_length=ID_CHARACTERS)]
_Title = Annotated[str, Field(max_length=TITLE_CHARACTERS), AfterValidator(_as_title)]
_Count = Annotated[int, Field(ge=1, le=1_000, strict=True)]


@dataclass(frozen=True)
class ListChats:
    limit: _Count = 50
    cursor: Annotated[str, Field(max_length=2 * ID_CHARACTERS)] | None = None


@dataclass(frozen=True)
class GetChat:
    id: _Id
    limit: _Count = 100
    cursor: Annotated[int, Field(ge=0)] | None = None
    tab: _Id | None = None


@dataclass(frozen=True)
class GetFile:
    id: _Id
    url: str


@dataclass(frozen=True)
class SwitchBranch:
    id: _Id
    message_id: Annotated[str, Field(alias="messageId")]
    index: Annotated[int, Field(ge=0, strict=True)]
    limit: _Count = 100
    tab: _Id | None = None


@dataclass(frozen=True)
class RenameChat:
    id: _Id
    title: _Title


@dataclass(frozen=True)
class DeleteChat:
    id: _Id


@dataclass(frozen=True)
class RateReply:
    id: _Id
    message_id: Annotated[_Id, Field(alias="messageId")]
    value: Literal["up", "down"] | None
    comment: Annotated[str, Field(max_length=COMMENT_CHARACTERS)] = ""
    metadata: Any = None
    """The reply's, from a page that holds its own chat."""

    @property
    def rating(self) -> Rating:
        return Rating(self.message_id, self.value, whole_characters(self.comment.strip()) if self.value else "")


@dataclass(frozen=True)
class FollowRun:
    id: _Id
    tab: _Id | None = None


@dataclass(frozen=True)
class _WithAnswers:
    id: _Id
    messages: Annotated[tuple[Message, ...], FailFast()] = ()
    tab: _Id | None = None

    @property
    def reply(self) -> Message | None:
        """It may hold answers that the page has not posted yet."""
        return self.messages[-1] if self.messages else None


@dataclass(frozen=True)
class StopRun(_WithAnswers):
    message_id: Annotated[str | None, Field(alias="messageId")] = None
    """The user's message or the reply that is to stop. Without it, whichever is last."""


@dataclass(frozen=True)
class KeepResults(_WithAnswers):
    pass


@dataclass(frozen=True)
class AskAboutCall:
    id: _Id
    message_id: Annotated[str, Field(alias="messageId")]
    call_id: Annotated[str, Field(alias="toolCallId")]


@dataclass(frozen=True)
class ClaimCall:
    id: _Id
    message_id: Annotated[str, Field(alias="messageId")]
    call_id: Annotated[str, Field(alias="toolCallId")]
    token: _Id
    tab: _Id | None = None
    answered: Annotated[bool, Field(strict=True)] = False


CallOperation = AskAboutCall | ClaimCall | KeepResults
PlainOperation = GetChat | GetFile | SwitchBranch | RenameChat | DeleteChat | RateReply | StopRun | CallOperation
"""It is about one chat, and its answer is not a stream."""

_OPERATIONS: Mapping[str, TypeAdapter[Any]] = {
    "list": TypeAdapter(ListChats),
    "get": TypeAdapter(GetChat),
    "file": TypeAdapter(GetFile),
    "branch": TypeAdapter(SwitchBranch),
    "rename": TypeAdapter(RenameChat),
    "delete": TypeAdapter(DeleteChat),
    "rate": TypeAdapter(RateReply),
    "follow": TypeAdapter(FollowRun),
    "stop": TypeAdapter(StopRun),
    "ask": TypeAdapter(AskAboutCall),
    "claim": TypeAdapter(ClaimCall),
    "results": TypeAdapter(KeepResults),
}


@dataclass(frozen=True)
class _TurnFields:
    id: _Id
    trigger: str | None = None
    message_id: Annotated[str | None, Field(alias="messageId")] = None
    undelivered: Annotated[int, Field(ge=0, le=100, strict=True)] = 0
    known: _Id | None = None
    tab: _Id | None = None


_TURN_FIELDS = TypeAdapter(_TurnFields)


@dataclass(frozen=True)
class PostedTurn:
    """All of a body that can be new. What else the page says about the past is dropped."""

    id: str
    page: PageRequest
    user_message: Json | None
    """As it was posted. None if the page is going on with a reply."""
    reply: Message | None
    """The reply that the page is going on with, or the one before its user's messages."""
    shown: tuple[Json, ...] = ()
    """The parts that the page has of the reply that it is asking for."""
    undelivered: tuple[Json, ...] = ()
    """The user's messages just before that one, whose own requests failed. They may have arrived all the same."""
    regenerates: bool = False
    replaced_id: str | None = None
    known_id: str | None = None
    """A message that the page knows to have been stored. A chat that lacks it has been deleted since."""
    tab: str | None = None
    """Only a page that claims its browser calls names one."""


@dataclass(frozen=True)
class SavedChat:
    id: _Id
    title: _Title | None
    messages: tuple[Json, ...]


@dataclass(frozen=True)
class _SavedMessages:
    messages: Annotated[tuple[Message, ...], FailFast()]


_SAVED_CHAT, _SAVED_MESSAGES = TypeAdapter(SavedChat), TypeAdapter(_SavedMessages)


def parse_import(given: Mapping[str, Any], limits: Limits) -> SavedChat:
    """What an app hands over came from a page, so it passes a request's checks on its shape."""
    body = as_object(load_json(json.dumps(given).encode(), limits))
    check_counts(body, limits)
    messages = [message for message in validate(_SAVED_MESSAGES, body).messages if message.role != "system"]
    if not messages:
        raise Failure.invalid(Issue("messages", "There are none."))
    return validate(_SAVED_CHAT, {**body, "id": messages[0].id if body["id"] is None else body["id"]})


def parse_operation(body: Mapping[str, Any]) -> ListChats | PlainOperation | FollowRun:
    name = body["op"]
    if not isinstance(name, str) or name not in _OPERATIONS:
        raise Failure.invalid(Issue("op", f"There is no such operation. There are: {', '.join(_OPERATIONS)}."))
    return validate(_OPERATIONS[name], body)


def parse_rating(body: Mapping[str, Any]) -> RateReply:
    return validate(_OPERATIONS["rate"], body)


@dataclass(frozen=True)
class QueuedApproval:
    approval_id: Annotated[str, Field(alias="approvalId")]
    call_id: Annotated[str, Field(alias="toolCallId")]
    tool: Annotated[str, Field(alias="toolName")]


@dataclass(frozen=True)
class _Withdrawal:
    approvals: Annotated[tuple[QueuedApproval, ...], Field(max_length=1_000), FailFast()]


_WITHDRAWAL = TypeAdapter(_Withdrawal)


def parse_withdrawal(body: Mapping[str, Any]) -> tuple[QueuedApproval, ...]:
    return validate(_WITHDRAWAL, body).approvals


def parse_turn(value: object, limits: Limits) -> PostedTurn:
    # A page may post its whole chat, however long.
    body, _ = since_the_summary(value, needs_content=False)
    page = parse_request(body, limits)
    fields = validate(_TURN_FIELDS, {**body, "id": page.messages[0].id if page.chat_id is None else page.chat_id})
    posted: list[Json] = [message for message in body["messages"] if message["role"] != "system"]
    regenerates = fields.trigger == "regenerate-message"
    if page.turn_so_far and not regenerates:
        shown = tuple(posted[-1]["parts"])
        return PostedTurn(fields.id, page, None, page.messages[-1], shown, known_id=fields.known, tab=fields.tab)

    count = len(page.messages) - len(page.turn_so_far)
    if not count:
        raise Failure.invalid(Issue("messages", "To regenerate a reply, send the user's message that it answers."))
    first = count - 1 - fields.undelivered
    if first < 0 or any(message.role != "user" for message in page.messages[first:count]):
        raise Failure.invalid(Issue("undelivered", "Fewer of the user's messages come just before the newest one."))
    if not all(_is_message_id(message.id) for message in page.messages[first:count]):
        raise Failure.invalid(Issue("messages", f"A message's id must be a string of 1 to {ID_CHARACTERS} characters."))
    return PostedTurn(
        fields.id,
        page,
        user_message=posted[count - 1],
        reply=page.messages[first - 1] if first and page.messages[first - 1].role == "assistant" else None,
        undelivered=tuple(posted[first : count - 1]),
        regenerates=regenerates,
        replaced_id=fields.message_id,
        known_id=fields.known,
        tab=fields.tab,
    )


def _is_message_id(value: object) -> bool:
    return value is None or (isinstance(value, str) and 0 < len(value) <= ID_CHARACTERS)
