"""The Vercel AI Gateway, which has its own names for models and takes options as the AI SDK spells them."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from ..json_values import as_object

GATEWAY = "vercel"
"""Its name in pydantic-ai."""
OPTIONS = "gateway"
"""Its entry in `get_provider_options`, and the setting that carries `providerOptions` until the request is made."""


def is_gateway(provider: str | None, url: str | None) -> bool:
    """By its URL too, since an app may reach it as OpenAI with another base URL."""
    return provider == GATEWAY or urlsplit(url or "").hostname == "ai-gateway.vercel.sh"


def gateway_name(name: str) -> str:
    """Anthropic's `claude-haiku-4-5` is the gateway's `claude-haiku-4.5`, which has no dated versions."""
    return re.sub(r"^(anthropic/claude-[a-z]+-\d)-(\d)(-\d{8})?\b", r"\1.\2", name)


def makers_name(name: str) -> str:
    """pydantic-ai knows what a Claude model can do only by Anthropic's name for it."""
    return name.replace(".", "-") if name.startswith("anthropic/") else name


def with_gateway_options(settings: Mapping[str, Any], chosen: Mapping[str, Any]) -> dict[str, Any]:
    """`chosen` has the model's own settings too."""
    body = as_object(chosen.get("extra_body"))
    # The gateway then places the cache marks for a provider that needs them.
    caching = {"gateway": {"caching": "auto"}} if chosen.get("cache", True) else {}
    options: dict[str, Any] = {}
    for layer in (caching, as_object(body.get("providerOptions")), chosen.get(OPTIONS, {})):
        for name, entry in layer.items():
            options[name] = {**options.get(name, {}), **entry}
    rest = {name: value for name, value in settings.items() if name != OPTIONS}
    return {**rest, "extra_body": {**body, "providerOptions": options}} if options else rest
