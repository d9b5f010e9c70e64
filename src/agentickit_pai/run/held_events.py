"""Holds back from the page what may not stay in the chat, and knows what it has been shown of a response."""

from pydantic_ai import AgentStreamEvent, PartDeltaEvent, PartEndEvent, PartStartEvent, TextPart
from pydantic_ai.messages import CompactionPart

from ..models.compat.normalize import is_empty_summary


class HeldEvents:
    def __init__(self, *, holds_text: bool) -> None:
        """With `holds_text`, a response is held from its first text on, until it is accepted."""
        self._holds_text = holds_text
        self._held: list[AgentStreamEvent] = []
        self._summary: list[AgentStreamEvent] = []
        self.has_text = False

    @property
    def has_shown_text(self) -> bool:
        return self.has_text and not self._holds_text

    def add(self, event: AgentStreamEvent) -> list[AgentStreamEvent]:
        """Returns the events that the page may have now."""
        events = [event]
        if isinstance(event, PartStartEvent):
            if isinstance(event.part, CompactionPart):
                # Only a later part shows that a provider's summary was not cut off.
                self._summary = [] if is_empty_summary(event.part) else events
                return []
            events, self._summary = [*self._summary, event], []
            self.has_text |= isinstance(event.part, TextPart)
        if self._holds_text and self.has_text and isinstance(event, PartStartEvent | PartDeltaEvent | PartEndEvent):
            self._held += events
            return []
        return events

    def take(self) -> list[AgentStreamEvent]:
        """Call it at the end of each response."""
        held, self._held, self._summary, self.has_text = self._held, [], [], False
        return held
