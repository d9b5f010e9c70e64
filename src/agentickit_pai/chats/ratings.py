"""A chat's ratings. They are on its record and not in its entries, so that giving one disturbs no run."""

from collections.abc import Mapping
from typing import Any

from pydantic_ai.conversation_store import ConversationDetails, ConversationRecord

from ..errors import Failure, Issue
from ..json_values import Json, as_object
from ..wire.ratings import Rating
from .chat import Chat

# The record is read by every request.
_MOST_RATINGS = 200


def rated_metadata(chat: Chat, message_id: str) -> object:
    """Returns that of the reply, which may be in another branch."""
    turn = chat.find_turn(message_id)
    if turn is None:
        raise Failure.invalid(Issue("messageId", "This chat has no such reply."), status=404)
    return turn.reply.get("metadata")


def details_with(rating: Rating, record: ConversationRecord) -> ConversationDetails:
    """Empty if the record has this rating already."""
    ratings = _ratings_in(record.metadata)
    if ratings.get(rating.message_id) == rating.shown:
        return {}
    ratings = {key: each for key, each in {**ratings, rating.message_id: rating.shown}.items() if each}
    if len(ratings) > _MOST_RATINGS:
        raise Failure.invalid(Issue("", f"A chat holds {_MOST_RATINGS} ratings."), status=413)
    return {"metadata": {**as_object(record.metadata), "ratings": ratings}}


def with_rating(reply: Json, record: ConversationRecord | None) -> Json:
    rating = record and _ratings_in(record.metadata).get(reply["id"])
    return {**reply, "metadata": {**as_object(reply.get("metadata")), "pilotRating": rating}} if rating else reply


def values_in(metadata: object) -> list[object]:
    """Returns "up" or "down" for each rating that stands in a record's metadata."""
    return [rating.value for rating in standing_ratings(metadata)]


def standing_ratings(metadata: object) -> tuple[Rating, ...]:
    given = ((reply_id, as_object(rating)) for reply_id, rating in _ratings_in(metadata).items())
    return tuple(
        Rating(reply_id, rating["value"], str(rating.get("comment", "")))
        for reply_id, rating in given
        if rating.get("value") in ("up", "down")
    )


def _ratings_in(metadata: object) -> Mapping[str, Any]:
    return as_object(as_object(metadata).get("ratings"))
