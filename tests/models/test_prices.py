"""Which models a dollar budget can count."""

import pytest
from pydantic_ai.models import infer_model
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.wrapper import WrapperModel

from agentickit_pai.usage.meter import has_price


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["openai:gpt-6-luna"], True),
        (["openai:my-own-model"], False),
        (["vercel:acme/new-model"], True),
        (["openrouter:acme/new-model"], True),
        (["test"], False),
        (["openai:gpt-6-luna", "vercel:acme/new-model"], True),
        (["openai:gpt-6-luna", "openai:my-own-model"], False),
    ],
)
def test_a_model_has_a_price_if_all_that_it_may_call_are_listed_or_report_their_cost(names, expected, monkeypatch):
    for variable in ("OPENAI_API_KEY", "VERCEL_AI_GATEWAY_API_KEY", "OPENROUTER_API_KEY"):
        monkeypatch.setenv(variable, "key")
    model = FallbackModel(*names) if names[1:] else infer_model(names[0])

    assert (has_price(model), has_price(WrapperModel(model))) == (expected, expected)
