"""Splits a history into what a summary stands for and what the model still gets. This does no I/O."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate

from pydantic_ai import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.messages import CompactionPart

from ...models.tokens import Part
from ..hosted_agent import READ_SKILL
from ..input import RunInput
from .summary import Summary


@dataclass(frozen=True)
class HistorySplit:
    older: Sequence[Part]
    opening: Sequence[ModelRequestPart]
    """This is the user's message, where it is kept apart from its request or from the steps that followed it."""
    kept: Sequence[ModelMessage]


def split_history(
    messages: Sequence[ModelMessage],
    turns: Container[datetime],
    count: Callable[[Part], int],
    *,
    keep: float,
    whole_turns: bool,
) -> HistorySplit | None:
    """Keeps as much as fits in `keep` tokens, and at least the user's newest message and the last step."""
    sizes = [sum(map(count, message.parts)) for message in messages]
    from_here = [*accumulate(reversed(sizes), initial=0)][::-1]
    chosen = None
    for chosen in _places(messages, turns, whole_turns):
        at, index, resume = chosen
        if sum(map(count, messages[at].parts[index:])) + from_here[resume] <= keep:
            break
    if chosen is None:
        return None
    at, index, resume = chosen
    request = messages[at]
    assert isinstance(request, ModelRequest)
    if index == 0 and resume == at + 1:
        return HistorySplit(parts_of(messages[:at]), (), messages[at:])
    older = [*parts_of(messages[:at]), *request.parts[:index], *parts_of(messages[at + 1 : resume])]
    return HistorySplit(older, request.parts[index:], messages[resume:])


def _places(
    messages: Sequence[ModelMessage], turns: Container[datetime], whole_turns: bool
) -> Iterator[tuple[int, int, int]]:
    """Yields the message and part at which a turn starts, and the next message. The newest turn may skip steps."""
    start = None
    for at, message in enumerate(messages):
        for index, part in enumerate(message.parts):
            if starts_a_turn(part, turns):
                start = (at, index)
                yield *start, at + 1
    if start is None or whole_turns:
        return
    for resume in range(start[0] + 2, len(messages)):
        has_results = any(isinstance(part, ToolReturnPart) for part in messages[resume - 1].parts)
        if has_results and isinstance(messages[resume], ModelResponse):
            yield *start, resume


def summary_of(
    text: str,
    replaced: Sequence[ModelMessage],
    kept: Sequence[ModelMessage],
    run_input: RunInput,
    earlier: Summary | None,
    opaque: CompactionPart | None = None,
) -> Summary:
    """Where the kept messages begin within a turn, that turn's user message is kept as well."""
    gone, left = parts_of(replaced), parts_of(kept)
    turns = sum(starts_a_turn(part, run_input.turns) for part in left)
    calls = [part for part in gone if isinstance(part, ToolCallPart)]
    after_call = None
    if not (left and starts_a_turn(left[0], run_input.turns)):
        turns += 1
        last = next(
            (part for part in gone[::-1] if isinstance(part, ToolCallPart) or starts_a_turn(part, run_input.turns)),
            None,
        )
        after_call = last.tool_call_id if isinstance(last, ToolCallPart) else None
    read = [str(call.args_as_dict().get("name")) for call in calls if call.tool_name == READ_SKILL]
    skills = [*(earlier.skills if earlier else ()), *run_input.skills.matched, *read] if run_input.skills else []
    count = len(calls) + (earlier.calls if earlier else 0)
    return Summary(text, turns, after_call, tuple(dict.fromkeys(skills)), count, opaque)


def starts_a_turn(part: Part, turns: Container[datetime]) -> bool:
    return isinstance(part, UserPromptPart) and part.timestamp in turns


def parts_of(messages: Sequence[ModelMessage]) -> list[Part]:
    return [part for message in messages for part in message.parts]
