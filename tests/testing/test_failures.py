"""What a team reads when its tests fail. The provider is a scripted local server."""

import shlex

import pytest

from tests.support.providers import Answer, Call

from .test_upgrades import TEST_FILE

pytest_plugins = ["pytester"]

MANY = """
    import pytest
    from agentickit_pai.testing import Page
    from app import pilot

    def ask(words, *others):
        page = Page(pilot)
        for name in others:
            page.action(lambda: None, name=name, description="Another.")
        page.action(lambda: None, name="unused", description="Never called.")
        page.send(words)

    pytestmark = pytest.mark.pilot_vcr

    @pytest.mark.parametrize("words", ["it's $HOME; ok", 'a "b" [c]::d', "é"])
    def test_asks(words):
        ask(words)

    class TestMore:
        @pytest.mark.xdist_group("more")
        def test_asks(self):
            ask("Hi", "another")

    def test_alone():
        ask("Hello")
"""


@pytest.mark.parametrize(
    "arguments", [["-vv"], pytest.param(["-n1", "--dist=loadgroup"], marks=pytest.mark.full)], ids=["plain", "xdist"]
)
def test_one_change_gives_one_diff_with_its_tests_and_one_command(project, upstream, arguments):
    project.write(TEST_FILE, MANY)
    upstream.intercept = lambda _: Answer("Fine.")
    project.record().assert_outcomes(passed=5)
    project.edit(TEST_FILE, "Never called.", "Not called.")
    project.edit(TEST_FILE, "Hello", "Goodbye")
    result = project.run("--junitxml=report.xml", *arguments)

    result.assert_outcomes(failed=5)
    assert result.stdout.str().count("These 4 tests fail in the same way:") == 1
    assert sum(line.startswith("FAILED tests") for line in result.outlines) == 5
    # The fifth has a change of its own beside that one.
    failures = result.stdout.str().partition("short test summary")[0]
    assert (failures.count("Not called."), failures.count("Goodbye")) == (2, 1)
    assert (project.path / "report.xml").read_text().count("Not called.") >= 5

    (command,) = (line for line in result.outlines if line.startswith("To record them: pytest "))
    project.record(*shlex.split(command)[4:]).assert_outcomes(passed=4)
    project.run().assert_outcomes(passed=4, failed=1)


def test_a_failure_at_info_level_shows_the_conversation_and_no_request_of_the_page(project, upstream):
    project.edit("app.py", "system=", 'chats="sqlite:///chats.db", user=lambda deps: "ann", system=')
    project.edit(TEST_FILE, "Page(pilot)", "Page(pilot, chats=True)")
    project.edit(TEST_FILE, '"Add milk"', r'"Add milk\nmy password=hunter2x"')
    upstream.headers = [(b"set-cookie", b"session=PRIVATE")]
    upstream.will(Call("add_todo", {"text": "Tea"}), "Added.")
    log = project.record("--log-level=INFO", "--log-format=%(name)s %(message)s").stdout.str().partition("Captured")[2]

    assert [line.partition(" ")[2] for line in log.splitlines() if line.startswith("agentickit_pai.testing")] == [
        r'user: "Add milk\nmy password=[redacted]"',
        'assistant calls add_todo {"text": "Tea"}',
        'add_todo returns {"ok": true}',
        'assistant: "Added."',
    ]
    assert [word for word in ("/api/pilot", "PRIVATE", "vcr.") if word in log] == []
    assert log.count("httpx2 HTTP Request") == 2
