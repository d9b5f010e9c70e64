"""The app whose chats were saved and stored."""

from pydantic_ai import Agent

SECRET = "the secret that signed the saved approval"
PAGE = {
    "tools": {"add_todo": {"inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}}}},
    "context": {"todos": {"description": "The todos.", "value": ["Tea"]}},
}


def agent(paid):
    agent = Agent()

    @agent.tool_plain
    def balance():
        return "40 euros"

    @agent.tool_plain(requires_approval=True)
    def pay(to: str, amount: float):
        paid.append((to, amount))
        return "Paid."

    return agent
