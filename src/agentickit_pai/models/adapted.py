"""What every model call needs, done for each of a fallback's models by itself, since they share one request."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, cast

from pydantic_ai import ModelMessage, ModelResponseStreamEvent, ModelSettings, RunContext
from pydantic_ai.exceptions import ModelRequestTimeout, ModelTimeoutError
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.wrapper import WrapperModel

from ..limits import Limits
from .choice import is_a, models_in
from .compat.call_id_aliases import with_accepted_ids
from .compat.ollama import OLLAMA_WINDOWS, check_fit
from .compat.reasoning import without_foreign_reasoning
from .compat.repeated_usage import counting_usage_once
from .defaults import with_defaults
from .deltas import DeltaMerger
from .prices import reading_cost, reports_cost
from .provider_options import ProviderOptions
from .retries import Retries, requests_made, with_one_request
from .silence import Watchdog
from .storage import gemini_without_storage, may_store, without_storage, without_stored_reasoning

Settings = Mapping[str, Any]


def _unchanged(settings: Settings, model: Model) -> Settings:
    return settings


@dataclass(frozen=True)
class ModelAdapter:
    """It serves one run."""

    options: ProviderOptions
    limits: Limits
    retries: Retries
    warn: Callable[[str], None]
    adjust: Callable[[Settings, Model], Settings] = _unchanged
    """It has the last word on a model's settings."""

    def adapted(self, model: Model) -> Model:
        """Returns a model for one streamed call."""
        if isinstance(model, FallbackModel):
            return _view(model, models=[self.adapted(each) for each in model.models])
        if isinstance(model, WrapperModel):
            return _view(model, wrapped=self.adapted(model.wrapped))
        return _AdaptedModel(model, self)

    def settings_for(self, model: Model, shared: Settings) -> Settings:
        """`model` is a provider's own. Given its result, this returns the same again."""
        return self.adjust(with_defaults({**shared, **self.options.for_model(model)}, model, self.warn), model)

    def shared_settings(self, model: Model, shared: Settings) -> ModelSettings:
        """Adds those on which all the models of a fallback agree, for the hooks and wrappers that read a request."""
        first, *others = (self.settings_for(each, shared) for each in models_in(model))
        common = {name: value for name, value in first.items() if all(each.get(name) == value for each in others)}
        return cast(ModelSettings, {**shared, **common})


def _view(model: Model, **replaced: object) -> Model:
    """The model with some attributes replaced. The app's object is left as it is, and both share all other state.

    A copy would lose what an app's wrapper notes on itself, such as a count of failures.
    """
    if not replaced:
        return model
    view: Any = object.__new__(_with_slots(type(model), tuple(replaced)))
    view.__dict__ = vars(model)
    for name, value in replaced.items():
        setattr(view, name, value)
    return view


@cache
def _with_slots(model_class: type[Model], names: tuple[str, ...]) -> type[Model]:
    return type(model_class.__name__, (model_class,), {"__slots__": names, "__module__": model_class.__module__})


class _AdaptedModel(WrapperModel):
    def __init__(self, model: Model, adapter: ModelAdapter) -> None:
        self._model, self._adapter = model, adapter
        self._watchdog = Watchdog(adapter.limits.run_seconds)
        replaced: dict[str, object] = {}
        if is_a(model, "GoogleModel"):
            replaced["client"] = gemini_without_storage(cast(Any, model).client)
        elif client := self._watchdog.client_of(model):
            replaced["client"] = client
        if seconds := adapter.options.for_model(model).get("request_timeout"):
            # A fallback starts this deadline before it calls the model.
            replaced["settings"] = {**(model.settings or {}), "request_timeout": seconds}
        super().__init__(_view(model, **replaced))

    def prepare_messages(
        self, messages: list[ModelMessage], model_request_parameters: ModelRequestParameters | None = None
    ) -> list[ModelMessage]:
        accepted = with_accepted_ids(without_foreign_reasoning(messages, self._model), self.system)
        return super().prepare_messages(accepted, model_request_parameters)

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        model, adapter, parameters = self._model, self._adapter, model_request_parameters
        settings = adapter.settings_for(model, model_settings or {})
        if may_store(model):
            settings = without_storage(settings, model, parameters)
        chosen: dict[str, Any] = {**(model.settings or {}), **settings}
        if chosen.get("openai_store") is False and is_a(model, "OpenAIResponsesModel"):
            messages = [without_stored_reasoning(message) for message in messages]
        seconds = chosen.get("first_event_timeout") or adapter.limits.first_event_seconds
        await OLLAMA_WINDOWS.learn(model, seconds)
        check_fit(model, messages, parameters)
        timed_out = partial(ModelRequestTimeout, model.model_name, seconds, setting="first_event_timeout")
        sent = cast(ModelSettings, with_one_request(settings, model))
        tries = adapter.retries.begin_call(model, chosen)

        async def begin(stack: AsyncExitStack) -> StreamedResponse:
            self._watchdog.response = None
            try:
                stream = await stack.enter_async_context(
                    self.wrapped.request_stream(messages, sent, parameters, run_context)
                )
            finally:
                tries.sent += requests_made(model, self._watchdog.response, tries)
            _override(stream, stack, counting_usage_once(stream))
            if reports_cost(model):
                _override(stream, stack, reading_cost(stream))
            await self._read_first_event(stream, stack)
            return stream

        while True:
            has_begun = False
            try:
                async with AsyncExitStack() as stack:
                    stream = await self._watchdog.wait_for(begin(stack), seconds, timed_out)
                    has_begun = True
                    yield stream
                    return
            except Exception as error:
                if has_begun or not await adapter.retries.wait_after(error):
                    raise

    async def _read_first_event(self, stream: StreamedResponse, stack: AsyncExitStack) -> None:
        """Until then, a call can be made again unseen. The stream's reader still gets that event, and all the rest."""
        # pydantic-ai sets a stream's deadline later, and refuses to if `aiter` has been called.
        read = getattr(stream, "_get_event_iterator", None)
        is_unread = getattr(stream, "_event_iterator", True) is None
        if not (read and is_unread and type(stream).__aiter__ is StreamedResponse.__aiter__):
            return
        events: AsyncIterator[ModelResponseStreamEvent] = read()
        first = await anext(events, None)
        seconds = self._adapter.limits.silence_seconds
        message = f"The provider said nothing for {seconds:g} seconds, which is Limits.silence_seconds."
        fell_silent = partial(ModelTimeoutError, self.model_name, message, phase="read")
        rest = await stack.enter_async_context(aclosing(DeltaMerger(events)))

        async def all_events() -> AsyncIterator[ModelResponseStreamEvent]:
            if first is not None:
                yield first
                async for event in rest.read(lambda wait: self._watchdog.wait_for(wait, seconds, fell_silent)):
                    yield event

        _override(stream, stack, {"_get_event_iterator": all_events})


def _override(stream: StreamedResponse, stack: AsyncExitStack, methods: Mapping[str, object]) -> None:
    """They refer to the stream. Left on it, they would hold the whole chat until a full garbage collection."""
    for name, method in methods.items():
        vars(stream)[name] = method
        stack.callback(vars(stream).pop, name)
