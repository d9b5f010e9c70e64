"""Our capabilities in their order, outermost first. The agent's own go between the outer ones and the inner ones."""

import sys
from collections.abc import Sequence
from typing import Any

from pydantic_ai.capabilities import AbstractCapability

from ..calls.boundary import ToolBoundary
from ..calls.edits import EditNotes
from ..calls.seen_arguments import SeenArguments
from ..capability import Capability
from ..models.compat.accepted_tools import AcceptedTools
from ..models.compat.groq import GroqMistakes
from ..models.compat.shared_indexes import SharedIndexes
from .compaction.capability import Compaction
from .compaction.long_results import ResultCutter
from .prompt.assembly import Prompt
from .steps import Steps
from .tools.mcp_connections import McpConnections


def in_order(
    *,
    boundary: ToolBoundary,
    cutter: ResultCutter,
    hosted: Sequence[AbstractCapability[Any]],
    edit_notes: EditNotes | None,
    compaction: Compaction,
    prompt: Prompt,
    steps: Steps,
    accepted_tools: AcceptedTools,
    seen_arguments: SeenArguments | None,
) -> list[AbstractCapability[Any]]:
    """Each capability costs every run some CPU, so one that can have no work is left out."""
    outer = [
        # A call is recorded before any hook of the agent's acts on it, and a hook's crash is contained too.
        boundary,
        # An agent's own threshold for summaries must measure what will be sent.
        cutter,
    ]
    # An app that has an MCP toolset, or a Groq model, has imported its module.
    anywhere = [*hosted, McpConnections() if "pydantic_ai.mcp" in sys.modules else None, edit_notes]
    inner = [
        # These two see the history once the agent's own capabilities have changed it, as a history processor does.
        compaction,
        prompt,
        # The agent's capabilities never see a call id twice, and a response that they reject is still counted.
        steps,
        # It is the last to see the tools of a request, and gives a response's calls their own names back.
        accepted_tools,
        GroqMistakes() if "pydantic_ai.models.groq" in sys.modules else None,
        # No other hook comes between it and the validation, or between it and the tool.
        seen_arguments,
        # It is the first to see what the model sends.
        SharedIndexes(),
    ]
    return [*_at("outermost", outer), *filter(None, anywhere), *_at("innermost", inner)]


def _at(position: Any, capabilities: Sequence[Capability | None]) -> list[Capability]:
    present = [capability for capability in capabilities if capability]
    for capability in present:
        capability.position = position
    return present
