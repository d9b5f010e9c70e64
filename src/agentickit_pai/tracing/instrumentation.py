"""What the app has chosen: whether it traces, where to, and whether with content."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from opentelemetry import metrics, trace
from pydantic_ai import Agent, AgentRunResult, InstrumentationSettings, RunContext
from pydantic_ai.capabilities import (
    AbstractCapability,
    CapabilityOrdering,
    DynamicCapability,
    Instrumentation,
    WrapperCapability,
    WrapRunHandler,
)
from pydantic_ai.models import Model
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.instrumented import InstrumentedModel
from pydantic_ai.models.wrapper import WrapperModel

logger = logging.getLogger("agentickit_pai")


@dataclass(frozen=True)
class Choice:
    tracer: trace.Tracer | None
    has_content: bool
    is_final: bool
    """Not if other settings may turn up when the run begins, as they can from a capability function."""
    capabilities: Sequence[AbstractCapability[Any]] = ()


class AppTracing:
    def __init__(self, agent: Agent[Any, Any], model: Model) -> None:
        capabilities: list[AbstractCapability[Any]] = []
        agent.root_capability.apply(capabilities.append)
        capabilities = [_unwrap(capability) for capability in capabilities]
        own = [capability.settings for capability in capabilities if isinstance(capability, Instrumentation)]
        self._agent = agent
        self._fixed = own[-1] if own else next((each.instrumentation_settings for each in _instrumented(model)), None)
        self._is_final = not any(isinstance(capability, DynamicCapability) for capability in capabilities)
        self._has_warned = False

    def choice(self) -> Choice:
        """Asked for each request, since an app may configure Logfire after it has created the handler."""
        instrument = self._fixed or self._instrument_option()
        if instrument:
            settings = InstrumentationSettings() if instrument is True else instrument
            return Choice(settings.tracer, settings.include_content, self._is_final)
        has_provider = not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider | trace.NoOpTracerProvider)
        if instrument is None:
            # Our instrumentation would replace the app's, which may hide content. The run will tell whether it does.
            return Choice(self._tracer if has_provider else None, has_content=True, is_final=False)
        if self._agent.instrument is False:
            return Choice(self._tracer if has_provider else None, has_content=False, is_final=True)
        if not has_provider:
            return Choice(None, has_content=True, is_final=self._is_final)
        return Choice(self._tracer, has_content=True, is_final=self._is_final, capabilities=[self._ours])

    def _instrument_option(self) -> InstrumentationSettings | bool | None:
        """The agent's own, or else what `Agent.instrument_all` was given. `None` if that cannot be read."""
        if self._agent.instrument is not None:
            return self._agent.instrument
        # pydantic-ai has no public way to ask for this one.
        default = getattr(self._agent, "_instrument_default", None)
        if isinstance(default, InstrumentationSettings | bool):
            return default
        if not self._has_warned:
            self._has_warned = True
            logger.warning(
                "This version of pydantic-ai does not tell whether agents are instrumented, so the handler adds no "
                "spans for models and server tools. To get them, call logfire.instrument_pydantic_ai() or "
                "Agent.instrument_all()."
            )
        return None

    @cached_property
    def _tracer(self) -> trace.Tracer:
        return trace.get_tracer("agentickit-pai")

    @cached_property
    def _ours(self) -> Instrumentation:
        return Instrumentation() if self._is_final else _Standby()


@dataclass
class _Standby(Instrumentation):
    """Gives way to an `Instrumentation` that one of the agent's capability functions returns for this run."""

    # Under the usual id, a run's capability would replace the agent's.
    id: str | None = field(default="pilot-instrumentation", kw_only=True)

    def get_ordering(self) -> CapabilityOrdering:
        # A run takes its tracer from the innermost one, and a function's result comes in a wrapper.
        return CapabilityOrdering(position="outermost", wraps=[Instrumentation, WrapperCapability])

    async def wrap_run(self, ctx: RunContext[Any], *, handler: WrapRunHandler) -> AgentRunResult[Any]:
        if ctx.tracer == self.settings.tracer:
            return await super().wrap_run(ctx, handler=handler)
        self.settings = InstrumentationSettings(
            tracer_provider=trace.NoOpTracerProvider(),
            meter_provider=metrics.NoOpMeterProvider(),
            include_content=False,
        )
        return await handler()


def _unwrap(capability: AbstractCapability[Any]) -> AbstractCapability[Any]:
    while isinstance(capability, WrapperCapability):
        capability = capability.wrapped
    return capability


def layers(model: Model) -> Iterator[Model]:
    """A model, and every model that it wraps or falls back to."""
    yield model
    if isinstance(model, WrapperModel | FallbackModel):
        for inner in [model.wrapped] if isinstance(model, WrapperModel) else model.models:
            yield from layers(inner)


def _instrumented(model: Model) -> Iterator[InstrumentedModel]:
    return (layer for layer in layers(model) if isinstance(layer, InstrumentedModel))
