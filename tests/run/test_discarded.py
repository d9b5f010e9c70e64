"""Text that the agent rejects, or that a provider breaks off and writes anew, leaves the chat."""

import json

import pytest
from pydantic_ai import Agent, DeferredToolRequests, ModelRetry, Tool
from pydantic_ai.capabilities import Hooks, WebSearch
from pydantic_ai.conversation_store import InMemoryConversationStore
from pydantic_ai.models.fallback import FallbackModel

from agentickit_pai import Limits
from agentickit_pai.wire import MessageWriter
from tests.chats.visitor import Visitor, text_in
from tests.support.odd_streams import Odd, odd_streams  # noqa: F401
from tests.support.providers import Answer, Call
from tests.support.strict import check_anthropic
from tests.support.talk import long
from tests.support.wire import ADD_TODO, frames, post, text_of

pytestmark = pytest.mark.usefixtures("odd_streams")

CLAUDE = "anthropic/claude-haiku-4-5"
DISCARDS = {"discards": True, "trigger": "submit-message", "tools": {"add_todo": ADD_TODO}}
SIGNED_IN = {"deps": lambda request: "ada", "user": lambda name: name}


def check(text):
    if "BAD" in (text or ""):
        raise ModelRetry("Be kind.")
    return text


def validating():
    agent = Agent(output_type=[str, DeferredToolRequests])
    agent.output_validator(check)
    return agent


def with_an_after_hook():
    async def after(ctx, *, request_context, response):
        check(response.text)
        return response

    return Agent(capabilities=[Hooks(after_model_request=after)])


def with_a_wrapping_hook():
    async def wrap(ctx, *, request_context, handler):
        response = await handler(request_context)
        check(response.text)
        return response

    return Agent(capabilities=[Hooks(model_request=wrap)])


@pytest.fixture
def retries(timings):
    timings.retry_pauses = (0, 0)


def broken_off(*parts):
    """Claude is overloaded just before the end of this answer."""
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    return Odd(lambda event: error if event["type"] == "message_delta" else event, *parts)


@pytest.mark.parametrize("agent", [validating, with_an_after_hook, with_a_wrapping_hook])
def test_rejected_text_is_taken_back_and_the_model_is_not_sent_it_later(agent, provider, talk):
    provider.will(Answer("BAD ", "words.", thinks="BAD idea."), "Kind words.", "Fine.")
    chat = talk(DISCARDS, model=CLAUDE, agent=agent())

    response = chat.say("Hi")

    assert (text_of(response), text_in(chat.messages[-1])) == ("BAD words.Kind words.", "Kind words.")
    assert "BAD" not in json.dumps(chat.messages)
    chat.say("Thanks.")
    check_anthropic(provider.last)
    assert ["BAD" in json.dumps(provider.last), "Kind words." in json.dumps(provider.last)] == [False, True]


@pytest.mark.parametrize("max_steps", [1, 5], ids=["out of steps", "out of retries"])
def test_so_is_the_last_text_of_a_turn_that_gets_no_better(max_steps, provider, talk):
    provider.will("BAD one.", "BAD two.")
    chat = talk(DISCARDS, agent=validating(), max_steps=max_steps)

    response = chat.say("Hi")

    assert ("limit on steps" in response.text, "errorText" in response.text) == (max_steps == 1, max_steps > 1)
    provider.will("Fine.")
    assert (text_of(chat.say("Again.")), "BAD" in json.dumps([chat.messages, provider.last])) == ("Fine.", False)


def test_a_page_that_cannot_take_text_back_gets_only_what_the_validator_has_passed(provider, endpoint, any_page):
    provider.will(Answer("Adding. ", Call("add_todo", {"text": "Milk"})), "BAD words.", "Kind words.")

    chat = any_page(endpoint(agent=validating()), tools={"add_todo": ADD_TODO}, results={"add_todo": "Done."}).say("Hi")

    assert (chat.errors, chat.text, len(chat.ran)) == ([], "Adding. Kind words.", 1)


def test_a_page_that_keeps_rejected_text_goes_on_and_the_model_is_not_sent_it(provider, endpoint, any_page):
    provider.will("BAD words.", "Kind words.", "Fine.")

    chat = any_page(endpoint(agent=with_an_after_hook())).say("Hi").say("Thanks.")

    assert (chat.errors, chat.text, "BAD" in json.dumps(provider.last)) == ([], "Fine.", False)


@pytest.mark.parametrize("worker", [0, 1], ids=["here", "from the store"])
def test_a_follower_and_a_reload_lack_it_too(worker, provider, endpoint):
    store = InMemoryConversationStore()
    agent = validating()
    agent.tool_plain(name="look")(lambda: "Seen.")
    workers = [Visitor(endpoint(agent=agent, chats=store, **SIGNED_IN)) for _ in range(2)]
    provider.will(Call("look"), "BAD words.", second := Answer("Kind ", "words.", stall_at=2))
    workers[0].leave("Hi", after="Kind", discards=True)

    with workers[worker].following("start") as rest:
        second.goes_on = True
        MessageWriter(followed := {"role": "assistant", "parts": []}).add_all(rest())

    reloaded = workers[worker].get()["messages"][-1]
    assert (text_in(followed), text_in(reloaded)) == ("Kind words.", "Kind words.")


def test_a_page_that_lost_its_connection_in_the_rejected_text_is_told_to_drop_it(provider, endpoint):
    ada = Visitor(endpoint(agent=validating(), chats=InMemoryConversationStore(), **SIGNED_IN))
    provider.will("BAD words.", "Kind words.")
    ada.post("Hi", discards=True)
    asked, reply = ada.get()["messages"]
    shown = {**reply, "parts": [{"type": "step-start"}, {"type": "text", "text": "BAD wo", "state": "streaming"}]}

    MessageWriter(shown).add_all(frames(ada.post(asked, shown, discards=True)))

    assert text_in(shown) == "Kind words."


@pytest.mark.usefixtures("retries")
class TestAnOverloadInMidReply:
    def test_the_step_is_written_anew_and_each_tool_runs_once(self, provider, talk):
        ran = []
        agent = Agent(tools=[Tool(lambda to: ran.append(to), name="mail")])
        second = [Call("mail", {"to": "bob"}), Call("add_todo", {"text": "Milk"})]
        provider.will(
            Call("mail", {"to": "ada"}), broken_off("BAD start.", *second), Answer("Now Bob.", *second), "Ok."
        )
        chat = talk(DISCARDS, model=CLAUDE, agent=agent, max_steps=2)

        response = chat.say("Mail both.")

        assert (ran, text_in(chat.messages[-1])) == (["ada", "bob"], "Now Bob.")
        assert provider.received[1].body == provider.received[2].body
        inputs = [frame for frame in frames(response) if frame["type"] == "tool-input-available"]
        assert [frame["toolName"] for frame in inputs if not frame.get("providerExecuted")] == ["add_todo"]
        assert text_of(chat.answer("Added.")) == "Ok."
        check_anthropic(provider.last)
        assert [json.dumps(provider.last["messages"]).count(text) for text in ("BAD", '"bob"', "Milk")] == [0, 1, 1]

    def test_an_approved_tool_before_it_runs_once(self, provider, talk):
        ran = []
        agent = Agent(tools=[Tool(lambda: ran.append(1), name="refund", requires_approval=True)])
        provider.will(Call("refund"), broken_off("BAD start."), "Refunded.")
        chat = talk(DISCARDS, model=CLAUDE, agent=agent)
        chat.say("Refund me.")

        chat.answer(None)

        assert (ran, text_in(chat.messages[-1])) == ([1], "Refunded.")

    def test_after_three_requests_the_reply_fails_and_keeps_its_text(self, provider, talk):
        provider.will(*[broken_off(f"Try {number}.") for number in range(1, 9)])
        chat = talk(DISCARDS, model=CLAUDE)

        assert ("overloaded" in chat.say("Hi").text, text_in(chat.messages[-1])) == (True, "Try 3.")

    def test_a_fallback_does_not_go_back_to_a_model_that_it_has_given_up_on(self, provider, endpoint):
        provider.will(Answer(status=503, error="Down."), broken_off("BAD start."), "Hello.")

        response = post(endpoint(model=FallbackModel("openai:gpt-6-luna", "anthropic:claude-haiku-4-5")), discards=True)

        assert (frames(response)[-1]["type"], len(provider.received)) == ("finish", 3)

    def test_a_page_that_cannot_take_text_back_is_never_shown_it_twice(self, provider, endpoint, any_page):
        provider.will(Answer(thinks="Hm.").but(overloaded_at=3), broken_off("Once."), "Once more.")

        chat = any_page(endpoint(model=CLAUDE)).say("Hi")

        assert (chat.text, len(chat.errors), len(provider.received)) == ("Once.", 1, 2)

    def test_a_tool_that_the_provider_runs_itself_is_not_run_again(self, provider, endpoint):
        search = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}
        answer = broken_off(Call("search"))
        breaks = answer.change
        answer.change = lambda event: {**event, "content_block": search} if "content_block" in event else breaks(event)
        provider.will(answer, "Hello.")

        response = post(endpoint(model=CLAUDE, agent=Agent(capabilities=[WebSearch()])), discards=True)

        assert ("overloaded" in response.text, len(provider.received)) == (True, 1)

    def test_a_summary_is_written_anew(self, llm, talk):
        llm.summaries = [broken_off("BAD start.")]
        chat = talk(model=CLAUDE, limits=Limits(context_tokens=1_500))
        chat.say(long("Question 0.", 800))

        chat.say(long("Question 1.", 500))

        assert ("NOTES-1" in llm.prompt, "BAD" in llm.prompt) == (True, False)
