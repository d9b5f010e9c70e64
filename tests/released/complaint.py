"""One chat with a picture, a text file, a server tool's own request, a retry, a typed reason and a summary."""

import base64
import os
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partialmethod
from pathlib import Path

import httpx2
import pytest
from pydantic_ai import Agent
from starlette.responses import JSONResponse

from agentickit_pai import Limits, create_pilot_handler
from agentickit_pai.testing import Page
from tests.support.providers import KEYS, Call, Provider
from tests.support.serving import serve

MODELS = {
    "chat-completions": "ollama/qwen3",
    "openai-responses": "openai:local",
    "anthropic-messages": "anthropic/claude-haiku-4-5",
    "google": "google/gemini-3.8-flash",
    "mistral": "mistral/mistral-small-latest",
    "groq": "groq/openai/gpt-oss-120b",
    "gateway": "xai/grok-5",
}
RED = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC"
BLUE = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNgYPgPAAEDAQAIicLsAAAAAElFTkSuQmCC"


@dataclass(frozen=True)
class Complaint:
    system: str = "Be brief."
    message: str = "My kettle leaks.\nIt is order 7."
    picture: str = RED
    receipt: str = "Kettle: 30 euros"
    note: str = "It leaks."
    status: str = "shipped"
    reason: str = 'I want a "new" one'
    last_message: str = "Thanks"

    def run(self, model, folder: Path):
        (folder / "kettle.png").write_bytes(base64.b64decode(self.picture))
        (folder / "receipt.txt").write_text(self.receipt)
        # So few messages are allowed that a third turn brings about a summary.
        options = {"system": self.system, "limits": Limits(messages=8), "load_pilot_protocol": False}
        page = Page(create_pilot_handler(model=model, agent=self._agent(), **options))
        page.state("orders", [7], description="Open orders.")
        page.action(lambda: "refunded", name="refund", description="Refund an order.", mutating=True)

        assert page.send(self.message, files=[folder / "kettle.png", folder / "receipt.txt"]).waiting.name == "refund"
        assert page.send(self.reason).text == "No refund, then."
        assert page.send("Is it on its way?").text == "Yes."
        assert page.send(self.last_message).text == "Welcome."

    def _agent(self):
        agent = Agent()

        @agent.tool_plain
        def report(order: int):
            """Report a fault."""
            # This body has two of a model request's keys, and is none.
            body = {"model": "kettle", "messages": [{"order": order, "text": self.note}]}
            httpx2.post(f"{os.environ['SHOP_BASE_URL']}/messages", json=body, verify=False).raise_for_status()
            return self.status

        return agent


@contextmanager
def scripted_servers(chats):
    """A local provider that has answers for so many chats, and a shop. Every model's address points there."""
    from pydantic_ai.providers.mistral import MistralProvider
    from pydantic_ai.providers.vercel import VercelProvider

    provider = Provider()
    answers = [Call("report", {"order": 7}), "", Call("refund"), "No refund, then.", "Yes.", "A leak.", "Welcome."]
    provider.will(*answers * chats)

    async def app(scope, receive, send):
        if scope["path"].startswith("/shop"):
            return await JSONResponse({"ok": True})(scope, receive, send)
        # It tells Mistral's format from the rest by the host.
        host = [(b"host", b"mistral")] if b"mistral" in dict(scope["headers"])[b"user-agent"] else []
        return await provider({**scope, "headers": [*host, *scope["headers"]]}, receive, send)

    with serve(app) as url, pytest.MonkeyPatch.context() as patch:
        for name in (*KEYS.values(), "AI_GATEWAY_API_KEY"):
            patch.setenv(name, "made-up-0123456789")
        paths = {"OPENAI": "/v1", "OLLAMA": "/v1", "ANTHROPIC": "", "GOOGLE_GEMINI": "", "GROQ": "", "SHOP": "/shop"}
        for prefix, path in paths.items():
            patch.setenv(f"{prefix}_BASE_URL", url + path)
        # No variable gives these two an address.
        patch.setattr(MistralProvider, "__init__", partialmethod(MistralProvider.__init__, base_url=url))
        patch.setattr(VercelProvider, "__init__", partialmethod(VercelProvider.__init__, base_url=f"{url}/v1"))
        yield provider
