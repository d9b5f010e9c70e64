"""The user of a test's page answers as one in a browser can: with edits, with a reason, or by typing."""

import asyncio

import pytest
from pydantic import PositiveInt
from pydantic_ai import Agent

from agentickit_pai.testing import AsyncPage, Page, PageError
from tests.chats.visitor import prompt
from tests.support.providers import Answer, Call


@pytest.fixture
def done():
    return []


@pytest.fixture
def open_page(handler, keeping, done):
    agent = Agent()

    @agent.tool_plain(requires_approval=True, metadata={"editable": ["cents"]})
    def refund(cents: PositiveInt, order: int = 7):
        """Send money back."""
        done.append(f"refund {cents}")
        return "Refunded."

    def open_page(kind):
        page = kind(handler(agent=agent, **keeping), headers={"x-user": "ada"}, chats="chats" in keeping)

        @page.action(mutating=True, editable=["cents"])
        def tip(cents: PositiveInt, order: int = 7):
            """Leave a tip."""
            done.append(f"tip {cents}")

        page.action(lambda: None, name="pick", description="Pick one.", render_and_wait=True)
        return page

    return open_page


@pytest.fixture
def page(open_page):
    return open_page(Page)


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "note.txt").write_text("A note.")
    return path


def paying(name, cents=500):
    return Call(name, {"cents": cents})


def marks(page):
    calls = [part for message in page.messages for part in message["parts"] if "toolCallId" in part]
    return [call.get("resultProviderMetadata", {}).get("pilot") for call in calls]


@pytest.mark.parametrize(
    ("name", "description", "error"), [("refund", "Send money back.", PageError), ("tip", "Leave a tip.", ValueError)]
)
def test_the_user_corrects_a_call_and_a_refused_edit_leaves_it_waiting(page, provider, done, name, description, error):
    provider.will(paying(name), "Done.")
    assert page.send("Pay").waiting.description == description

    for edits in ({"cents": -1}, {"order": 8}):
        with pytest.raises(error, match=next(iter(edits))):
            page.approve(**edits)

    assert (page.approve(cents=50).text, done) == ("Done.", [f"{name} 50"])
    assert 'replaced yours: {"cents":50}' in prompt(provider, "tool")[0]
    assert marks(page)[0]["edits"] == {"cents": 50}


def test_a_refused_edit_opens_its_own_question_again_and_no_other(page, provider, done, keeping):
    provider.will(Answer(paying("refund", 1), paying("refund", 2)), "Done.")
    page.send("Pay")

    if "chats" in keeping:
        with pytest.raises(PageError, match="greater than 0"):
            page.approve(cents=0)
        page.approve(cents=3)
        reply = page.approve()
    else:
        # The page posts nothing before the step's last answer.
        page.approve(cents=0)
        with pytest.raises(PageError, match="greater than 0"):
            page.approve()
        reply = page.approve(cents=3)

    assert (reply.text, sorted(done)) == ("Done.", ["refund 2", "refund 3"])


@pytest.mark.parametrize("name", ["refund", "tip"])
@pytest.mark.parametrize("act", ["decline", "send"])
def test_the_model_reads_why_the_user_declined(page, provider, done, name, act):
    provider.will(paying(name), "Fine.")
    page.send("Pay")

    reply = getattr(page, act)("The other order.")

    assert reply.calls[0].output == {"ok": False, "reason": "User declined.", "feedback": "The other order."}
    assert (done, prompt(provider, "user"), "The other order." in prompt(provider, "tool")[0]) == ([], ["Pay"], True)


def test_typing_runs_what_was_approved_and_cancels_what_is_behind(page, provider, done):
    provider.will(Answer(*(paying("refund", cents) for cents in (1, 2, 3))), "Fine.")
    page.send("Pay")
    page.approve()

    reply = page.send("That is enough.")

    assert (reply.text, done) == ("Fine.", ["refund 1"])
    assert [call.output for call in reply.calls[1:]] == [
        {"ok": False, "reason": "User declined.", "feedback": "That is enough."},
        {"ok": False, "reason": "User cancelled."},
    ]


def test_a_message_with_a_file_follows_the_reply_to_an_approval(page, provider, done, file):
    provider.will(Answer(paying("refund", 1), paying("refund", 2)), "One.", "Read.")
    page.send("Pay")
    page.approve()

    assert (page.send("Look", files=[file]).text, done) == ("Read.", ["refund 1"])
    assert [message["role"] for message in provider.last["messages"]][-3:] == ["tool", "assistant", "user"]


def test_a_message_cancels_a_prompt_of_the_apps_own(page, provider):
    provider.will(Call("pick"), "Fine.")
    page.send("Pick")

    page.send("Never mind")

    assert (prompt(provider, "user"), marks(page)) == (["Pick", "Never mind"], [{"outcome": "cancelled"}])


def test_each_result_says_how_it_came_about(page, provider):
    provider.will(Answer(paying("tip"), paying("tip"), Call("pick"), Call("pick")), "Fine.")
    page.send("Go")

    page.approve()
    page.decline()
    page.respond("red")
    reply = page.decline("None of them.")

    assert marks(page) == [
        {"answer": "approved"},
        {"outcome": "declined"},
        {"answer": "responded"},
        {"outcome": "cancelled"},
    ]
    assert reply.calls[-1].output == {"ok": False, "reason": "None of them."}


@pytest.mark.parametrize("keeping", ["server"], indirect=True)
def test_a_reload_asks_only_what_is_unanswered(page, provider, done):
    provider.will(Answer(paying("refund", 1), paying("refund", 2)), "Done.")
    page.send("Pay")
    page.approve(cents=3)

    assert (page.reload().waiting.input, done) == ({"cents": 2}, [])
    assert (page.decline().text, done) == ("Done.", ["refund 3"])


def test_an_async_page_takes_the_same_answers(open_page, provider, done):
    provider.will(Answer(paying("tip"), paying("refund")), "Done.")

    async def use(page):
        await page.send("Pay")
        await page.approve(cents=5)
        reply = await page.decline("Too much.")
        await asyncio.to_thread(provider.hang_up)
        return reply

    assert (asyncio.run(use(open_page(AsyncPage))).calls[1].output["feedback"], done) == ("Too much.", ["tip 5"])
