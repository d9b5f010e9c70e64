import asyncio
import copy

import pytest
from pydantic_ai import Agent

from tests.support.providers import Call
from tests.support.wire import post

from .asking import Asked


class Bank:
    """An agent with a tool that needs approval, and the record of what that tool did."""

    def __init__(self):
        self.started, self.paid = [], []
        self.seconds = 0
        self.agent = Agent()

        @self.agent.tool_plain(requires_approval=True)
        async def pay(to: str, amount: float):
            self.started.append(to)
            await asyncio.sleep(self.seconds)
            self.paid.append((to, amount))
            return "Paid."

        @self.agent.tool_plain(requires_approval=True)
        async def refund(to: str, amount: float):
            self.paid.append((to, -amount))


class Approved:
    """The chat as a page holds it once the user has agreed, to post as it is or after tampering."""

    def __init__(self, chat):
        self.messages = copy.deepcopy(chat.messages)
        self.call = self.messages[-1]["parts"][-1]
        self.call["state"] = "approval-responded"
        self.call["approval"]["approved"] = True

    def post(self, url):
        return post(url, *self.messages)


@pytest.fixture
def asked(provider, endpoint, keeping):
    """A chat in which the model has given the first of these answers."""

    def asked(agent, *answers, body=None, **options):
        provider.will(*answers, *["Told."] * 9)
        chat = Asked(endpoint(agent=agent, **keeping, **options), is_stored="chats" in keeping, **body or {})
        chat.say("Go")
        return chat

    return asked


@pytest.fixture
def bank():
    return Bank()


@pytest.fixture
def approve(provider, page):
    def approve(url):
        provider.will(Call("pay", '{"to": "acme", "amount": 10.0}'), *["Told."] * 30)
        return Approved(page(url).say("Pay"))

    return approve
