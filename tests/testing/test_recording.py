"""Recording and replay as a user meets them. The provider is a scripted local server, so all of this is synthetic."""

import os
import shlex

import pytest
from starlette.requests import Request
from starlette.responses import JSONResponse

from tests.support.providers import Answer, Call
from tests.support.serving import serve

from .conftest import APP, TEST

pytest_plugins = ["pytester"]


def adds_milk(upstream):
    upstream.will(Call("add_todo", {"text": "Milk"}), Answer("Add", "ed."))


@pytest.fixture
def recorded(project, upstream):
    adds_milk(upstream)
    project.record().assert_outcomes(passed=1)
    upstream.received.clear()
    return project


@pytest.mark.parametrize("arguments", [["tests"], ["tests/test_copilot.py::test_adds"], ["--record-mode", "once"]])
def test_it_replays_however_pytest_is_called(recorded, arguments):
    recorded.run(*arguments).assert_outcomes(passed=1)


def test_a_key_that_ci_left_empty_gets_a_stand_in(recorded, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "")
    recorded.run().assert_outcomes(passed=1)

    assert os.environ["ANTHROPIC_API_KEY"] == ""


def test_a_handler_that_picks_its_model_by_the_key_picks_the_same_in_replay(project, upstream):
    project.edit("app.py", 'model="anthropic/claude-haiku-4-5", ', "")
    adds_milk(upstream)
    project.record().assert_outcomes(passed=1)
    project.run().assert_outcomes(passed=1)


def test_ollamas_window_is_left_out_so_that_no_test_depends_on_an_earlier_one(project, upstream):
    project.edit("app.py", "anthropic/claude-haiku-4-5", "ollama/qwen3")
    project.environment = {"OLLAMA_BASE_URL": f"{upstream.url}/v1"}
    adds_milk(upstream)
    project.record().assert_outcomes(passed=1)

    assert "/api/ps" not in project.cassette.read_text()
    project.run().assert_outcomes(passed=1)


def test_a_test_without_the_marker_sees_no_stand_in(recorded):
    recorded.write("tests/test_other.py", "import os\ndef test_key(): assert 'ANTHROPIC_API_KEY' not in os.environ")
    recorded.run().assert_outcomes(passed=2)


def test_a_changed_prompt_fails_with_the_difference_and_a_command_that_works(recorded, upstream):
    recorded.edit("app.py", "Be kind.", "Be stern.")
    result = recorded.run()

    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(
        [
            "Request 1, POST /v1/messages*, is not what was recorded:",
            "  * Be brief.",
            "- * Be kind.",
            "+ * Be stern.",
            "Cassette: tests/cassettes/test_copilot/test_adds.yaml",
        ]
    )
    assert "Error" not in result.stdout.str()

    command = next(line for line in result.outlines if line.startswith("To record it: pytest "))
    adds_milk(upstream)
    recorded.record(*shlex.split(command)[4:]).assert_outcomes(passed=1)
    recorded.run().assert_outcomes(passed=1)


def test_a_change_deep_in_a_long_line_is_shown(project, upstream):
    project.edit("app.py", "Be kind.", "word " * 500 + "Be kind. " + "word " * 500 + "end")
    adds_milk(upstream)
    project.record()
    project.edit("app.py", "Be kind.", "Be stern.")
    result = project.run()

    result.stdout.fnmatch_lines(["-…*word Be kind. word*…", "+…*word Be stern. word*…"])
    assert max(map(len, result.outlines)) < 300


def test_a_miss_fails_even_a_test_that_expects_an_error(recorded):
    recorded.edit("tests/test_copilot.py", 'assert page.send("Add milk").text == "Added."', "return_early(page)")
    recorded.edit("tests/test_copilot.py", 'assert todos == ["Milk"]', "")
    recorded.edit(
        "tests/test_copilot.py",
        "from app import pilot",
        "from app import pilot\ndef return_early(page):\n    with pytest.raises(Exception): page.send('Add tea')",
    )
    result = recorded.run()

    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["-*Add milk", "+*Add tea"])


def test_a_cassette_that_is_not_played_to_its_end_fails(recorded):
    recorded.edit("tests/test_copilot.py", 'assert page.send("Add milk").text == "Added."', "")
    recorded.edit("tests/test_copilot.py", 'assert todos == ["Milk"]', "")
    result = recorded.run()

    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*not played to its end: the test made 0 of its 2 requests*", "To record it: *"])


def test_a_request_after_the_end_fails(recorded):
    recorded.edit("tests/test_copilot.py", 'assert todos == ["Milk"]', 'page.send("Thanks")')
    recorded.run().stdout.fnmatch_lines(["Request 3, * comes after the end of the cassette."])


def test_a_tests_own_failure_is_shown_as_it_is(recorded):
    recorded.edit("tests/test_copilot.py", "page, todos =", "assert 1 == 2; page, todos =")
    result = recorded.run()

    result.assert_outcomes(failed=1)
    assert "assert 1 == 2" in result.stdout.str()
    assert "To record it" not in result.stdout.str()


def test_nothing_is_recorded_unless_it_is_asked_for(project, upstream):
    project.record(mode="none").stdout.fnmatch_lines(["There is no cassette yet*", "To record it: *"])

    assert upstream.received == []
    assert not project.cassette.exists()


@pytest.mark.parametrize(("mode", "requests"), [("once", 0), ("new_episodes", 0), ("all", 2), ("rewrite", 2)])
def test_the_mode_says_whether_a_recorded_test_asks_the_provider(recorded, upstream, mode, requests):
    adds_milk(upstream)
    recorded.record(mode=mode).assert_outcomes(passed=1)

    assert len(upstream.received) == requests
    assert recorded.cassette.read_text().count("- request:") == 2


def test_new_episodes_asks_only_for_what_is_new(recorded, upstream):
    recorded.edit("tests/test_copilot.py", 'assert todos == ["Milk"]', 'assert page.send("Thanks").text == "Welcome."')
    upstream.will("Welcome.")
    recorded.record(mode="new_episodes").assert_outcomes(passed=1)
    recorded.run().assert_outcomes(passed=1)

    assert len(upstream.received) == 1


def test_disable_recording_talks_to_the_provider_and_leaves_the_cassette(recorded, upstream):
    before = recorded.cassette.read_bytes()
    adds_milk(upstream)
    upstream.headers = [(b"connection", b"close")]
    recorded.record("--disable-recording").assert_outcomes(passed=1)

    assert len(upstream.received) == 2
    assert recorded.cassette.read_bytes() == before


@pytest.mark.parametrize("arguments", [[], ["--setup-only"]])
def test_a_recording_that_fails_or_never_runs_keeps_the_old_cassette(recorded, upstream, arguments):
    before = recorded.cassette.read_bytes()
    upstream.will(Answer(status=401, error="Bad key."))
    recorded.record(*arguments, mode="rewrite").assert_outcomes(failed=0 if arguments else 1)

    assert recorded.cassette.read_bytes() == before


def test_a_stand_in_is_never_sent_to_a_provider(recorded, upstream):
    recorded.edit("tests/test_copilot.py", "test_adds", "test_new")
    del recorded.environment["ANTHROPIC_API_KEY"]
    recorded.record().stdout.fnmatch_lines(["*cannot be recorded with the stand-in key*"])

    assert upstream.received == []


def test_text_that_changes_with_each_run_can_be_ignored(project, upstream):
    project.edit("app.py", "Be kind.", "Today is 2030-01-01.")
    project.edit("tests/test_copilot.py", "pilot_vcr", r'pilot_vcr(ignore=[r"\d{4}-\d\d-\d\d"])')
    adds_milk(upstream)
    project.record()
    project.edit("app.py", "2030-01-01", "2031-12-31")
    project.run().assert_outcomes(passed=1)
    project.edit("app.py", "Today", "Tomorrow")
    project.run().assert_outcomes(failed=1)


def test_async_tests_share_a_handler_though_each_has_its_own_loop(project, upstream):
    project.write(
        "tests/test_copilot.py",
        """
        import pytest
        from agentickit_pai.testing import AsyncPage
        from app import pilot

        pytestmark = [pytest.mark.pilot_vcr, pytest.mark.anyio, pytest.mark.parametrize("anyio_backend", ["asyncio"])]

        @pytest.mark.parametrize("word", ["a/b", "a:b"])
        async def test_echo(word):
            assert (await AsyncPage(pilot).send(word)).text == word
        """,
    )
    upstream.will("a/b", "a:b")
    project.record().assert_outcomes(passed=2)
    project.run().assert_outcomes(passed=2)

    assert [asked.headers["x-stainless-retry-count"] for asked in upstream.received] == ["0", "0"]


def test_a_tests_own_requests_to_its_app_are_not_recorded(project, upstream):
    project.write(
        "tests/test_copilot.py",
        """
        import asyncio, httpx2, pytest
        from starlette.testclient import TestClient
        from app import pilot

        BODY = {"messages": [{"role": "user", "parts": [{"type": "text", "text": "Hi"}]}]}

        @pytest.mark.pilot_vcr
        def test_adds():
            client = httpx2.AsyncClient(transport=httpx2.ASGITransport(pilot))
            assert "One" in asyncio.run(client.post("http://app/api/pilot", json=BODY)).text
            assert "Two" in TestClient(pilot).post("/api/pilot", json=BODY).text
        """,
    )
    upstream.will("One", "Two")
    project.record().assert_outcomes(passed=1)
    project.run().assert_outcomes(passed=1)

    assert "/api/pilot" not in project.cassette.read_text()


FIXTURES = """
    import os, pytest, requests

    def ask(word):
        return requests.post(os.environ["SHOP"], json={"model": word}).text

    @pytest.fixture(scope="module")
    def wide():
        ask("wide")
        yield
        ask("wide")

    @pytest.fixture
    def narrow(wide):
        ask("before")
        yield
        ask("after")

    class TestShop:
        @pytest.mark.pilot_vcr
        def test_asks(self, narrow):
            assert "during" in ask("during")
"""


def test_a_tests_own_fixtures_are_in_its_cassette_and_wider_ones_are_not(project, upstream, monkeypatch):
    monkeypatch.setenv("SHOP", upstream.url)
    project.write("tests/test_copilot.py", FIXTURES)
    upstream.will(*"1234567")
    project.record().assert_outcomes(passed=1)
    upstream.received.clear()
    project.run().assert_outcomes(passed=1)

    assert [asked.body["model"] for asked in upstream.received] == ["wide", "wide"]
    assert project.cassette.with_name("TestShop.test_asks.yaml").exists()


def test_an_ignored_host_is_reached_in_replay_too(project, upstream, monkeypatch):
    monkeypatch.setenv("SHOP", upstream.url)
    project.write("tests/test_copilot.py", FIXTURES.replace("pilot_vcr", 'pilot_vcr(ignore_hosts=["127.0.0.1"])'))
    upstream.will(*"12345")
    project.run().assert_outcomes(passed=1)

    assert len(upstream.received) == 5


@pytest.mark.full
def test_an_app_that_exports_its_traces_replays(project, upstream, monkeypatch):
    paths = set()

    async def collector(scope, receive, send):
        await Request(scope, receive).body()
        paths.add(scope["path"])
        await JSONResponse({"project_name": "synthetic", "project_url": "synthetic"})(scope, receive, send)

    configure = 'import logfire\nlogfire.configure(send_to_logfire="if-token-present", inspect_arguments=False)\n'
    project.edit("app.py", "pilot = ", f"{configure}pilot = ")
    project.edit("tests/test_copilot.py", "assert todos", "import logfire; logfire.force_flush(); assert todos")
    adds_milk(upstream)
    with serve(collector) as url:
        monkeypatch.setenv("LOGFIRE_TOKEN", "synthetic")
        monkeypatch.setenv("LOGFIRE_BASE_URL", url)
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"{url}/otlp")
        project.record(in_a_new_process=True).assert_outcomes(passed=1)
        project.run(in_a_new_process=True).assert_outcomes(passed=1)

    assert paths >= {"/v1/traces", "/otlp/v1/traces"}
    assert "traces" not in project.cassette.read_text()


@pytest.mark.parametrize(
    ("marker", "message"),
    [
        ("pilot_vcr(filter_headers=['a'])", "*cannot take filter_headers=*"),
        ("pilot_vcr(ignore='today')", "*cannot take ignore='today'*"),
        ("pilot_vcr(ignore=['('])", "*ignore needs regular expressions*"),
        ("pilot_vcr('a', 'b')", "*cannot take ('a', 'b')*"),
    ],
)
def test_a_wrong_marker_is_named(recorded, marker, message):
    recorded.edit("tests/test_copilot.py", "pilot_vcr", marker)
    recorded.run().stdout.fnmatch_lines([message])


PROVIDERS = {
    "anthropic": (
        '"anthropic/claude-haiku-4-5"',
        {"ANTHROPIC_API_KEY": "sk-ant-0123456789abcdef", "ANTHROPIC_BASE_URL": "{url}"},
    ),
    "groq": ('"groq/openai/gpt-oss-120b"', {"GROQ_API_KEY": "gsk_0123456789abcdef", "GROQ_BASE_URL": "{url}"}),
    "google": (
        '"google/gemini-3.8-flash"',
        {"GOOGLE_GENERATIVE_AI_API_KEY": "AIza0123456789abcdef", "GOOGLE_GEMINI_BASE_URL": "{url}"},
    ),
    "mistral": (
        'MistralModel("mistral-small-latest", provider=MistralProvider(base_url=os.environ["SHOP_BASE_URL"]))',
        {"MISTRAL_API_KEY": "mis0123456789abcdef", "SHOP_BASE_URL": "{url}/mistral"},
    ),
    "responses": ('"openai:local"', {"OPENAI_API_KEY": "sk-0123456789abcdef", "OPENAI_BASE_URL": "{url}/v1"}),
    "chat_completions": ('"openai/local"', {"OPENAI_BASE_URL": "{url}/v1"}),
}
MISTRAL_IMPORTS = """
    import os
    from pydantic_ai.models.mistral import MistralModel
    from pydantic_ai.providers.mistral import MistralProvider
"""
WATCH_SOCKETS = """
    import sys

    opened = []
    sys.addaudithook(lambda event, _: opened.append(event) if event in ("socket.connect", "socket.getaddrinfo") else 0)

    import app_anthropic
"""
LAST_TEST = """
    import httpx2
    from conftest import opened

    def test_no_socket_was_opened_although_one_would_be_noticed():
        assert opened == []
        httpx2.post({url!r}, json={{}})
        assert opened != []
"""


@pytest.mark.full
def test_a_handler_made_at_import_replays_with_no_key_and_no_socket_on_each_providers_sdk(project, upstream):
    for name, (model, environment) in PROVIDERS.items():
        project.environment = {name: value.format(url=upstream.url) for name, value in environment.items()}
        imports = MISTRAL_IMPORTS if name == "mistral" else ""
        project.write(f"app_{name}.py", imports + APP.replace('"anthropic/claude-haiku-4-5"', model))
        project.write(f"{name}_tests/test_{name}.py", TEST.replace("from app", f"from app_{name}"))
        adds_milk(upstream)
        project.record(f"{name}_tests").assert_outcomes(passed=1)
        # By itself, so that it has no stand-in from another provider's cassette.
        project.run(f"{name}_tests").assert_outcomes(passed=1)

        text = (project.path / f"{name}_tests/cassettes/test_{name}/test_adds.yaml").read_text()
        assert "0123456789" not in text
        assert '# calls: add_todo {"text": "Milk"}\n' in text
        assert "# says: Added.\n" in text

    assert len(upstream.received) == 2 * len(PROVIDERS)
    project.write("conftest.py", WATCH_SOCKETS)
    project.write("test_last.py", LAST_TEST.format(url=upstream.url))
    # A new process spends seconds on imports, so the providers share one.
    result = project.run(*(f"{name}_tests" for name in PROVIDERS), "test_last.py", in_a_new_process=True)
    result.assert_outcomes(passed=len(PROVIDERS) + 1)
