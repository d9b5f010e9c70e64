"""What takes the place of a chat's older turns, and where the rest of the chat resumes."""

from dataclasses import dataclass

from pydantic_ai.messages import CompactionPart


@dataclass(frozen=True)
class Summary:
    text: str
    turns: int
    """How many turns the model still gets, counted back from the one in which the summary was made."""
    after_call: str | None = None
    """The first of those turns resumes, after its user's message, with the step that follows this call."""
    skills: tuple[str, ...] = ()
    """Those that the chat has called for."""
    calls: int = 0
    """How many calls it and earlier summaries stand for."""
    opaque: CompactionPart | None = None
    """A provider's own summary, which only that provider can read."""
