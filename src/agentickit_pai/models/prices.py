"""What a model call costs: as its router reports it, or by pydantic-ai's tables."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from urllib.parse import urlsplit

from pydantic_ai import ModelResponse
from pydantic_ai.models import Model

from .choice import is_a, models_in
from .gateway import GATEWAY

# Each serves other makers' models as `maker/name`, at the maker's price, and reports each call's cost in US dollars.
_ROUTERS = {GATEWAY: "ai-gateway.vercel.sh", "openrouter": "openrouter.ai"}


def has_price(model: Model) -> bool:
    """Whether every model that this one may call reports its cost, or is in the tables."""
    return all(reports_cost(each) or price_of(empty_response(each)) is not None for each in models_in(model))


def reports_cost(model: Model) -> bool:
    return is_a(model, "OpenAIChatModel") and _is_router(model.system, model.base_url)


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
    """By its URL too, since an app may reach it as OpenAI with another base URL."""
    return provider in _ROUTERS or urlsplit(url or "").hostname in _ROUTERS.values()
