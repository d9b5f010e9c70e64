"""A user's project in a temporary folder, and a scripted provider for it to record from."""

import os
import sys
from textwrap import dedent
from types import SimpleNamespace

import pytest

from tests.support.providers import Provider
from tests.support.serving import serve

KEY = "sk-ant-0123456789abcdefghij"
# The first three are slow to import. The last collects this whole process's garbage after each run.
SLOW_PLUGINS = ("faker", "logfire", "inline_snapshot", "hypothesispytest", "unraisableexception")

SETTINGS = """
    [pytest]
    pythonpath = .
    addopts = --strict-markers
    filterwarnings =
        error
        # The lowest Starlette's test client uses it.
        ignore:The anyio.abc.BlockingPortal alias
"""
APP = """
    from agentickit_pai import create_pilot_handler

    pilot = create_pilot_handler(model="anthropic/claude-haiku-4-5", system="Be brief.\\nBe kind.")
"""
TEST = '''
    import pytest
    from agentickit_pai.testing import Page
    from app import pilot

    @pytest.mark.pilot_vcr
    def test_adds():
        page, todos = Page(pilot), []

        @page.action
        def add_todo(text: str):
            """Add a todo."""
            todos.append(text)

        assert page.send("Add milk").text == "Added."
        assert todos == ["Milk"]
'''


class Project:
    def __init__(self, pytester, monkeypatch, url):
        self.pytester, self.monkeypatch = pytester, monkeypatch
        self.environment = {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": url}
        self.path = pytester.path
        self.cassette = self.path / "tests/cassettes/test_copilot/test_adds.yaml"
        self.write("pytest.ini", SETTINGS)
        self.write("app.py", APP)
        self.write("tests/test_copilot.py", TEST)

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(dedent(text), encoding="utf-8")

    def edit(self, name, old, new):
        text = (self.path / name).read_text(encoding="utf-8")
        assert old in text
        (self.path / name).write_text(text.replace(old, new), encoding="utf-8")

    def run(self, *arguments, in_a_new_process=False):
        """With no key and no provider's address, as in CI."""
        run = self.pytester.runpytest_subprocess if in_a_new_process else self.pytester.runpytest_inprocess
        return run(*(f"-pno:{name}" for name in SLOW_PLUGINS), *arguments)

    def record(self, *arguments, mode="once", **options):
        with self.monkeypatch.context() as patch:
            for name, value in self.environment.items():
                patch.setenv(name, value)
            return self.run(f"--record-mode={mode}", *arguments, **options)


@pytest.fixture(scope="session")
def _server():
    """Stopping a server takes longer than most of these tests, so one stays up and each test gives it a provider."""
    server = SimpleNamespace(provider=None)

    async def app(scope, receive, send):
        async def send_with_headers(message):
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *server.provider.headers]
            await send(message)

        # It tells Mistral's format from the rest by the host.
        headers = [(b"host", b"mistral")] if scope["path"].startswith("/mistral") else []
        await server.provider({**scope, "headers": [*headers, *scope["headers"]]}, receive, send_with_headers)

    with serve(app) as server.url:
        yield server


@pytest.fixture
def upstream(_server):
    """The scripted provider at an address of its own. `headers` are added to its responses."""
    _server.provider = provider = Provider()
    provider.url, provider.headers = _server.url, []
    return provider


@pytest.fixture
def project(pytester, monkeypatch, upstream):
    # After a run in this process, pytester forgets what the run imported, and a library cannot be loaded twice.
    def forget_only_the_project(snapshot):
        folder = str(pytester.path)
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(folder):
                del sys.modules[name]

    monkeypatch.setattr("_pytest.pytester.SysModulesSnapshot.restore", forget_only_the_project)
    for name in os.environ:
        if name.endswith(("_API_KEY", "_BASE_URL")):
            monkeypatch.delenv(name)
    # An edit within the second, of the same length, would otherwise be missed.
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return Project(pytester, monkeypatch, upstream.url)
