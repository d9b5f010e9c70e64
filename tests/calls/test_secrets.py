"""A row holds secrets that nobody chose to send. A tool that means to give one returns plain values."""

import json
from dataclasses import dataclass

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent, Tool, ToolReturn

from agentickit_pai import Limits
from tests.chats.visitor import prompt
from tests.support.providers import Call

from .asking import marks_of

HASH, KEY, MASK = "$2b$12$madeUp0123456789", "made-up-key-0123", "••••••"


class User(BaseModel):
    name: str = "Ada"
    hashed_password: str = HASH
    api_key: str = KEY


@dataclass
class Team:
    owner: User
    signing_key: str = KEY


SHOWN = {"name": "Ada", "hashed_password": MASK, "api_key": MASK}


@pytest.mark.parametrize(
    ("result", "sent"),
    [
        (User(), SHOWN),
        ({"users": [User()], "token": "new-token-42"}, {"users": [SHOWN], "token": "new-token-42"}),
        (ToolReturn(Team(User())), {"owner": SHOWN, "signing_key": MASK}),
        (User().model_dump(include={"api_key"}), {"api_key": KEY}),
    ],
)
def test_an_objects_secrets_are_masked_and_plain_values_are_not(asked, provider, result, sent):
    chat = asked(Agent(tools=[Tool(lambda: result, name="look")]), Call("look"))

    assert chat.kept[0]["output"] == json.loads(prompt(provider, "tool")[0]) == sent


def test_they_are_masked_in_the_start_of_a_result_that_is_too_large(asked):
    look = Tool(lambda: [User()] * 100, name="look")

    output = asked(Agent(tools=[look]), Call("look"), limits=Limits(result_characters=1_000)).kept[0]["output"]

    assert ("Cut here" in output, "Ada" in output, HASH in output) == (True, True, False)


def test_they_are_masked_in_a_preview(asked):
    ban = Tool(lambda: "Banned.", name="ban", requires_approval=True, metadata={"preview": lambda ctx: User()})

    chat = asked(Agent(tools=[ban]), Call("ban"))

    assert marks_of(chat.kept[0], "call")["preview"] == SHOWN


def test_the_model_cannot_save_the_mask_in_a_secrets_place(asked, provider):
    saved = []

    def save(user: User):
        saved.append(user)

    asked(Agent(tools=[save]), Call("save", SHOWN))

    assert (saved, "Leave that field out" in prompt(provider, "tool")[0]) == ([], True)
