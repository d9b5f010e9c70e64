"""A run yields pydantic-ai's own stream events, ours around them, and one ending.

A call's result comes as `CallEnded`. Only a late one, and its crash, can follow the ending.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from pydantic_ai import AgentStreamEvent, DeferredToolRequests, ModelResponse
from pydantic_ai.messages import FinishReason

from ..calls import CallEnded, Question, ToolCrashed, ToolDisplay
from ..errors import Failure
from .compaction.summary import Summary


@dataclass(frozen=True, slots=True)
class RunStarted:
    hides_content: bool
    """The agent's instrumentation keeps the chat's content out of traces."""


@dataclass(frozen=True, slots=True)
class StepStarted:
    """The model is called once this has been read."""


@dataclass(frozen=True, slots=True)
class ToolNamed:
    """A call of this tool follows. Only the run knows its tools, which may differ at each step."""

    name: str
    display: ToolDisplay


@dataclass(frozen=True, slots=True)
class ModelResponded:
    """One model call has ended. The agent's capabilities may still change or reject its response."""

    response: ModelResponse
    seconds: float


@dataclass(frozen=True, slots=True)
class ResponseAccepted:
    """The step's response enters the history. Its tools start once this has been read."""

    response: ModelResponse


@dataclass(frozen=True, slots=True)
class ResponseDiscarded:
    """What the step has streamed is no part of the chat. The agent rejected it, or the model is asked for it again."""


@dataclass(frozen=True, slots=True)
class RestartedWithoutFiles:
    """The provider refused the chat before any output, so the run begins again."""

    error: Exception


@dataclass(frozen=True, slots=True)
class FilesChanged:
    """The model got more or less of the user's files than the chat says so far."""

    codes: Mapping[str, Mapping[int, str | None]]
    """The keys are a message's id and a file's index in it. None means that the model now has the whole file."""


@dataclass(frozen=True, slots=True)
class SummaryStarted:
    pass


@dataclass(frozen=True, slots=True)
class SummaryMade:
    """The model is called with it once this has been read."""

    summary: Summary


@dataclass(frozen=True, slots=True)
class SummaryFailed:
    error: Exception


@dataclass(frozen=True, slots=True)
class Finished:
    reason: FinishReason | None


@dataclass(frozen=True, slots=True)
class Paused:
    """The run waits for browser tools to run, or for the user to approve a call."""

    requests: DeferredToolRequests
    questions: Mapping[str, Question]
    """It has the question of each approval, by the id of its call."""


class Notice(StrEnum):
    OUT_OF_STEPS = "I stopped here, because I reached the limit on steps. Send another message and I will go on."
    OUT_OF_RETRIES = "I stopped here, because I could not get a tool to work. Try asking in another way."
    OUT_OF_TIME = "I stopped here, because I reached the limit on time. Send another message and I will go on."
    NO_ANSWER = "The model gave no answer. Send another message to go on."


@dataclass(frozen=True, slots=True)
class CutShort:
    """The model has not answered, and will not be asked again."""

    notice: Notice


@dataclass(frozen=True, slots=True)
class Failed:
    error: Exception
    failure: Failure
    """This is what the page may be told of the error."""


@dataclass(frozen=True, slots=True)
class Stopped:
    pass


Ending = Finished | Paused | CutShort | Failed | Stopped
RunEvent = (
    AgentStreamEvent
    | RunStarted
    | StepStarted
    | ToolNamed
    | ModelResponded
    | ResponseAccepted
    | ResponseDiscarded
    | CallEnded
    | ToolCrashed
    | RestartedWithoutFiles
    | FilesChanged
    | SummaryStarted
    | SummaryMade
    | SummaryFailed
    | Ending
)
