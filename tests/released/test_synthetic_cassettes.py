"""Releases recorded these from a scripted local server, so they are synthetic."""

import pytest

from . import complaint, conversation

pytestmark = pytest.mark.filterwarnings("ignore:The cassette was recorded when")


def recorded_by(release, names):
    cases = [pytest.param(name, marks=pytest.mark.pilot_vcr(f"../synthetic/{release}/{name}")) for name in names]
    return pytest.mark.parametrize("name", cases)


@recorded_by("a51650f", conversation.MODELS)
def test_a_chat_with_skills_files_state_and_a_form_replays(name, tmp_path):
    conversation.run(conversation.MODELS[name], tmp_path)


@recorded_by("c24f842", ["mistral", "groq", "gateway"])
def test_a_chat_with_a_picture_a_retry_and_a_summary_replays(name, tmp_path):
    complaint.Complaint().run(complaint.MODELS[name], tmp_path)
