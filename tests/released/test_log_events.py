"""An `on_log_event` that was written against the release still finds what it reads."""

import json

from . import log_events


def test_each_released_event_comes_with_all_of_its_fields():
    released = json.loads((log_events.FIXTURES / "log_events.json").read_text())
    now = log_events.shapes()

    assert {shape["kind"] for shape in released} == {"in", "out", "step", "error", "done"}
    assert [old for old in released if not any(old.items() <= new.items() for new in now)] == []
