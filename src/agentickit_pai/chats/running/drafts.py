"""The text of a step in progress. It is kept on the chat's record, since it changes and an entry never does."""

from itertools import takewhile

from pydantic_ai.conversation_store import ConversationDetails, ConversationRecord

from ...json_values import Json, as_object, whole_characters
from ...wire.messages import is_call
from ..chat import Chat


def draft_of(chat: Chat) -> Json | None:
    """Holds the reply's parts after its last entry. A call in progress is left out, since it cannot have run."""
    turn = chat.turns[-1]
    unstored = turn.reply["parts"][turn.entries[-1].note.reply.part_count :]
    parts = [_as_finished(part) for part in takewhile(lambda part: not is_call(part), unstored)]
    return {"after": chat.head_id, "parts": parts} if any(part.get("text") for part in parts) else None


def details_with(draft: Json | None, record: ConversationRecord) -> ConversationDetails:
    """Returns no details if the record has this draft already."""
    metadata = dict(as_object(record.metadata))
    if metadata.pop("draft", None) == draft:
        return {}
    return {"metadata": {**metadata, "draft": draft} if draft else metadata}


def restore_draft(chat: Chat) -> None:
    """Adds it to the reply, unless its step has been stored since."""
    draft = as_object(as_object(chat.metadata).get("draft"))
    if draft.get("after") == chat.head_id:
        chat.turns[-1].reply["parts"] += [dict(part) for part in draft["parts"]]


def _as_finished(part: Json) -> Json:
    return {**part, "text": whole_characters(part["text"]), "state": "done"} if "text" in part else dict(part)
