"""One chat with skills, files, state, a form, and calls that succeed, fail and are declined."""

from pathlib import Path
from typing import Literal

from pydantic import create_model
from pydantic_ai import Agent

from agentickit_pai import create_pilot_handler
from agentickit_pai.testing import Page

MODELS = {
    "chat-completions": "openai/local",
    "openai-responses": "openai:local",
    "anthropic-messages": "anthropic/claude-haiku-4-5",
    "google": "google/gemini-3.8-flash",
}
SKILL = "---\ndescription: Refund an order.\ntriggers: [refund]\n---\nFind the order first."


def run(model, folder: Path):
    (folder / "skills/refund-order").mkdir(parents=True)
    (folder / "skills/refund-order/SKILL.md").write_text(SKILL)
    (folder / "order.txt").write_text("Order 7: milk")
    (folder / "photos.zip").write_bytes(b"PK")
    system = "Be brief.\n\nBe kind."
    page = Page(create_pilot_handler(model=model, agent=_agent(), system=system, pilot=folder / "skills"))
    page.instructions("This is the shop.")
    page.state("todos", ["Tea"], description='The "todos".')
    theme = page.state("theme", "light", description="The colours.", writable=True, schema=Literal["light", "dark"])
    form = page.form("contact", create_model("Contact", email=(str, ...), phone=(str, "")))
    schema = {"type": "object", "properties": {"text": {"type": "string"}}}
    page.action(lambda text: "added", name="add_todo", description="Add a todo.", parameters=schema)

    page.send("Refund order 7", files=[folder / "order.txt", folder / "photos.zip"])
    page.approve()
    reply = page.decline()

    assert (reply.text, theme.value, form.values["email"]) == ("Done.", "dark", "ada@example.com")


def _agent():
    agent = Agent()

    @agent.tool_plain
    def stock():
        """Count the stock."""
        return {"left": 3}

    @agent.tool_plain
    def crash():
        """Fail."""
        raise RuntimeError("The database is down.")

    return agent
