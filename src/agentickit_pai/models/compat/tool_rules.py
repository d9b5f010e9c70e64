"""A provider has rules for tools. It refuses the whole request over one that breaks a rule."""

import re
from dataclasses import dataclass

from pydantic_ai import JsonSchemaTransformer
from pydantic_ai.models import Model

from ..choice import is_a, models_in

_PLAIN_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_CLAUDE_NAME = re.compile(r"[A-Za-z0-9_-]{1,128}")
_GEMINI_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.:-]{0,127}")
_OPENAI_MODEL = re.compile(r"(^|/|ft:)(gpt-\d|o\d)")
_WITH_STRICT_MODE = ("OpenAIChatModel", "OpenAIResponsesModel", "GroqModel")
_MOST_TOOLS = 128


@dataclass(frozen=True)
class ToolRules:
    names: frozenset[re.Pattern[str]]
    most_tools: int | None
    checks_schemas: bool
    """A schema must be valid in draft 2020-12, and a plain object at its top."""
    checks_keys: bool
    """That object's keys must be 1 to 64 letters, digits, underscores, dots or hyphens."""
    needs_items: bool
    """Every array must have `items`."""
    has_strict_mode: bool
    """pydantic-ai may close the schema's objects, or ask for OpenAI's strict mode."""
    is_fine_tuned: bool
    """Its strict mode takes no pattern, format or bound."""
    transformers: frozenset[type[JsonSchemaTransformer]]
    """These are pydantic-ai's own rewrites, which come after ours."""

    def takes_name(self, name: str) -> bool:
        return all(pattern.fullmatch(name) for pattern in self.names)


def rules_for(model: Model) -> ToolRules:
    """Any model of a fallback may get the request. A gateway applies the rules of the model's maker."""
    models = models_in(model)
    return ToolRules(
        names=frozenset(pattern for each in models for pattern in _names(each)),
        most_tools=_MOST_TOOLS if any(map(_limits_tools, models)) else None,
        checks_schemas=any(_is_claude(each) or _is_openai(each) for each in models),
        checks_keys=any(map(_is_claude, models)),
        needs_items=any(map(_is_openai, models)),
        has_strict_mode=any(is_a(each, *_WITH_STRICT_MODE) for each in models),
        is_fine_tuned=any(each.model_name.startswith("ft:") for each in models),
        transformers=frozenset(filter(None, (each.profile.get("json_schema_transformer") for each in models))),
    )


def _names(model: Model) -> list[re.Pattern[str]]:
    applies = {
        _PLAIN_NAME: _is_openai(model) or model.system in ("groq", "bedrock"),
        _CLAUDE_NAME: _is_claude(model),
        _GEMINI_NAME: "gemini" in model.model_name or is_a(model, "GoogleModel"),
    }
    return [pattern for pattern in applies if applies[pattern]]


def _limits_tools(model: Model) -> bool:
    return model.system == "groq" or (_is_openai(model) and is_a(model, "OpenAIChatModel"))


def _is_claude(model: Model) -> bool:
    return "claude" in model.model_name


def _is_openai(model: Model) -> bool:
    """It goes by the name, since `openai/` also serves local models, which have none of these rules."""
    return model.system == "azure" or bool(_OPENAI_MODEL.search(model.model_name))
