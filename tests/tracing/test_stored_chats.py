import asyncio

from pydantic_ai.conversation_store import InMemoryConversationStore

from agentickit_pai.testing import AsyncPage

from .chat import call, handler_for


def test_spans_and_events_carry_the_chats_id_and_a_turn_stays_one(exporter):
    events = []

    async def keep(event):
        events.append(event)

    async def chat():
        options = {"chats": InMemoryConversationStore(), "user": lambda _: "ada", "on_log_event": keep}
        async with AsyncPage(handler_for(call("ring"), "Rung.", **options), chats=True) as page:
            page.action(lambda: "Ding.", name="ring", description="Ring the bell.")
            await page.send("Ring it")
            await page.reload()
            return page.chat_id

    chat_id = asyncio.run(chat())

    spans = [span["attributes"] for span in exporter.exported_spans_as_dict() if span["name"] == "pilot request"]
    assert [(span["gen_ai.conversation.id"], span.get("pilot.op")) for span in spans] == [
        (chat_id, op) for op in (None, "claim", None, "get")
    ]
    assert spans[0]["pilot.turn_id"] == spans[2]["pilot.turn_id"]
    assert {event["chat_id"] for event in events} == {chat_id}
    assert [event["output"] for event in events if event.get("source") == "browser"] == ["Ding."]
