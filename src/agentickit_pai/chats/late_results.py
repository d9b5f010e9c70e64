"""What becomes known of a call after it was closed: its real result, or that the user undid it.

Another run may have the chat by then, and only that run may add entries. So a late result is first put on the chat's
record, which disturbs no run, and the next run to start makes it an entry. A chat shows it from either place.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pydantic_ai import ModelRequest, ToolReturnPart
from pydantic_ai.conversation_store import ConversationDetails, ConversationRecord

from ..calls import State
from ..errors import Failure
from ..json_values import as_object
from ..wire.marks import result_marks, with_marks
from ..wire.messages import Call, Message, read_call
from ..wire.results import result_of
from .calls import answer_fields
from .chat import Chat
from .entries import LateResult, dump_late_results, late_results_in
from .keys import ChatKey
from .store import ChatStore
from .turn import Turn


async def keep_late_results(store: ChatStore, key: ChatKey, results: Sequence[LateResult]) -> None:
    await store.update(key, lambda record: _details_with([*late_results_in(record.metadata), *results], record))


async def keep_late_answers(store: ChatStore, chat: Chat, reply: Message | None, tab: str | None) -> None:
    """Takes from a page's copy of a reply, in any turn or branch, what the chat would otherwise lose."""
    turn = reply and chat.find_turn(reply.id)
    if not (reply and turn):
        return
    answers = (part for part in reply.parts if isinstance(part, Call) and part.has_result and not part.is_on_server)
    if results := [result for answer in answers if (result := _late_answer(turn, answer, tab))]:
        await keep_late_results(store, chat.key, results)
        chat.show_late_results(results)


def add_late_results(chat: Chat) -> list[LateResult]:
    """Makes entries of those on the record. Pass them to `forget_added` once the chat is saved."""
    results = late_results_in(chat.metadata)
    for result in results:
        chat.add(result)
    return results


async def forget_added(store: ChatStore, chat: Chat, added: Sequence[LateResult]) -> None:
    def without(record: ConversationRecord) -> ConversationDetails:
        return _details_with([each for each in late_results_in(record.metadata) if each not in added], record)

    if added:
        # One that stays on the record is only added again.
        with suppress(Failure):
            await store.update(chat.key, without)


def _late_answer(turn: Turn, answer: Call, tab: str | None) -> LateResult | None:
    part = turn.part_of(answer.id)
    stored = read_call(part) if part else None
    if not (part and stored and stored.outcome and not stored.is_on_server):
        return None
    state, marks, claim = stored.outcome.state, result_marks(stored.result_metadata), turn.last_claim_on(answer.id)
    # Only the tab that ran a call knows what became of it. Any tab can undo one.
    if state.takes(answer.closed_outcome) and claim and claim.tab == tab:
        fields = answer_fields(answer)
    elif state is State.DONE and result_marks(answer.result_metadata).get("undone") and not marks.get("undone"):
        fields = answer_fields(replace(stored, result_metadata=with_marks(stored.result_metadata, undone=True)))
    else:
        return None
    kind, content = result_of(read_call(LateResult.applied(fields, part)))
    for_the_model = ModelRequest([ToolReturnPart(stored.name, content, answer.id, outcome=kind)])
    return LateResult.of(turn.reply_id, answer.id, fields, for_the_model)


def _details_with(results: Sequence[LateResult], record: ConversationRecord) -> ConversationDetails:
    others = {name: value for name, value in as_object(record.metadata).items() if name != "late"}
    return {"metadata": {**others, "late": dump_late_results(results)} if results else others}
