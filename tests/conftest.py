import socket

import pytest
from hypothesis import HealthCheck, settings

from tests.api.calling import calling  # noqa: F401
from tests.support.fixtures import _stage, any_page, endpoint, handler, host, node, page, provider, timings  # noqa: F401
from tests.support.redis import redis_server  # noqa: F401
from tests.support.talk import keeping, llm, talk  # noqa: F401

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    look_up = socket.getaddrinfo

    def look_up_only_loopback(name, *arguments, **options):
        assert name in ("127.0.0.1", b"127.0.0.1", "localhost", b"localhost", "::1", None), f"A test asked for {name}."
        return look_up(name, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up_only_loopback)
