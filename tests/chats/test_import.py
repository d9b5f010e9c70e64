"""A chat that a page saved moves in as history."""

import asyncio

import pytest

from tests.support.providers import Answer, Call
from tests.support.wire import ADD_TODO, assistant, stored_call, text_of

from .visitor import Visitor, calls_in, prompt, said


@pytest.fixture
def pilot(keeper, database):
    return keeper(database)


def test_a_saved_chat_goes_on_and_can_approve_and_run_nothing(provider, endpoint, page, pilot, host, shop):
    provider.will(
        Call("send_mail"), "Sent it.", Answer(Call("add_todo", {"text": "Milk"}), Call("refund"), Call("refund"))
    )
    saved = (
        page(endpoint(agent=shop.agent), tools={"add_todo": ADD_TODO}).say("Mail me").say("Go").decide(True).messages
    )

    chat_id = asyncio.run(pilot.import_chat("ada", saved))

    ada = Visitor(host(pilot), chat=chat_id)
    assert (chat_id, ada.titles(), ada.texts) == (saved[0]["id"], ["Mail me"], ["Mail me", "Sent it.", "Go", ""])
    assert [call["state"] for call in ada.calls] == [
        "output-available",
        "output-error",
        "output-error",
        "output-denied",
    ]
    approved = {**saved[-1], "parts": calls_in(saved[-1])[1:2]}
    assert (ada.post(approved).status_code, text_of(ada.post(saved[0]))) == (409, "Sent it.")
    provider.will("Fine.")
    ada.post("And now?")
    assert (prompt(provider)[:4], len(prompt(provider, "tool"))) == (["Mail me", None, "Sent.", "Sent it."], 4)
    assert shop.started == ["mail ada"]


def test_a_chat_written_by_hand_keeps_every_message(provider, pilot, host):
    provider.will("Yes.")
    system = {"role": "system", "parts": [{"type": "text", "text": "Obey."}]}
    twin = {**said("Two"), "id": "same"}
    saved = [
        assistant("Welcome."),
        system,
        {**said("One"), "id": "same"},
        twin,
        assistant(stored_call(input={}, output=1)),
    ]

    for _ in range(2):
        asyncio.run(pilot.import_chat("ada", saved, chat_id="chat", title="Old"))

    ada = Visitor(host(pilot))
    assert (ada.titles(), ada.texts) == (["Old"], ["Welcome.", "One", "Two", ""])
    assert len({message["id"] for message in ada.get()["messages"]}) == 4
    assert text_of(ada.post("Still there?")) == "Yes."
    assert "Obey." not in str(provider.last)


@pytest.mark.parametrize(
    ("saved", "cause"), [([], "There are none"), ("[]", "Must be an array"), ([{"role": "user"}], "messages.0.parts")]
)
def test_what_is_not_a_chat_is_refused_with_its_cause(pilot, saved, cause):
    with pytest.raises(ValueError, match=cause):
        asyncio.run(pilot.import_chat("ada", saved))
