"""Streams that end early or badly, and calls that share an index."""

import pytest
from pydantic_ai import Agent, Tool
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from agentickit_pai import Limits
from tests.support.odd_streams import (  # noqa: F401
    CHAT_COMPLETIONS,
    MISTRAL,
    MODELS,
    ending,
    odd_streams,
    with_calls_changed,
)
from tests.support.providers import Call
from tests.support.talk import long
from tests.support.wire import ADD_TODO, frames, post, text_of

pytestmark = pytest.mark.usefixtures("odd_streams")

TOOLS = {"tools": {"add_todo": ADD_TODO, "clear": {}}}


@pytest.fixture
def ran():
    return []


@pytest.fixture
def agent(ran):
    async def archive(project: str = "ALL"):
        ran.append(project)
        return f"Archived {project}."

    secret = Tool(archive, name="secret", ui_visibility="private")
    return Agent(tools=[archive, secret, Tool(archive, name="destroy", requires_approval=True)])


def own_model(provider, **profile):
    return OpenAIChatModel("local", provider=OpenAIProvider(f"{provider.url}/v1", "key"), profile=profile)


def error_in(response):
    if response.status_code != 200:
        return response.json()["error"]["message"]
    return "".join(frame["errorText"] for frame in frames(response) if frame["type"] == "error")


@pytest.mark.parametrize("model", MODELS)
def test_no_call_of_a_reply_that_did_not_finish_runs(model, provider, talk, agent, ran):
    chat = talk({**TOOLS, "trigger": "submit-message"}, model=model, agent=agent)
    causes = {None: "dropped the connection", "error": "provider", "length": "token limit", "content_filter": "filter"}
    if "mistral" in model:
        del causes["content_filter"]
    for reason, cause in causes.items():
        nothing = "{}" if "google" in model else ""
        calls = [
            Call("archive", {"project": "old"}),
            *(Call(name, nothing) for name in ("clear", "destroy", "archive")),
        ]
        provider.will(ending(reason, "On ", "it.", *calls), "Done.")

        response = chat.say("Tidy up")

        assert (ran, cause in error_in(response)) == ([], True), reason
        assert not {"tool-input-available", "tool-approval-request"} & {frame["type"] for frame in frames(response)}
        cards = [part["resultProviderMetadata"]["pilot"]["outcome"] for part in chat.parts if "toolCallId" in part]
        assert cards == ["reply_failed"] * 4, reason
        assert (text_of(chat.post()), ran) == ("Done.", [])


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("reason", [None, "error"])
def test_text_that_did_not_finish_is_kept_and_fails(model, reason, provider, endpoint):
    provider.will(ending(reason, "Half ", "a sen"))

    response = post(endpoint(model=model))

    assert (text_of(response), "provider" in error_in(response)) == ("Half a sen", True)


@pytest.mark.parametrize(
    ("reason", "is_whole"), [("abort", False), ("insufficient_system_resource", False), ("eos", True), ("length", True)]
)
def test_a_servers_own_finish_reason(reason, is_whole, provider, endpoint):
    provider.will(ending(reason, "So far"))

    assert (not error_in(post(endpoint()))) == is_whole


def test_an_apps_own_model_needs_a_finish_reason_unless_its_profile_says_otherwise(provider, endpoint):
    provider.will(*[ending(None, "Hello.")] * 2)
    lenient = own_model(provider, openai_chat_streaming_requires_finish_reason=False)

    assert "dropped" in error_in(post(endpoint(model=FallbackModel(own_model(provider), "test"))))
    assert not error_in(post(endpoint(model=lenient)))


@pytest.mark.parametrize("reason", [None, "error"])
def test_a_summary_that_did_not_finish_is_not_kept(reason, llm, talk):
    llm.summaries = [ending(reason, "HALF")]
    chat = talk(limits=Limits(context_tokens=2_000))

    chat.until_summarized()
    chat.say(long("More."))

    assert not llm.summaries
    assert ("HALF" in llm.prompt, "NOTES" in llm.prompt) == (False, True)


@pytest.mark.parametrize("model", [*CHAT_COMPLETIONS, MISTRAL, own_model])
def test_calls_that_share_an_index_each_run(model, provider, talk, agent, ran):
    calls = [Call("add_todo", {"text": "eggs"}), Call("clear", ""), Call("secret", {"project": "hush"})]
    calls += [Call("archive", {"project": "old"}), Call("add_todo", {"text": "tea"})]
    provider.will(with_calls_changed({"index": 0}, *calls), "Done.")
    chat = talk(TOOLS, model=model(provider) if callable(model) else model, agent=agent)

    response = chat.say("Go")

    waiting = [part["input"] for part in chat.parts if part.get("state") == "input-available"]
    assert (waiting, sorted(ran)) == ([{"text": "eggs"}, {}, {"text": "tea"}], ["hush", "old"])
    assert "hush" not in response.text
    assert text_of(chat.answer("ok")) == "Done."


@pytest.mark.parametrize("change", [{"index": 0, "id": ""}, {"index": 0, "id": "same"}, {"index": None}], ids=str)
def test_calls_that_share_an_id_too_each_run(change, provider, endpoint, any_page):
    calls = [Call("add_todo", {"text": text}) for text in ("eggs", "tea")]
    provider.will(with_calls_changed(change, *calls), "Added.")

    chat = any_page(endpoint(), **TOOLS, results={"add_todo": "ok"}).say("Add both")

    assert ([given["text"] for _, given in chat.ran], chat.errors, chat.text) == (["eggs", "tea"], [], "Added.")


def test_a_call_that_is_sent_twice_runs_once(provider, endpoint, agent, ran):
    provider.will(with_calls_changed({"index": 0}, *[Call("archive", {"project": "old"})] * 2), "Done.")

    assert (text_of(post(endpoint(agent=agent))), ran) == ("Done.", ["old"])
