"""The `testing` benchmark times these tests. The first of each kind only warms up."""

from typing import Any

import pytest
from starlette.testclient import TestClient

from agentickit_pai import create_pilot_handler
from agentickit_pai.testing import Page

pytestmark = pytest.mark.parametrize("turns", [1, 2, 60])
_WORDS = " word" * 30


@pytest.mark.pilot_vcr
def test_page(turns: int) -> None:
    with Page(create_pilot_handler(model="openai/synthetic")) as page:
        for _ in range(turns):
            assert page.send("say 30 0").text.split() == _WORDS.split()


def test_plain_client(turns: int) -> None:
    messages: list[dict[str, Any]] = []
    with TestClient(create_pilot_handler(model="openai/synthetic")) as client:
        for turn in range(turns):
            messages.append({"id": f"u{turn}", "role": "user", "parts": [{"type": "text", "text": "say 30 0"}]})
            assert client.post("/", json={"messages": messages}).text.count(" word") == 30
            messages.append({"id": f"a{turn}", "role": "assistant", "parts": [{"type": "text", "text": _WORDS}]})
