"""One chat that has each kind of thing that a user writes, beside each kind of the package's own wording."""

from dataclasses import dataclass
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
# What the scripted provider answered, in order.
ANSWERS = [
    [("read_skill", {"name": "refund-order"}), ("stock", {}), ("crash", {}), ("update_theme", {"value": "dark"})],
    [("inspect_context", {}), ("set_contact_fields", {"values": {"email": "ada@example.com", "age": 3}})],
    [("add_todo", {"text": 1}), ("add_todo", {"text": "Milk"}), ("submit_contact", {})],
    "Done.",
]


@dataclass(frozen=True)
class Conversation:
    system: str = "Be brief.\n\nBe kind."
    instructions: str = "This is the shop."
    skill: str = "---\ndescription: Refund an order.\ntriggers: [refund]\n---\nFind the order first."
    message: str = "Refund order 7"
    file: str = "Order 7: milk"
    file_name: str = "order.txt"
    state: object = ("Tea",)
    state_name: str = "todos"
    state_description: str = 'The "todos".'
    themes: object = Literal["light", "dark"]
    form_field: str = "phone"
    action_description: str = "Add a todo."
    action_takes: str = "string"
    action_result: object = "added"
    server_result: object = 3
    updates_theme: bool = True

    def run(self, model, folder: Path):
        (folder / "skills/refund-order").mkdir(parents=True)
        (folder / "skills/refund-order/SKILL.md").write_text(self.skill)
        (folder / self.file_name).write_text(self.file)
        (folder / "photos.zip").write_bytes(b"PK")
        page = Page(create_pilot_handler(model=model, agent=self._agent(), system=self.system, pilot=folder / "skills"))
        page.instructions(self.instructions)
        page.state(self.state_name, self.state, description=self.state_description)
        theme = page.state("theme", "light", description="The colours.", writable=True, schema=self.themes)
        form = page.form("contact", create_model("Contact", email=(str, ...), **{self.form_field: (str, "")}))
        schema = {"type": "object", "properties": {"text": {"type": self.action_takes}}}
        page.action(
            lambda text: self.action_result, name="add_todo", description=self.action_description, parameters=schema
        )

        page.send(self.message, files=[folder / self.file_name, folder / "photos.zip"])
        page.approve() if self.updates_theme else page.decline()
        reply = page.decline()

        assert (reply.text, theme.value, form.values["email"]) == ("Done.", "dark", "ada@example.com")

    def _agent(self):
        agent = Agent()

        @agent.tool_plain
        def stock():
            """Count the stock."""
            return {"left": self.server_result}

        @agent.tool_plain
        def crash():
            """Fail."""
            raise RuntimeError("The database is down.")

        return agent
