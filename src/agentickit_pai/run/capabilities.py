"""Our capabilities in their order, outermost first. The agent's own go between the outer ones and the inner ones."""

import sys
from collections.abc import Sequence
from typing import Any

from pydantic_ai.capabilities import AbstractCapability

from ..calls import Journal, OpenCalls
from ..calls.boundary import ToolBoundary
from ..calls.edits import EditNotes
from ..calls.questions import Questions
from ..calls.seen_arguments import SeenArguments
from ..capability import Capability
from ..models.adapted import ModelAdapter
from ..models.compat.accepted_tools import AcceptedTools
from ..models.compat.groq import GroqMistakes
from ..models.compat.shared_indexes import SharedIndexes
from ..usage import Meter
from .compaction.capability import Compaction
from .compaction.long_results import ResultCutter
from .compaction.window import Window
from .copilot import Copilot
from .input import RunInput
from .prompt.assembly import Prompt
from .prompt.page_state import StatePlacer
from .steps import Steps
from .tools.mcp_connections import McpConnections


def capabilities_in_order(
    copilot: Copilot,
    run_input: RunInput,
    steps: Steps,
    adapter: ModelAdapter,
    window: Window,
    meter: Meter,
    calls: OpenCalls,
    journal: Journal,
    questions: Questions,
) -> list[AbstractCapability[Any]]:
    """Each capability costs every run some CPU, so one that can have no work is left out."""
    hosted, limits, emit = copilot.hosted, copilot.limits, steps.emit
    approved, browser_tools = run_input.approved, run_input.browser_tools
    cutter = ResultCutter(window, run_input.turns)
    outer = [
        # A call is recorded before any hook of the agent's acts on it, and a hook's crash is contained too.
        ToolBoundary(calls, journal, questions, browser_tools, emit, limits.result_characters, hosted.has_own_threads),
        # An agent's own threshold for summaries must measure what will be sent.
        cutter,
    ]
    anywhere = [
        *hosted.capabilities,
        # An app that has an MCP toolset, or a Groq model, has imported its module.
        McpConnections() if "pydantic_ai.mcp" in sys.modules else None,
        EditNotes(approved) if approved else None,
    ]
    inner = [
        # These two see the history once the agent's own capabilities have changed it, as a history processor does.
        Compaction(run_input, window, cutter, meter, emit, adapter),
        Prompt(copilot, run_input, StatePlacer(run_input.state), window, meter, adapter),
        # The agent's capabilities never see a call id twice, and a response that they reject is still counted.
        steps,
        # It is the last to see the tools of a request, and gives a response's calls their own names back.
        AcceptedTools(browser_tools, run_input.model.warn),
        GroqMistakes() if "pydantic_ai.models.groq" in sys.modules else None,
        # No other hook comes between it and the validation, or between it and the tool.
        SeenArguments(approved, calls, emit, questions.new_arguments) if approved else None,
        # It is the first to see what the model sends.
        SharedIndexes(),
    ]
    return [*_at("outermost", outer), *filter(None, anywhere), *_at("innermost", inner)]


def _at(position: Any, capabilities: Sequence[Capability | None]) -> list[Capability]:
    present = [capability for capability in capabilities if capability]
    for capability in present:
        capability.position = position
    return present
