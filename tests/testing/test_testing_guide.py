"""The first test of docs/guides/testing.md. The provider is scripted, so the cassette is synthetic."""

from tests.support.providers import Call
from tests.test_manual import examples

pytest_plugins = ["pytester"]


def test_the_first_test_records_replays_and_notices_a_changed_prompt(project, upstream):
    app, test, *_ = examples("docs/guides/testing.md")
    project.write("app.py", app)
    project.write("tests/test_copilot.py", test)
    upstream.will(Call("delete_todo", {"id": 1}), "Deleted.")

    project.record().assert_outcomes(passed=1)
    project.run().assert_outcomes(passed=1)

    project.edit("app.py", "todo list", "shopping list")
    changed = project.run()
    changed.assert_outcomes(failed=1)
    changed.stdout.fnmatch_lines(["*-    text: You keep a todo list.", "*+    text: You keep a shopping list."])
