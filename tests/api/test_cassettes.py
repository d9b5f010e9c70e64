"""A user's suite records a copilot that has `ApiToolset`, and replays it with no provider."""

import pytest
from pydantic import BaseModel, Field

from tests.support.providers import Call
from tests.support.serving import serve
from tests.testing.conftest import _server, project, upstream  # noqa: F401

from .apps.database import SECRETS, db
from .apps.fastapi_app import create_app

pytest_plugins = ["pytester"]

APP = """
    from pydantic_ai import Agent
    from agentickit_pai import ApiToolset, create_pilot_handler
    from tests.api.apps.fastapi_app import create_app

    api = ApiToolset({api}, include=["items"])
    pilot = create_pilot_handler(model="anthropic/claude-haiku-4-5", agent=Agent(toolsets=[api]))
"""
TESTS = """
    import pytest
    from agentickit_pai.testing import Page
    from app import pilot
    from tests.api.apps.database import SECRETS

    pytestmark = pytest.mark.pilot_vcr
    HEADERS = {"authorization": "Bearer " + SECRETS["ada"], "cookie": "session=" + SECRETS["bo"]}

    def test_reads():
        assert Page(pilot, headers=HEADERS).send("Show it").calls[0].output["title"] == "Oil the gate"

    def test_renames():
        page = Page(pilot, headers=HEADERS)
        assert page.send("Rename it").waiting.preview["before"]["title"] == "Fix the tap"
        assert page.approve().calls[0].output["title"] == "Mend the tap"
"""


@pytest.fixture
def record(project, upstream):  # noqa: F811
    def record(api):
        project.write("app.py", APP.format(api=api))
        project.write("tests/test_copilot.py", TESTS)
        read = Call("read_item_api_items__item_id__get", {"item_id": 1})
        rename = Call("update_item_api_items__item_id__patch", {"item_id": 3, "title": "Mend the tap"})
        upstream.will(read, "Shown.", rename, "Renamed.")
        db.reset()
        project.record().assert_outcomes(passed=2)
        db.reset()
        text = "".join(file.read_text() for file in project.cassette.parent.iterdir())
        assert "Mend the tap" in text
        assert [secret for secret in SECRETS.values() if secret in text] == []
        return project

    return record


def test_an_app_in_this_process_really_runs_in_a_replay(record):
    record("create_app()").run().assert_outcomes(passed=2)

    assert db.items[3]["title"] == "Mend the tap"


def test_an_api_at_a_url_is_replayed_for_any_of_the_tests_in_any_order(record):
    class Invitation(BaseModel):
        """A cassette hides values by such names, and must leave their schemas alone."""

        token: str = Field("none", min_length=3, description="The invitation's code.")
        api_key: str | None = None

    app = create_app()

    @app.post("/invitations", tags=["items"])
    def accept(invitation: Invitation, access_token: str = ""): ...

    with serve(app) as url:
        suite = record(repr(url))

    suite.run().assert_outcomes(passed=2)
    suite.run("tests/test_copilot.py::test_renames", "tests/test_copilot.py::test_reads").assert_outcomes(passed=2)
    assert db.seen == []
