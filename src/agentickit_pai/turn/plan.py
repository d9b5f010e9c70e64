"""All that can be decided about a request before anything runs."""

from dataclasses import dataclass, replace
from typing import Self

from ..approvals import Review
from ..history import History, PageState, Reader, calls, repair
from ..models import NamedModel
from ..request import Call, PageRequest, parse_request
from ..skills import Selection
from .copilot import Copilot


@dataclass(frozen=True)
class Plan:
    page: PageRequest
    model: NamedModel
    skills: Selection | None
    answered: list[Call]
    review: Review
    reader: Reader
    history: History
    state: PageState
    steps_left_in_turn: int

    @classmethod
    def of(cls, copilot: Copilot, body: bytes) -> Self:
        page = parse_request(body, copilot.limits)
        model = copilot.models.pick(page.model)
        skills = copilot.skills() if copilot.skills else None
        selection = skills and skills.select([message.text for message in page.messages if message.role == "user"])
        answered = calls.in_order(page.latest_calls)
        review = copilot.desk.review(answered)
        reader = Reader(model.first, page.tools, skills.read if skills else None)
        history = repair(page.messages, reader, answered, review)
        steps_left = copilot.limits.steps_per_turn - sum(message.step_count for message in page.turn_so_far)
        state = PageState(page.state, history.marks)
        return cls(page, model, selection, answered, review, reader, history, state, steps_left)

    def without_files(self) -> Self:
        history = repair(self.page.messages, replace(self.reader, takes_files=False), self.answered, self.review)
        return replace(self, history=history, state=PageState(self.page.state, history.marks))
