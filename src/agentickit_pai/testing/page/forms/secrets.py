"""Passwords, card details and one-time codes, whose values the model never sees."""

import re

from .choices import as_text
from .fields import ABSENT, Field, is_empty

_NAMED = re.compile(
    r"\b(pass ?(word|code|phrase)|passwd|pwd|pin|t?otp|cvv|cvc|csc|secret|api key|credit card"
    r"|(card|cc) ?(number|num|no|exp|expiry|expiration|code)|(one time|security|verification|2 ?fa|mfa) code)s?\b"
)


def without_secrets(field: Field) -> object:
    if field.kind == "rows" and field.rows:
        return [without_secrets(row) for row in field.rows]
    if field.is_open_group:
        return {key: without_secrets(member) for key, member in field.members.items() if member.value is not ABSENT}
    return "(hidden)" if _is_secret(field) and not is_empty(field.value) else field.value


def redact(root: Field, message: str) -> str:
    """An app's validation may quote a value."""
    texts = [as_text(field.value) for field in root.inputs() if _is_secret(field) and not is_empty(field.value)]
    secrets = {each for text in texts for each in (text, text.strip(), re.sub(r"[\s-]", "", text)) if each}
    for secret in sorted(secrets, key=len, reverse=True):
        # A secret of a character or two is in most sentences, which would give it away by its gaps.
        pattern = re.escape(secret) if len(secret) > 2 else rf"(?<!\w){re.escape(secret)}(?!\w)"
        message = re.sub(pattern, "••••••", message)
    return message


def _is_secret(field: Field) -> bool:
    schema = field.schema
    # A checkbox or a select holds nothing secret by its name alone: "Pin this note".
    names = [] if field.kind == "boolean" or schema.choices else [field.path, schema.label or ""]
    spaced = [re.sub(r"(?<=[a-z])(?=[A-Z\d])|[._-]", " ", name).lower() for name in names]
    return bool(schema.is_secret or (schema.item and schema.item.is_secret)) or any(map(_NAMED.search, spaced))
