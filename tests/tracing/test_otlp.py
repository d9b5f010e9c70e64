import gzip
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

APP = """
import logfire
from tests.tracing.chat import Chat, call, handler_for

chat = Chat(handler_for(call("add_todo", text="milk"), "Added."), id="chat-9")
logfire.configure(send_to_logfire=False, console=False)
chat.say("Add milk")
chat.answer({"ok": False, "reason": "User declined."})
"""


def test_a_turns_spans_arrive_over_otlp():
    spans = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            body = gzip.decompress(body) if self.headers["content-encoding"] == "gzip" else body
            for resource in ExportTraceServiceRequest.FromString(body).resource_spans:
                spans.extend(span for scope in resource.scope_spans for span in scope.spans)
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as receiver:
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        env = {name: value for name, value in os.environ.items() if not name.startswith(("OTEL_", "LOGFIRE_"))}
        env["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"] = f"http://127.0.0.1:{receiver.server_port}/v1/traces"
        try:
            app = subprocess.run(
                [sys.executable, "-c", APP], cwd=Path(__file__).parents[2], env=env, capture_output=True, timeout=120
            )
        finally:
            receiver.shutdown()

    assert (app.returncode, app.stderr) == (0, b"")
    spans.sort(key=lambda span: span.end_time_unix_nano)
    names = {span.span_id: span.name for span in spans}
    assert [(span.name, names.get(span.parent_span_id)) for span in spans] == [
        ("chat scripted", "invoke_agent pilot"),
        ("execute_tool add_todo", "invoke_agent pilot"),
        ("invoke_agent pilot", "pilot request"),
        ("pilot request", None),
        ("browser tool add_todo", "pilot request"),
        ("chat scripted", "invoke_agent pilot"),
        ("invoke_agent pilot", "pilot request"),
        ("pilot request", "pilot request"),
    ]
    first, tool, second = spans[3], spans[4], spans[7]
    assert [link.span_id for link in second.links] == [first.span_id]
    assert [event.name for event in first.events] == ["received", "tool call", "step"]
    assert text_of(tool, "pilot.outcome") == "declined"
    assert {text_of(span, "gen_ai.conversation.id") for span in spans} == {"chat-9"}


def text_of(span, name):
    return next(attribute.value.string_value for attribute in span.attributes if attribute.key == name)
