"""The shortcuts hide nothing from an app's client or its instrumentation, and give way to an SDK that has changed."""

import json
from functools import wraps

import httpx2
import logfire
import pytest
import wrapt
from logfire.testing import TestExporter as Exporter
from openai import AsyncOpenAI
from openai.resources.chat import AsyncCompletions
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from pydantic_ai import Agent, RunContext
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.openai import OpenAIProvider

from agentickit_pai.models.lean import lean
from tests.support.providers import KEYS, Answer, Call
from tests.support.wire import ADD_TODO, post, text_of, user

TOKENS = [f"{number} " for number in range(200)]


@pytest.fixture(autouse=True)
def keys(provider, monkeypatch):
    for variable in KEYS.values():
        monkeypatch.setenv(variable, "key")


@pytest.fixture
def check_a_turn(provider):
    """Checks that the provider got the whole request and the page the whole reply."""

    def check_a_turn(url):
        provider.will(Answer(*TOKENS))
        response = post(url, user("Count sheep"), tools={"add_todo": ADD_TODO})
        assert text_of(response).split() == "".join(TOKENS).split()
        (asked,) = provider.received
        assert is_whole(asked.body)

    return check_a_turn


@pytest.fixture
def exporter():
    return Exporter()


@pytest.fixture
def local_logfire(exporter):
    """It leaves the process without a global tracer provider, as the other tests need."""
    processors = [SimpleSpanProcessor(exporter)]
    return logfire.configure(local=True, send_to_logfire=False, console=False, additional_span_processors=processors)


def is_whole(request):
    return "Count sheep" in str(request) and "Add a todo." in str(request)


@pytest.mark.parametrize("model", ["ollama/qwen3", "openai/gpt-6-luna", "groq/openai/gpt-oss-120b"])
def test_the_installed_sdk_is_spared_its_walk_of_the_chat(model, provider, endpoint, check_a_turn, monkeypatch):
    walked = []

    def record(transform, _, args, kwargs):
        walked.append(args[0])
        return transform(*args, **kwargs)

    for sdk in ("openai", "groq"):
        module = __import__(f"{sdk}._utils._transform", fromlist=["async_transform"])
        monkeypatch.setattr(module, "async_transform", wrapt.FunctionWrapper(module.async_transform, record))

    check_a_turn(endpoint(model=model))
    (body,) = [body for body in walked if "model" in body]
    assert (body.get("messages", body.get("input")), body["tools"]) == ([], [])


@pytest.mark.parametrize("model", ["ollama/qwen3", "openai/gpt-6-luna"])
def test_logfire_sees_the_chat_the_tools_and_the_reply(model, endpoint, check_a_turn, local_logfire, exporter):
    url = endpoint(model=model)

    with local_logfire.instrument_openai():
        check_a_turn(url)

    # The attributes' names depend on Logfire's version.
    request, reply = [str(span["attributes"]) for span in exporter.exported_spans_as_dict()]
    assert "Count sheep" in request
    assert "Add a todo." in request
    assert "".join(TOKENS) in reply


@pytest.mark.parametrize("model_class", [OpenAIChatModel, OpenAIResponsesModel])
@pytest.mark.parametrize("is_lean", [True, False], ids=["lean", "as-passed"])
def test_an_apps_own_client_sends_the_request(
    model_class, is_lean, provider, endpoint, check_a_turn, local_logfire, exporter
):
    seen = {}

    class Audited(AsyncOpenAI):
        async def post(self, path, *, body, **options):
            seen["subclass"] = body
            return await super().post(path, body=body, **options)

    async def hook(request):
        seen["hook"] = json.loads(request.content)

    http_client = httpx2.AsyncClient(event_hooks={"request": [hook]}, headers={"x-proxy": "edge"})
    client = Audited(base_url=f"{provider.url}/v1", default_headers={"x-team": "ops"}, http_client=http_client)
    model = (lean(model_class) if is_lean else model_class)("local", provider=OpenAIProvider(openai_client=client))
    url = endpoint(model=model)

    with local_logfire.instrument_openai(client):
        check_a_turn(url)

    headers = provider.received[0].headers
    assert seen == {"subclass": provider.last, "hook": provider.last}
    assert (headers["x-team"], headers["x-proxy"]) == ("ops", "edge")
    assert is_whole(exporter.exported_spans_as_dict()[0])


def test_a_tool_can_treat_the_models_client_as_the_sdks_own(provider, endpoint):
    def rotate_key(ctx: RunContext):
        ctx.model.client.api_key = "rotated"
        return isinstance(ctx.model.client, AsyncOpenAI)

    provider.will(Call("rotate_key"), "Done.")

    post(endpoint(agent=Agent(tools=[rotate_key])))

    assert [asked.headers["authorization"] for asked in provider.received] == ["Bearer key", "Bearer rotated"]
    assert provider.last["messages"][-1]["content"] == "true"


def with_functools(create, seen):
    @wraps(create)
    async def wrapper(self, **arguments):
        seen.append(arguments)
        return await create(self, **arguments)

    return wrapper


def with_wrapt(create, seen):
    def wrapper(create, _, args, arguments):
        seen.append(arguments)
        return create(*args, **arguments)

    return wrapt.FunctionWrapper(create, wrapper)


@pytest.mark.parametrize("wrap", [with_functools, with_wrapt])
def test_a_wrapper_around_create_is_called_once_with_the_whole_request(wrap, endpoint, check_a_turn, monkeypatch):
    url, seen = endpoint(), []
    monkeypatch.setattr(AsyncCompletions, "create", wrap(AsyncCompletions.create, seen))

    check_a_turn(url)
    assert [is_whole(arguments) for arguments in seen] == [True]


def needs_more_of_its_client(resource, client):
    resource._post = client.post
    resource._base_url = client.base_url


def posts_in_another_way(resource, client):
    async def send(path, *, body, **options):
        return await client.post(path, content=json.dumps(body).encode(), **options)

    resource._post = send


@pytest.mark.parametrize("change", [needs_more_of_its_client, posts_in_another_way])
def test_an_sdk_that_builds_requests_in_another_way_is_called_as_usual(change, endpoint, check_a_turn, monkeypatch):
    monkeypatch.setattr(AsyncCompletions, "__init__", change)

    check_a_turn(endpoint())


def test_a_stream_of_an_unknown_kind_is_left_as_it_is(endpoint, check_a_turn, monkeypatch):
    send = AsyncOpenAI.post

    class Stream:
        def __init__(self, stream):
            self.stream = stream

        def __getattr__(self, name):
            return getattr(self.stream, name)

        def __aiter__(self):
            return aiter(self.stream)

        async def __aenter__(self):
            return self

        async def __aexit__(self, *failure):
            await self.stream.close()

    async def post_for_a_new_stream(*args, **options):
        return Stream(await send(*args, **options))

    monkeypatch.setattr(AsyncOpenAI, "post", post_for_a_new_stream)

    check_a_turn(endpoint())
