"""A page that keeps its chat over HTTP: it runs every browser call, and agrees to every approval."""

import json
from dataclasses import dataclass, field

import httpx2

from .bodies import Json, question, tools

_MOST_RETRIES = 10


@dataclass
class Chat:
    client: httpx2.AsyncClient
    name: str
    messages: list[Json] = field(default_factory=list[Json])
    requests: int = 0
    retries: int = 0

    async def say(self, text: str, context: Json) -> None:
        parts: list[Json] = []
        self.messages.append(question(text))
        reply: Json = {"id": f"a{len(self.messages)}", "role": "assistant", "parts": parts}
        while not parts or parts[-1]["type"] != "text":
            for frame in await self._post([*self.messages, *([reply] if parts else [])], context):
                _apply(frame, parts)
        self.messages.append(reply)

    async def _post(self, messages: list[Json], context: Json) -> list[Json]:
        body = {"id": self.name, "trigger": "submit-message", "messages": messages, "tools": tools(20)}
        while self.retries <= _MOST_RETRIES:
            self.requests += 1
            try:
                response = await self.client.post("/", json=body | {"context": context}, headers={"x-chat": self.name})
                if "[DONE]" in response.text and '"type":"error"' not in response.text:
                    return [json.loads(line[6:]) for line in response.text.split("\n") if line.startswith("data: {")]
            except httpx2.TransportError:
                pass
            self.retries += 1
        raise SystemExit(f"The chat {self.name} did not recover.")


def _apply(frame: Json, parts: list[Json]) -> None:
    call = next((part for part in parts if part.get("toolCallId", "") == frame.get("toolCallId")), Json())
    match frame["type"]:
        case "start-step":
            parts.append({"type": "step-start"})
        case "data-pilot-state":
            parts.append(frame)
        case "text-start":
            parts.append({"type": "text", "text": "", "state": "done"})
        case "text-delta":
            parts[-1]["text"] += frame["delta"]
        case "tool-input-available":
            asked = {key: frame[key] for key in ("toolCallId", "toolName", "input", "providerExecuted") if key in frame}
            parts.append({"type": "dynamic-tool", **asked, "state": "output-available", "output": {"ok": True}})
        case "tool-approval-request":
            call |= {"state": "approval-responded", "approval": {"id": frame["approvalId"], "approved": True}}
        case "tool-output-available":
            call |= {"state": "output-available", "output": frame["output"]}
        case "tool-output-error":
            call |= {"state": "output-error", "errorText": frame["errorText"]}
        case _:
            pass
