"""Puts an app's agent behind a page without modifying it."""

import logging
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import pydantic_ai
from pydantic_ai import Agent, BinaryImage, DeferredToolRequests, FunctionToolset, TextOutput
from pydantic_ai.capabilities import AbstractCapability, ProcessEventStream, ReinjectSystemPrompt, UseThreadExecutor

logger = logging.getLogger("agentickit_pai")

READ_SKILL = "read_skill"


@dataclass(frozen=True)
class HostedAgent:
    agent: Agent[Any, Any]
    output_type: Any
    """Each run is given it, where the agent's own output type does not let it pause for the page."""
    capabilities: Sequence[AbstractCapability[Any]]
    has_own_threads: bool = False
    has_output_validators: bool = False


def host(agent: Agent[Any, Any] | None, *, has_skills: bool) -> HostedAgent:
    # The banner, and the version check that it starts, have no place in a server's log.
    pydantic_ai.BANNER_ENABLED = False
    if agent is None:
        return HostedAgent(Agent(name="pilot", output_type=[str, DeferredToolRequests]), None, ())

    outputs = list(_outputs(agent.output_type))
    if not any(map(_is_text, outputs)) or not all(_is_text(output) or output in _BESIDE_TEXT for output in outputs):
        raise ValueError(
            f"`agent` has output_type={agent.output_type!r}, but a chat answers in text. "
            "Pass an agent with output_type=str, and call this one from one of its tools."
        )
    can_pause = DeferredToolRequests in outputs
    has_validators = _has_output_validators(agent, warns=not can_pause)
    if has_validators and not can_pause:
        raise ValueError(
            "`agent` has an output validator, so it must say for itself that a run can pause for the page. "
            "Create it with output_type=[str, DeferredToolRequests]."
        )
    if has_skills and any(isinstance(own, FunctionToolset) and READ_SKILL in own.tools for own in agent.toolsets):
        raise ValueError(
            f"`agent` has a tool named {READ_SKILL}, which the skills folder needs. "
            "Rename it, or pass load_pilot_protocol=False."
        )

    # pydantic-ai adds system prompts only to an empty history, and the page always brings one.
    capabilities: list[AbstractCapability[Any]] = [ReinjectSystemPrompt()]
    if agent.event_stream_handler:
        # The run's handler is ours, and would take the place of this one.
        capabilities.append(ProcessEventStream(agent.event_stream_handler))
    # An app that has an `ApiToolset` has imported its module, and another need not.
    if "agentickit_pai.api.toolset" in sys.modules:
        from ..api.toolset import capabilities_for

        capabilities += capabilities_for(agent)
    own: list[AbstractCapability[Any]] = []
    agent.root_capability.apply(own.append)
    has_own_threads = any(isinstance(capability, UseThreadExecutor) for capability in own)
    output_type = None if can_pause else [*outputs, DeferredToolRequests]
    return HostedAgent(agent, output_type, capabilities, has_own_threads, has_validators)


_BESIDE_TEXT = (DeferredToolRequests, BinaryImage, None, NoneType)


def _is_text(output: object) -> bool:
    return output is str or isinstance(output, TextOutput)


def _outputs(output_type: Any) -> Iterator[Any]:
    members: Sequence[Any] = get_args(output_type) if get_origin(output_type) in (Union, UnionType) else output_type
    if type(members) not in (list, tuple):
        yield output_type
        return
    for member in members:
        yield from _outputs(member)


def _has_output_validators(agent: Agent[Any, Any], *, warns: bool) -> bool:
    # pydantic-ai has no public way to ask, and would refuse only at the first run.
    validators = getattr(agent, "_output_validators", None)
    if validators is None and warns:
        logger.warning(
            "This version of pydantic-ai does not tell whether `agent` has an output validator. "
            "If it has one, create it with output_type=[str, DeferredToolRequests]."
        )
    return bool(validators)
