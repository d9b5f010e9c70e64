"""What every model call needs, done for each of a fallback's models by itself, since they share one set of settings."""

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from functools import cache
from typing import Any, cast

from pydantic_ai import ModelMessage, ModelSettings, RunContext
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.wrapper import WrapperModel

from .choice import is_a
from .prices import read_cost, reports_cost
from .storage import gemini_without_storage, may_store, without_storage, without_stored_reasoning


def adapted(model: Model) -> Model:
    """A model for one streamed call, which the provider does not store and whose reported cost is read."""
    if isinstance(model, FallbackModel):
        return _view(model, "models", [adapted(each) for each in model.models])
    if isinstance(model, WrapperModel):
        return _view(model, "wrapped", adapted(model.wrapped))
    if is_a(model, "GoogleModel"):
        return _view(model, "client", gemini_without_storage(cast(Any, model).client))
    return _AdaptedModel(model) if may_store(model) or reports_cost(model) else model


def _view(model: Model, name: str, value: object) -> Model:
    """The model with one attribute replaced. The app's object is left as it is, and both share all other state.

    A copy would lose what an app's wrapper notes on itself, such as a count of failures.
    """
    if getattr(model, name) is value:
        return model
    view: Any = object.__new__(_with_slot(type(model), name))
    view.__dict__ = vars(model)
    setattr(view, name, value)
    return view


@cache
def _with_slot(model_class: type[Model], name: str) -> type[Model]:
    return type(model_class.__name__, (model_class,), {"__slots__": (name,), "__module__": model_class.__module__})


class _AdaptedModel(WrapperModel):
    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        model, parameters = self.wrapped, model_request_parameters
        if may_store(model):
            model_settings = cast(ModelSettings, without_storage(model_settings or {}, model, parameters))
            chosen: dict[str, Any] = {**(model.settings or {}), **model_settings}
            if chosen.get("openai_store") is False and is_a(model, "OpenAIResponsesModel"):
                messages = [without_stored_reasoning(message) for message in messages]
        async with model.request_stream(messages, model_settings, parameters, run_context) as stream:
            if reports_cost(model):
                read_cost(stream)
            yield stream
