"""What a call to the API leaves in traces, logs and stored chats."""

import json
import logging
import re

import pytest
from opentelemetry import trace

from tests.support.serving import until
from tests.tracing.conftest import configure_logfire, exporter  # noqa: F401
from tests.tracing.test_failures import failure_in
from tests.tracing.test_spans import everything_in

from .sites import LitestarSite, RemoteSite, Use, only_on

# Logfire says this once, unless the app has set `distributed_tracing`.
pytestmark = pytest.mark.filterwarnings("ignore:Found propagated context")


@only_on("fastapi", "by-url")
def test_the_apis_own_span_is_a_child_of_the_calls(exporter, site, model):  # noqa: F811
    """FastAPI makes its own spans, once there is a tracer provider."""
    pytest.importorskip("fastapi.telemetry", reason="Our lowest OpenTelemetry allows only a FastAPI that makes none.")
    site.add_copilot()
    page = site.open()
    model.will(Use("list_items"), Use("create_item", {"title": "Buy oil"}))

    page.send("Look, then add")
    page.approve()

    spans = [span for span in exporter.exported_spans if span.attributes.get("logfire.span_type") != "pending_span"]
    calls = {span.context.span_id: span.attributes.get("gen_ai.tool.name") for span in spans}
    served = [span for span in spans if span.kind is trace.SpanKind.SERVER and "/items" in span.name]
    assert [(span.name.split()[0], calls.get(span.parent and span.parent.span_id)) for span in served] == [
        ("GET", model.tool("list_items")["name"]),
        ("POST", model.tool("create_item")["name"]),
    ]


def test_no_credential_is_in_a_prompt_a_span_a_log_or_a_stored_chat(exporter, site, model, tmp_path, caplog):  # noqa: F811
    caplog.set_level(logging.DEBUG, "agentickit_pai")
    site.add_copilot(chats=f"sqlite:///{tmp_path}/chats.db", log=tmp_path / "logs")
    headers = site.headers("ada")
    credentials = [word for value in headers.values() for word in re.findall(r"[\w-]{20,}", value)]
    page = site.page(headers)
    crash = Use("update_item", {site.id_name: 1, "title": "crash"})
    model.will(Use("read_item", {site.id_name: 2}), Use("create_item", {"title": "Buy oil"}), crash)

    page.send("Go")
    page.approve()
    assert page.approve().text == "Done."

    def text_of(pattern):
        return "".join(file.read_text("latin-1") for file in tmp_path.glob(pattern))

    until(lambda: text_of("logs/*").count("done") >= 3)
    places = [
        model.prompts,
        everything_in(exporter),
        text_of("logs/*"),
        text_of("chats.db*"),
        json.dumps(page.messages),
    ]
    assert all("Buy oil" in text for text in places)
    assert credentials
    assert [word for word in credentials if word in "".join([*places, caplog.text])] == []


def test_a_failed_calls_span_has_the_apps_own_error(exporter, site, model):  # noqa: F811
    site.add_copilot()
    page = site.open()
    missing = {site.id_name: 999}
    model.will(Use("delete_item", missing), Use("update_item", {site.id_name: 1, "title": "crash"}))

    page.send("Go")
    page.approve()

    (_, preview), (_, crash) = (
        failure_in(exporter, f"execute_tool {model.tool(name)['name']}") for name in ("delete_item", "update_item")
    )
    assert re.match(r"GET \S*/999/? answered 404", preview["exception.message"])
    assert "after its write" not in model.prompts + json.dumps(page.messages)
    if isinstance(site, RemoteSite | LitestarSite):
        # These show their caller only the response.
        assert "answered 500" in crash["exception.message"]
    else:
        assert crash["exception.type"] == "RuntimeError"
        assert "database.py" in crash["exception.stacktrace"]
