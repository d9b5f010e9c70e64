"""From a request, and its chat's history, to all that a run starts with."""

from collections.abc import Iterable, Sequence

from ..calls import Approval
from ..json_values import Json
from ..models import NamedModel
from ..run import Copilot, History, PageState, RunInput
from .marks import marks_in
from .messages import Call
from .request import PageRequest


def build_run_input(
    copilot: Copilot,
    page: PageRequest,
    history: History,
    *,
    model: NamedModel,
    user_texts: Sequence[str],
    steps_taken: int,
    approved: Iterable[Call],
) -> RunInput:
    return RunInput(
        messages=history.messages,
        model=model,
        steps_left_in_turn=copilot.limits.steps_per_turn - steps_taken,
        turns=history.turns,
        summary=history.summary,
        page_discards=page.discards,
        approved={call.id: Approval(call.edits, marks_in(call.metadata).get("preview")) for call in approved},
        browser_tools=page.tools,
        state=PageState.of(page.state, history.state_changes),
        instructions=page.instructions,
        skills=copilot.select_skills(user_texts, history.summary),
        chat_id=page.chat_id,
    )


def changes_in(calls: Iterable[Call]) -> dict[str, Json]:
    """Gives, for each call whose approval changes its input, what has yet to be checked."""
    return {call.id: changed for call in calls if (changed := call.changes)}
