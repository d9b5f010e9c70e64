"""The table of a call's states. The React package runs the same cases."""

import json
from pathlib import Path

import pytest

from agentickit_pai.calls import Event, Outcome, State
from agentickit_pai.wire.messages import read_call

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))


def test_each_event_in_each_state():
    assert {state: {event: state.after(event) for event in Event} for state in State} == CASES["transitions"]


def test_each_outcome_has_its_state_and_its_sentence():
    assert {each: {"state": each.state, "sentence": each.sentence} for each in Outcome} == CASES["outcomes"]


@pytest.mark.parametrize("case", CASES["parts"], ids=lambda case: case["name"])
def test_the_outcome_of_a_part(case):
    assert read_call(case["part"]).outcome == case["outcome"]
