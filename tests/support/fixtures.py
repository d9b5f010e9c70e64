"""The endpoint on a real server, between the AI SDK's real client and a provider's real SDK."""

import os
from functools import partial
from types import SimpleNamespace

import pytest

from agentickit_pai import create_pilot_handler
from agentickit_pai.runtime.timings import Timings

from .client import SDKS, STYLES, Chat, node_process, on_sdk
from .providers import Provider
from .serving import serve, until


@pytest.fixture(scope="session")
def _stage():
    """Starting a server takes longer than most tests, so two stay up and each test puts its own apps behind them."""
    stage = SimpleNamespace(apps=[], provider=None)

    async def endpoints(scope, receive, send):
        _, index, rest = scope["path"].split("/", 2)
        await stage.apps[int(index)]({**scope, "path": f"/{rest}"}, receive, send)

    async def provider(scope, receive, send):
        await stage.provider(scope, receive, send)

    with serve(provider) as stage.provider_url, serve(endpoints) as stage.url:
        yield stage


@pytest.fixture(scope="session")
def node():
    with node_process() as process:
        yield process


@pytest.fixture
def provider(_stage, monkeypatch):
    for name in os.environ:
        if name.endswith(("_API_KEY", "_BASE_URL")) or name == "AGENTICKIT_SECRET":
            monkeypatch.delenv(name)
    _stage.provider = provider = Provider()
    provider.url = _stage.provider_url
    provider.stand_in_for_all(monkeypatch)
    yield provider
    until(lambda: provider.open_streams == 0)
    provider.hang_up()


@pytest.fixture
def host(_stage):
    """Gives an ASGI app an address."""

    def host(app):
        _stage.apps.append(app)
        return f"{_stage.url}/{len(_stage.apps) - 1}/api/pilot"

    return host


@pytest.fixture
def timings():
    """All handlers of a test share these, and the test may change them at any moment."""
    return Timings(retry_pauses=(), lease_check=0.05, store_poll=0.02, store_outage=0, late_result=0, run_slot=(0.05,))


@pytest.fixture
def handler(provider, timings, monkeypatch):
    """`create_pilot_handler`, by default with a Chat Completions model that `provider` plays."""

    def handler(**options):
        if "model" not in options:
            monkeypatch.setenv("OPENAI_BASE_URL", f"{provider.url}/v1")
        return create_pilot_handler(**{"model": "openai/local", "_timings": timings, **options})

    return handler


@pytest.fixture
def endpoint(host, handler):
    return lambda **options: host(handler(**options))


@pytest.fixture
def page(node):
    return partial(Chat, node)


@pytest.fixture(params=[on_sdk(sdk, (sdk, style), id=f"{sdk}-{style}") for sdk in SDKS for style in STYLES])
def any_page(request, node):
    sdk, style = request.param
    return partial(Chat, node, sdk=sdk, style=style)
