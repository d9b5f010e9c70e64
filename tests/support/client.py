"""A page on the AI SDK's real client, driven from Python."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

SDKS = ["6.0.168", "6", "7"]
STYLES = ["agentickit", "useChat"]
_chat_ids = count()


def on_sdk(sdk, value, **options):
    """A test's parameter, marked if it is for any version of the AI SDK but the newest."""
    return pytest.param(value, marks=() if sdk == SDKS[-1] else pytest.mark.full, **options)


on_each_sdk = pytest.mark.parametrize("sdk", [on_sdk(sdk, sdk) for sdk in SDKS])


@contextmanager
def node_process():
    script = Path(__file__).with_name("client.mjs")
    with subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:
        try:
            yield node
        finally:
            node.kill()


class Chat:
    """`results` are what the page's tools return: a tool with none waits. `effects` are the state each one changes.

    `body` (tools, context, instructions…) goes with each request. After each action, `messages` is the chat, `posts`
    the bodies sent, `ran` the calls that the page was told to run, `data` the data parts and `errors` the failures.
    """

    def __init__(
        self, node, url, *, sdk="7", style="useChat", results=None, effects=None, headers=None, messages=(), **body
    ):
        self._node = node
        self._id = next(_chat_ids)
        self._options = {"url": url, "sdk": sdk, "style": style, "headers": headers or {}, "messages": messages}
        self.body, self.results, self.effects = body, results or {}, effects or {}

    def say(self, text, files=()):
        return self._do("say", text=text, files=files)

    def resume(self):
        return self._do("resume")

    def retry(self):
        return self._do("retry")

    def regenerate(self):
        return self._do("regenerate")

    def answer(self, name, output):
        call = next(call for call in self.calls if name_of(call) == name and call["state"] == "input-available")
        return self._do("answer", answer={"tool": name, "toolCallId": call["toolCallId"], "output": output})

    def decide(self, approved, **more):
        call = next(call for call in self.calls if call["state"] == "approval-requested")
        return self._do("decide", decision={"id": call["approval"]["id"], "approved": approved, **more})

    def edit(self, **edits):
        """Approves the next call with these changes. The SDK has no method for that, so the part is written."""
        call = next(call for call in self.calls if call["state"] == "approval-requested")
        return self._do("edit", approval={"id": call["approval"]["id"], "approved": True, "input": edits})

    @property
    def parts(self):
        return self.messages[-1]["parts"]

    @property
    def calls(self):
        return [part for part in self.parts if "toolCallId" in part]

    @property
    def text(self):
        return "".join(part["text"] for part in self.parts if part["type"] == "text")

    def _do(self, command, **arguments):
        registered = {"body": self.body, "results": self.results, "effects": self.effects}
        line = {"id": self._id, "command": command, "options": self._options, "registered": registered, **arguments}
        self._node.stdin.write(json.dumps(line).encode() + b"\n")
        self._node.stdin.flush()
        seen = json.loads(self._node.stdout.readline())
        if "context" in seen:
            self.body["context"] = seen.pop("context")
        vars(self).update(seen)
        return self


def name_of(call):
    return call.get("toolName") or call["type"].removeprefix("tool-")
