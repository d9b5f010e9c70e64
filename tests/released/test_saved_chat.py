"""A chat that a page saved under a release, with a browser call and an approval waiting, goes on."""

import asyncio
import json
from pathlib import Path

import httpx2
import pytest
from pydantic_ai.models.function import FunctionModel

from agentickit_pai import create_pilot_handler

from . import shop


@pytest.fixture(params=["a51650f", "c24f842"])
def messages(request):
    """The saved chat, after the page has run its call and the user has approved the other."""
    messages = json.loads((Path(__file__).with_name("fixtures") / f"saved_chats/{request.param}.json").read_text())
    waiting = {part.get("state"): part for part in messages[-1]["parts"]}
    waiting["input-available"].update(state="output-available", output="Added.")
    waiting["approval-requested"]["state"] = "approval-responded"
    waiting["approval-requested"]["approval"]["approved"] = True
    return messages


async def go_on(messages, **options):
    """What was paid, and all that the model was sent."""
    paid, sent = [], []

    async def answer(history, info):
        sent.extend(part for message in history for part in message.parts)
        yield "All done."

    model = FunctionModel(stream_function=answer)
    pilot = create_pilot_handler(model=model, agent=shop.agent(paid), load_pilot_protocol=False, **options)
    async with httpx2.AsyncClient(transport=httpx2.ASGITransport(pilot)) as client:
        response = await client.post("http://app/api/pilot", json={**shop.PAGE, "messages": messages})
    assert "All done." in response.text
    return paid, sent


def results(sent):
    return {part.tool_name: part for part in sent if part.part_kind == "tool-return"}


def test_the_model_gets_the_whole_chat_and_an_approval_that_no_journal_has_runs_nothing(messages):
    paid, sent = asyncio.run(go_on(messages, secret=shop.SECRET))

    assert paid == []
    for name, result in {"balance": "40 euros", "add_todo": "Added.", "pay": "may have taken effect"}.items():
        assert result in results(sent)[name].content
    text = "\n".join(str(getattr(part, "content", "")) for part in sent)
    for said in ("What is my balance?", "You have 40 euros.", "Add milk and pay acme", '["Tea"]'):
        assert text.count(said) == 1


@pytest.mark.parametrize("messages", ["c24f842"], indirect=True)
def test_its_summary_still_stands_for_the_turns_before_it(messages):
    _, sent = asyncio.run(go_on(messages))

    assert ("NOTES: Oslo." in str(sent), "I live in Oslo" in str(sent)) == (True, False)
