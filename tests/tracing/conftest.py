import logfire
import pytest
from opentelemetry import trace
from pydantic_ai import Agent

from .chat import Events


@pytest.fixture
def events():
    return Events()


@pytest.fixture
def configure_logfire(request, monkeypatch):
    """OpenTelemetry's provider can be set only once in a process, and the other tests must run without one."""

    def configure():
        monkeypatch.setattr(trace, "_TRACER_PROVIDER", logfire.DEFAULT_LOGFIRE_INSTANCE.config.get_tracer_provider())
        return request.getfixturevalue("capfire").exporter

    yield configure
    Agent.instrument_all(False)


@pytest.fixture
def exporter(configure_logfire):
    return configure_logfire()
