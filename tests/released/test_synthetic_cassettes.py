"""The release recorded these from a scripted local server, so they are synthetic. They hold most of its wording."""

import pytest

from .conversation import MODELS, Conversation


@pytest.mark.filterwarnings("ignore:The cassette was recorded when")
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.pilot_vcr(f"../synthetic/{name}")) for name in MODELS]
)
def test_a_chat_with_skills_files_state_and_a_form_replays(name, tmp_path):
    Conversation().run(MODELS[name], tmp_path)
