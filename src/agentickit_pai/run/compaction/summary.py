"""A summary takes the place of a chat's older turns, and says where the rest of the chat resumes."""

from dataclasses import dataclass

from pydantic_ai.messages import CompactionPart


@dataclass(frozen=True)
class Summary:
    text: str
    turns: int
    """The model still gets this many turns, counted back from the one in which the summary was made."""
    after_call: str | None = None
    """The first of those turns resumes, after its user's message, with the step that follows this call."""
    skills: tuple[str, ...] = ()
    """The chat has called for these skills."""
    calls: int = 0
    """It and the earlier summaries stand for this many calls."""
    opaque: CompactionPart | None = None
    """This is a provider's own summary, which only that provider can read."""
