"""What a model call costs: as its router reports it, or by pydantic-ai's tables."""

from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from pydantic_ai import ModelResponse
from pydantic_ai.models import Model, StreamedResponse

from ..json_values import as_object
from .choice import is_a, models_in
from .gateway import is_gateway


def has_price(model: Model) -> bool:
    """Whether every model that this one may call reports its cost, or is in the tables."""
    return all(reports_cost(each) or price_of(empty_response(each)) is not None for each in models_in(model))


def reports_cost(model: Model) -> bool:
    return is_a(model, "OpenAIChatModel") and _is_router(model.system, model.base_url)


def reading_cost(stream: StreamedResponse) -> dict[str, object]:
    """Returns the stream's overrides. pydantic-ai reads a router's cost only in its own class for OpenRouter."""
    # This hook is meant for a subclass, but the model that chooses the class may be the app's.
    chunks = getattr(stream, "validate_chunks", None)
    if chunks is None:
        return {}

    async def with_cost() -> AsyncIterator[Any]:
        async for chunk in chunks():
            yield chunk
            usage = as_object(getattr(chunk.usage, "model_extra", None))
            if usage and (cost := _reported_cost(usage)) is not None:
                stream.usage.cost = cost

    return {"validate_chunks": with_cost}


def empty_response(model: Model) -> ModelResponse:
    return ModelResponse([], model_name=model.model_name, provider_name=model.system, provider_url=model.base_url)


def price_of(response: ModelResponse) -> Decimal | None:
    """By the tables."""
    for listing in _listings(response):
        with suppress(LookupError, ValueError):
            return listing.cost().total_price
    return None


def _listings(response: ModelResponse) -> Iterator[ModelResponse]:
    yield response
    if _is_router(response.provider_name, response.provider_url):
        # The tables lack Vercel's gateway, and OpenRouter's newest models and variants.
        maker, _, name = (response.model_name or "").partition("/")
        yield replace(response, pricing_provider=maker, model_name=name)
        yield replace(response, pricing_provider="openrouter")


def _is_router(provider: str | None, url: str | None) -> bool:
    """These serve `maker/name` at the maker's price, and report each call's cost in US dollars."""
    return is_gateway(provider, url) or provider == "openrouter" or urlsplit(url or "").hostname == "openrouter.ai"


def _reported_cost(usage: Mapping[str, Any]) -> Decimal | None:
    cost = _dollars(usage.get("cost"))
    if not usage.get("is_byok"):
        return cost
    # With the app's own key, the maker sends the bill, and `cost` is only the router's fee.
    upstream = _dollars(as_object(usage.get("cost_details")).get("upstream_inference_cost"))
    makers = upstream or _dollars(usage.get("market_cost"))
    return makers + (cost or 0) if makers else None


def _dollars(value: object) -> Decimal | None:
    with suppress(ArithmeticError):
        if (amount := Decimal(str(value))).is_finite() and amount >= 0:
            return amount
    return None
