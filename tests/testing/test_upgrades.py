"""A cassette that other versions recorded. The provider is a scripted local server, so all of this is synthetic."""

import re
from importlib.metadata import version
from xml.etree import ElementTree

import pytest
import yaml
from PIL import Image

from agentickit_pai.files.converter.result import Converted
from agentickit_pai.testing.cassettes.privacy import digest_of
from tests.released.complaint import MODELS, scripted_servers
from tests.support.providers import Call

pytest_plugins = ["pytester"]

SDKS = {"anthropic-messages": "anthropic", "google": "google-genai", "mistral": "mistralai", "groq": "groq"}
IN_EACH_FORMAT = """
    import pytest
    from tests.released.complaint import BLUE, MODELS, Complaint

    FORMATS = [pytest.param(model, marks=pytest.mark.pilot_vcr(name), id=name) for name, model in MODELS.items()]

    @pytest.mark.parametrize("model", FORMATS)
    def test_complains(model, tmp_path):
        Complaint({changes}).run(model, tmp_path)
"""
TEST_FILE = "tests/test_copilot.py"


def as_if_older(cassette, package="agentickit-pai"):
    """Its version is another, and so is each sentence that has "the". The tests' users never write that word."""
    text, count = re.subn(rf"^  {package}: .*", f"  {package}: 0.0.1", cassette.read_text(), flags=re.MULTILINE)
    assert count == 1
    cassette.write_text(text.replace(" the ", " THE "))


def as_if_released(cassette):
    """The first two releases noted neither their versions nor the user's lines."""
    as_if_older(cassette)
    document = yaml.safe_load(cassette.read_text())
    del document["versions"]
    for exchange in document["exchanges"]:
        exchange.pop("user_lines", None)
    cassette.write_text(yaml.safe_dump(document, sort_keys=False))


def each_format_fails_with(project, *lines):
    """The terminal shows a difference once, and a report has it for each test."""
    result = project.run("--junitxml=report.xml")
    result.assert_outcomes(failed=len(MODELS), warnings=0)
    failures = [each.text for each in ElementTree.parse(project.path / "report.xml").iter("failure")]
    assert len(failures) == len(MODELS)
    for failure in failures:
        pytest.LineMatcher(failure.splitlines()).fnmatch_lines(lines)
    return "".join(failures)


@pytest.fixture(scope="module")
def _recordings():
    return {}


@pytest.fixture
def cassettes(project, _recordings):
    """The complaint in each format. Only the first test that needs them records them."""
    project.write(TEST_FILE, IN_EACH_FORMAT.format(changes=""))
    paths = {name: project.cassette.with_name(f"{name}.yaml") for name in MODELS}
    if not _recordings:
        with scripted_servers(chats=len(MODELS)):
            project.run("--record-mode=once").assert_outcomes(passed=len(MODELS), warnings=0)
        _recordings.update({name: path.read_text() for name, path in paths.items()})
    for name, path in paths.items():
        project.write(path, _recordings[name])
    return paths


def test_a_cassette_notes_this_package_pydantic_ai_and_only_the_sdk_that_it_used(cassettes):
    for name, path in cassettes.items():
        packages = ("agentickit-pai", "pydantic-ai-slim", SDKS.get(name, "openai"))
        assert yaml.safe_load(path.read_text())["versions"] == {package: version(package) for package in packages}


def test_each_format_replays_with_one_warning_that_shows_what_differs(project, cassettes):
    for path in cassettes.values():
        as_if_released(path)
    project.write(TEST_FILE, IN_EACH_FORMAT.format(changes='system="Be stern.", status="lost"'))
    result = project.run()

    result.assert_outcomes(passed=len(MODELS), warnings=len(MODELS))
    warnings = result.stdout.str().split("UserWarning: The cassette was recorded when")[1:]
    assert len(warnings) == len(MODELS)
    for warning in warnings:
        # Six requests have the prompt. It shows again only beside a change that is new.
        assert len(re.findall(r"^ *\+.*Be stern", warning, re.MULTILINE)) in (1, 2)
        assert re.search(r"^ *-.*shipped(.*\n)+ *\+.*lost", warning, re.MULTILINE)
        assert " THE " in warning


@pytest.mark.parametrize(
    ("changes", "shown"),
    [
        (r'message="My toaster leaks.\nIt is order 7."', "+*- My toaster leaks."),
        ("picture=BLUE", "+*- file: *"),
        ("""reason='I want a "red" one'""", '+*- I want a "red" one'),
    ],
    ids=["message", "picture", "reason"],
)
def test_in_each_format_a_user_who_says_something_else_fails(project, cassettes, changes, shown):
    for path in cassettes.values():
        as_if_released(path)
    project.write(TEST_FILE, IN_EACH_FORMAT.format(changes=changes))

    assert " THE " not in each_format_fails_with(project, "*is not what was recorded:", shown)


@pytest.mark.parametrize(
    ("age", "changes", "shown"),
    [
        (as_if_released, r'message="My kettle\nIt is order 7."', "+*- My kettle"),
        (as_if_released, r'message="It is order 7.\nMy kettle leaks."', "+*- It is order 7."),
        (as_if_released, 'receipt="Kettle: 40 euros"', "+*Kettle: 40 euros*"),
        (as_if_released, 'last_message="Yes."', "+*- Yes."),
        (as_if_released, 'note="It burns."', "+*text: It burns."),
        (as_if_older, 'message="My kettle leaks."', "-*- It is order 7."),
        (as_if_older, 'reason="I want"', '-*- I want a "new" one'),
    ],
    ids=["shortened", "reordered", "text file", "after a summary", "tool's request", "line dropped", "reason cut"],
)
def test_a_smaller_change_fails_too(project, cassettes, age, changes, shown):
    age(cassettes["chat-completions"])
    project.write(TEST_FILE, IN_EACH_FORMAT.format(changes=changes))
    result = project.run("-k", "chat-completions")

    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*is not what was recorded:", shown])


def test_in_each_format_another_call_fails(project, cassettes):
    for path in cassettes.values():
        as_if_older(path)
        # The model now answers with another call than the one in the recorded requests that follow.
        text, count = re.subn(r"^( +data: .*?)\brefund\b", r"\1report", path.read_text(), flags=re.MULTILINE)
        assert count
        path.write_text(text)

    each_format_fails_with(project, "-*name: refund", "+*name: report")


@pytest.fixture
def recorded(project, upstream):
    upstream.will(Call("add_todo", {"text": "Milk"}), "Added.")
    project.record().assert_outcomes(passed=1)
    upstream.received.clear()
    return project


@pytest.mark.parametrize("package", ["agentickit-pai", "pydantic-ai-slim", "anthropic"])
def test_any_one_version_turns_a_failure_into_a_warning(recorded, package):
    recorded.edit("app.py", "Be kind.", "Be stern.")
    recorded.run().assert_outcomes(failed=1)
    as_if_older(recorded.cassette, package)
    result = recorded.run()

    result.assert_outcomes(passed=1, warnings=1)
    result.stdout.fnmatch_lines([f"*({package} 0.0.1, now {version(package)})*", "*- * Be kind.", "*+ * Be stern."])


def test_there_is_no_warning_where_nothing_differs_or_a_filter_hides_it(recorded):
    recorded.edit(recorded.cassette, f"agentickit-pai: {version('agentickit-pai')}", "agentickit-pai: 0.0.1")
    recorded.run().assert_outcomes(passed=1, warnings=0)

    recorded.edit("app.py", "Be kind.", "Be stern.")
    recorded.run().assert_outcomes(passed=1, warnings=1)
    recorded.run("-W", "ignore:The cassette was recorded when").assert_outcomes(passed=1, warnings=0)


def test_ignored_text_may_differ_in_a_users_message_and_the_rest_may_not(project, upstream):
    project.edit(TEST_FILE, "pilot_vcr", r'pilot_vcr(ignore=[r"row-\d+"])')
    project.edit(TEST_FILE, "Add milk", "Add milk to row-1")
    upstream.will(Call("add_todo", {"text": "Milk"}), "Added.")
    project.record().assert_outcomes(passed=1)
    as_if_released(project.cassette)

    project.edit(TEST_FILE, "row-1", "row-2")
    project.run().assert_outcomes(passed=1, warnings=1)
    project.edit(TEST_FILE, "Add milk", "Add tea")
    project.run().assert_outcomes(failed=1)


def test_new_episodes_keeps_an_old_answer_with_the_request_that_it_answered(recorded, upstream):
    as_if_older(recorded.cassette)
    before = yaml.safe_load(recorded.cassette.read_text())["exchanges"]
    recorded.edit(TEST_FILE, 'assert todos == ["Milk"]', 'assert page.send("Thanks").text == "Welcome."')
    upstream.will("Welcome.")
    recorded.record(mode="new_episodes").assert_outcomes(passed=1, warnings=1)

    assert len(upstream.received) == 1
    assert yaml.safe_load(recorded.cassette.read_text())["exchanges"][:2] == before
    recorded.run().assert_outcomes(passed=1, warnings=1)


def test_new_episodes_notes_these_versions_once_every_request_is_theirs(recorded, upstream):
    as_if_older(recorded.cassette)
    recorded.edit(TEST_FILE, "Add milk", "Add some milk")
    upstream.will(Call("add_todo", {"text": "Milk"}), "Added.")
    recorded.record(mode="new_episodes").assert_outcomes(passed=1, warnings=0)

    recorded.edit("app.py", "Be kind.", "Be stern.")
    recorded.run().assert_outcomes(failed=1)


POSTED_BY_HAND = """
    import pytest
    from starlette.testclient import TestClient
    from agentickit_pai import Limits, create_pilot_handler

    @pytest.mark.pilot_vcr
    def test_adds():
        pilot = create_pilot_handler(model="anthropic/claude-haiku-4-5", limits=Limits(messages=4))
        chat = [("user", "I live in Oslo"), ("assistant", "Nice."), ("user", "Where?")]
        messages = [{"role": role, "parts": [{"type": "text", "text": text}]} for role, text in chat]
        client = TestClient(pilot)
        assert client.post("/", json={"messages": 7}).status_code == 400
        assert "Norway" in client.post("/", json={"messages": messages, "context": {"map": {"value": 1}}}).text
"""


def test_a_message_that_is_posted_by_hand_and_reaches_only_a_summary_counts_too(project, upstream):
    project.write(TEST_FILE, POSTED_BY_HAND)
    upstream.will("Oslo.", "Norway")
    project.record().assert_outcomes(passed=1)
    as_if_released(project.cassette)
    project.run().assert_outcomes(passed=1, warnings=1)

    project.edit(TEST_FILE, "Oslo", "Bergen")
    project.run().stdout.fnmatch_lines(["Request 1, *is not what was recorded:", "+*I live in Bergen"])


NO_ENDPOINT = """
    import pytest
    from pydantic_ai import Agent

    @pytest.mark.pilot_vcr
    @pytest.mark.anyio
    @pytest.mark.parametrize("anyio_backend", ["asyncio"])
    async def test_agent():
        agent = Agent("anthropic:claude-haiku-4-5", instructions="Be kind.")
        for word in ["one", "two"]:
            async with agent.run_stream(f"Say {word}") as result:
                assert await result.get_output() == word
"""


def test_an_agent_that_is_run_directly_is_held_to_its_whole_prompt(project, upstream):
    project.write(TEST_FILE, NO_ENDPOINT)
    upstream.will("one", "two")
    project.record().assert_outcomes(passed=1)
    as_if_older(project.cassette.with_name("test_agent[asyncio].yaml"), "pydantic-ai-slim")

    project.edit(TEST_FILE, "Be kind.", "Be stern.")
    project.edit(TEST_FILE, '["one", "two"]', '["two", "one"]')
    project.run().assert_outcomes(passed=1, warnings=1)
    project.edit(TEST_FILE, "Say ", "Shout ")
    project.run().stdout.fnmatch_lines(["-*Say one", "+*Shout two"])


@pytest.mark.parametrize("is_released", [False, True])
def test_a_photo_replays_when_pillow_encodes_it_differently(project, upstream, monkeypatch, is_released):
    async def convert(data, *_, **__):
        return Converted(pictures=(encoder + data * 40,), picture_type="image/jpeg")

    monkeypatch.setattr("agentickit_pai.files.reading.convert", convert)
    Image.new("RGB", (8, 8), "red").save(project.path / "photo.bmp")
    project.edit(TEST_FILE, '"Add milk"', '"Add milk", files=["photo.bmp"]')
    upstream.will(Call("add_todo", {"text": "Milk"}), "Added.")
    encoder = b"old"
    project.record().assert_outcomes(passed=1)
    if is_released:
        digest = digest_of(upstream.last["messages"][0]["content"][1]["source"]["data"].encode())
        project.cassette.write_text(re.sub("picture 1 made from <.*>", digest, project.cassette.read_text()))
        project.run().assert_outcomes(passed=1, warnings=0)
        as_if_older(project.cassette)
    encoder = b"new"
    project.run().assert_outcomes(passed=1, warnings=is_released)

    if not is_released:
        as_if_older(project.cassette)
        Image.new("RGB", (8, 8), "blue").save(project.path / "photo.bmp")
        project.run().stdout.fnmatch_lines(["-*picture 1 made from*", "+*picture 1 made from*"])
