"""Installing the package changes nothing for a suite that does not use it."""

import pytest

pytest_plugins = ["pytester"]

# The marker, fixture and option of pytest-recording, or of a suite's own conftest.
THEIR_PLUGIN = """
    import pytest

    def pytest_addoption(parser):
        parser.getgroup("recording").addoption("--record-mode", choices=["once", "none", "theirs"])

    def pytest_configure(config):
        config.addinivalue_line("markers", "vcr: theirs")

    @pytest.fixture
    def record_mode(request):
        return request.config.getoption("--record-mode")
"""
THEIR_TEST = """
    import os, sys, pytest

    KEYS = [name for name in os.environ if name.endswith("_API_KEY")]

    @pytest.mark.vcr
    def test_theirs(record_mode):
        assert record_mode == "theirs"
        assert KEYS == []
"""


def test_a_suite_without_the_marker_gets_no_import_fixture_or_option(project):
    project.write("tests/cassettes/test_copilot/test_plain.yaml", "interactions: []\nversion: 1\n")
    project.write(
        "tests/test_copilot.py",
        """
        import sys

        def test_plain(request):
            assert request.config.pluginmanager.has_plugin("agentickit_pai")
            assert not {"vcr", "yaml", "pydantic", "pydantic_ai", "httpx2", "starlette"} & sys.modules.keys()
            assert request.fixturenames == ["request"]
            assert request.config.getoption("--record-mode", "absent") == "absent"
        """,
    )
    project.run(in_a_new_process=True).assert_outcomes(passed=1)


@pytest.mark.parametrize("home", ["conftest.py", "tests/conftest.py", "their_plugin.py"])
def test_another_plugin_keeps_its_marker_and_its_record_mode(project, home):
    project.write(home, THEIR_PLUGIN)
    project.write("tests/test_copilot.py", THEIR_TEST)
    project.pytester.syspathinsert()
    plugin = ["-p", "their_plugin"] if home == "their_plugin.py" else []

    project.run(*plugin, "--record-mode=theirs").assert_outcomes(passed=1)


def test_another_plugins_record_mode_records_our_cassettes_too(project, upstream):
    project.write("conftest.py", THEIR_PLUGIN)
    project.edit("tests/test_copilot.py", 'assert todos == ["Milk"]', "")
    upstream.will("Added.")

    project.record(mode="once").assert_outcomes(passed=1)
    project.run().assert_outcomes(passed=1)
    project.record(mode="theirs").stdout.fnmatch_lines(["--record-mode=theirs is another plugin's*"])
    project.edit("tests/test_copilot.py", "@pytest.mark.pilot_vcr", "@pytest.mark.vcr\n@pytest.mark.pilot_vcr")
    project.run().stdout.fnmatch_lines(["*but not both."])


def test_without_the_extra_only_a_marked_test_fails_and_it_names_the_extra(project):
    project.write("without_vcrpy.py", "import sys; sys.modules['vcr'] = None")
    project.write(
        "tests/test_copilot.py",
        """
        import pytest

        def test_plain(): pass

        @pytest.mark.pilot_vcr
        def test_marked(): pass

        @pytest.mark.skip
        @pytest.mark.pilot_vcr
        def test_skipped(): pass
        """,
    )
    result = project.run("-p", "without_vcrpy", in_a_new_process=True)

    result.assert_outcomes(passed=1, errors=1, skipped=1)
    assert 'Install the extra: "agentickit-pai[testing]"' in result.stdout.str()
